"""What a user gets from the real command: the report, the terminal, the folder and the page."""

import json
import shutil

import pytest

from harness import REPORT, edit

MEAN = """\
def mapper(row):
    if row["minutes"] is not None:
        yield row["carrier"], row["minutes"]

def reducer(carrier, minutes):
    yield carrier, sum(minutes) / len(minutes)

combiner = reducer
"""
TRIPS = "carrier,minutes\nBA,5\n<b>AA,30\nBA,7\n<b>AA,60\nKL,1\n<b>AA,15\n"
FOLDER = "results/counterexamples/mine/totals"


def with_a_mean(project, engine="simulator", **settings):
    project.with_totals(engine, **settings)
    project.write("totals/trips.csv", TRIPS)
    project.write("totals/job.py", MEAN)
    edit(project / "totals/job.yaml", "total_minutes: integer", "total_minutes: decimal(2)")
    edit(project / "totals/expected.sql", "sum(minutes)", "avg(minutes)")
    return project


@pytest.mark.parametrize("engine", ["simulator", "local"])
def test_a_fault_is_shown_replayed_and_gone_when_mended(project, engine):
    output = with_a_mean(project, engine).fails().output
    check = project.check("totals")
    found = {key: check["counterexample"][key] for key in ("causes", "rows", "folder")}
    assert found == {"causes": ["combiner"], "rows": 3, "folder": FOLDER}
    assert check["errors"][0] == check["cause"]
    assert "Hadoop may combine any part of a key's values" in output
    assert f"replay {FOLDER}" in output
    rows = "carrier,minutes\n<b>AA,30\n<b>AA,60\n<b>AA,15\n"
    assert (project / f"{FOLDER}/rows/trips.csv").read_text() == rows
    assert (project / f"{FOLDER}/right/part-r-00000").read_text() == "<b>AA\t35.0\n"
    assert not (project / "results/tables/mine/totals.csv").exists()
    page = (project / "results/report.html").read_text()
    assert "&lt;b&gt;AA,30" in page
    assert "<b>AA" not in page

    replayed = project.run("replay", FOLDER)
    assert (replayed.status, "expected 35.00" in replayed.output) == (1, True)
    edit(project / "totals/job.py", "combiner = reducer", "")
    assert "right on 3 rows now" in project.passes("replay", FOLDER).output
    assert "13 trials passed" in project.passes().output
    assert not (project / FOLDER).exists()


def test_equal_runs_give_equal_reports(project):
    with_a_mean(project).run("validate")
    first = (project / REPORT).read_bytes()
    for made in ("data", "results", ".snakemake"):
        shutil.rmtree(project / made)
    project.run("validate")
    assert (project / REPORT).read_bytes() == first
    assert json.loads(first)["checks"][0]["trials"] > 0


def test_a_pass_without_trials_does_not_outlive_that_setting(project):
    with_a_mean(project).passes("validate", "--config", "trials=none")
    assert project.check("totals")["trials"] == 0
    project.fails()


@pytest.mark.parametrize("engine", ["simulator", "local"])
@pytest.mark.parametrize(
    ("value", "words"),
    [("1 // (row['minutes'] - 7) * 0", "ZeroDivisionError"), ("row['minutes'] == 7", "expected 7")],
)
def test_a_plain_failure_is_shrunk_to_the_row_that_causes_it(project, engine, value, words):
    project.with_totals(engine)
    project.write("totals/trips.csv", TRIPS)
    project.write(
        "totals/job.py",
        f"def mapper(row):\n    yield row['carrier'], row['minutes'] + ({value})\n"
        "def reducer(carrier, minutes):\n    yield carrier, sum(minutes)\n",
    )
    output = project.fails().output
    assert "It goes wrong on 1 row alone" in output
    assert words in output
    assert (project / f"{FOLDER}/rows/trips.csv").read_text() == "carrier,minutes\nBA,7\n"


@pytest.mark.parametrize(
    ("engine", "place"),
    [("simulator", "mapper(job.py:"), ("local", "Misbehaving$Second.setup(Misbehaving.java:")],
)
def test_a_time_out_says_where_the_job_was(project, jars, engine, place):
    project.with_totals(engine, trials="none", hadoop={"timeout_minutes": 0.2, "reducers": 2})
    project.write("totals/job.py", "def mapper(row):\n    while True: pass\nreducer = print\n")
    if engine == "local":
        args = '["{trips}", "", "{output}", endless]'
        java = f"java: {{jar: {jars.program}, main: Misbehaving, args: {args}}}"
        edit(project / "totals/job.yaml", "python: job.py", java)
        project.write("totals/trips.csv", "carrier,minutes\n")
    assert f"It was at {place}" in project.run("validate").output
