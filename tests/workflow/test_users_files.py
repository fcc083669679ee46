"""No command writes or removes a file of the user's."""

import shutil

import pytest

from harness import ATTENDANCE, REPORT, edit


def test_init_and_new_job_overwrite_nothing(project):
    project.write("config.schema.json", "mine")
    assert "config.schema.json exists already" in project.passes("init").output
    assert (project / "config.schema.json").read_text() == "mine"

    (project / "config.yaml").unlink()
    for name, command in (("config.yaml", ["init"]), ("totals", ["new-job", "totals"])):
        (project / name).symlink_to("elsewhere")
        assert "exists already" in project.run(*command).output
    assert not (project / "elsewhere").exists()


def test_a_folder_in_the_place_of_the_latest_logs(project):
    project.supply("simulator", attendance=ATTENDANCE)
    project.write("results/logs/latest/notes.txt", "mine")
    assert "results/logs/latest/notes.txt lies where" in project.run("hub").output
    assert [file.name for file in (project / "results/logs/latest").iterdir()] == ["notes.txt"]

    for name in ("pipeline.log", "steps/manifest.log"):  # as a copy that follows links leaves it
        project.write(f"results/logs/latest/{name}", "")
    project.passes("hub")
    assert [f.read_text() for f in project.folder.glob("results/logs/*/notes.txt")] == ["mine"]
    assert (project / "results/logs/latest").is_symlink()


SALES = "timestamp,department,product\n2024-03-01T10:00:00,Toys,Ball\n"


def refused(project, source, content, *targets):
    run = project.run(*targets or ["validate"])
    assert (run.status, "where the workflow writes" in run.output) == (1, True), run.output
    assert (project / source).read_text() == content


@pytest.mark.parametrize(
    "link",
    [
        "data/hub/march",
        "data/input/march",
        "data/hub/samples/march",
        "data/hub",
        "results/tables/march",
    ],
)
def test_a_link_from_where_we_write_to_the_folder_of_a_source(project, link):
    project.write("exports/attendance.csv", ATTENDANCE.replace(",", ";"))
    (project / link).parent.mkdir(parents=True)
    (project / link).symlink_to(project / "exports")
    project.configure(
        engine="simulator", datasets={"march": {"attendance": "exports/attendance.csv"}}
    )
    refused(project, "exports/attendance.csv", ATTENDANCE.replace(",", ";"))


@pytest.mark.parametrize("also_wrong", [{}, {"engin": "local"}])
def test_a_source_of_a_dataset_that_is_not_run_and_lacks_a_file(project, also_wrong):
    project.write("data/raw/real/sales.csv", SALES)
    datasets = {"mine": {"sales": ["data/raw/real/sales.csv", "missing.csv"]}}
    project.configure(engine="simulator", run=["real"], datasets=datasets, **also_wrong)
    refused(project, "data/raw/real/sales.csv", SALES)
    assert not project.claims_a_pass()


def test_the_failing_report_does_not_replace_a_source(project):
    project.write("results/report.html", "my words")
    project.write(REPORT, '{"format": 1, "passed": true, "checks": []}')
    project.configure(engine="simulator", datasets={"mine": {"documents": "results/report.html"}})
    refused(project, "results/report.html", "my words")
    assert not project.claims_a_pass()


def test_a_file_of_a_job(project):
    project.with_totals().write("results/tables/mine/totals.csv", "rate\n1\n")
    edit(
        project / "totals/job.yaml", "key:", "resources: [../results/tables/mine/totals.csv]\nkey:"
    )
    refused(project, "results/tables/mine/totals.csv", "rate\n1\n")


def test_prune_follows_no_link_and_spares_sources_in_data_raw(project):
    project.write("data/raw/mine/sales.csv", SALES)
    project.configure(engine="simulator", datasets={"mine": {"sales": "data/raw/mine/sales.csv"}})
    project.passes("hub")
    shutil.rmtree(project / "data/hub/mine")
    (project / "data/hub/mine").symlink_to(project / "data/raw/mine")
    project.configure(engine="simulator")
    assert "the dataset mine" in project.passes("prune").output
    assert (project / "data/raw/mine/sales.csv").read_text() == SALES
