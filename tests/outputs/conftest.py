import pytest

from harness import ATTENDANCE, CACHE, FLIGHTS, Project

# Departments that a page, a typesetter or a spreadsheet might take for code.
HOSTILE = [
    "<script>alert(1)</script>",
    "#panic() $x$ *b* \\ ]",
    "=1+1",
    "Πωλήσεις",
    "Склад",
    "007",
    "#N/A",
]


@pytest.fixture(scope="session")
def hostile():
    return HOSTILE


@pytest.fixture(scope="session")
def everything(tmp_path_factory):
    """A whole run on generated data, a user's files and their master."""
    project = Project(tmp_path_factory.mktemp("everything"))
    rows = "".join(
        f"H{n},2024-03-0{n + 1}T09:00:00,,Present,{name}\n" for n, name in enumerate(HOSTILE)
    )
    project.supply(
        "simulator",
        {
            "run": ["real", "mine", "master"],
            "master": {"sources": ["mine", "real"]},
            "generate": {"real_rows": 600},
            "on_bad_rows": "quarantine",
        },
        attendance=ATTENDANCE + rows + rows + "\nE0,soon,,Present,Sales\n",
        sales="timestamp,department,product\n",
        flights=FLIGHTS,
        cache=CACHE.replace("Hit", "HIT"),
        temperatures="year,month,temperature,quality\n2020,1,123456789.123456789,1\n",
    )
    exports = [
        f"results/export/{name}"
        for name in ("department_slots.csv", "mean_temperature.csv", "mine.xlsx")
    ]
    project.output = project.passes("all", *exports).output
    return project
