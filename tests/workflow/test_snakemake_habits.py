"""What people who know Snakemake expect of any workflow."""

import os
import re
import time

import pygraphviz
import pytest

from forked import run_forked
from harness import ATTENDANCE, CHECKOUT, REPORT, TIME_SLOTS, Project, Saved
from snakedoop.freshness.step import trigger_file


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("habits"))
    project.supply("simulator", attendance=ATTENDANCE)
    project.passes("all")
    return project, Saved(project.folder)


def plain_snakemake(project, *arguments):
    """Run it as the owner does: in the checkout, which has the profile."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    arguments = [*arguments, "--directory", project.folder]
    status, stdout, stderr = run_forked("snakemake", [], arguments, CHECKOUT, environment, 300)
    assert status == 0, stderr
    return stdout


def boxes(dot):
    graph = pygraphviz.AGraph(string=dot)
    return [node.attr["label"].split("\\n") for node in graph.nodes()]


def test_the_whole_graph_is_drawn_before_anything_is_built(project):
    drawn = boxes(plain_snakemake(project, "--dag"))
    rules = [rule for rule, *_ in drawn]
    counts = [rules.count(rule) for rule in ("compile_job", "run_job", "oracle", "check")]
    assert counts == [9, 30, 30, 30]
    assert len({tuple(box) for box in drawn}) == len(drawn) <= 200  # no two say the same
    assert ["run_job", "dataset: real", "job: peak_hour"] in drawn
    assert ["check", "check: real/peak_hour"] in drawn
    assert project.snapshot() == {}


@pytest.mark.parametrize("dataset", ["exact", "full", "master"])
def test_the_graph_of_one_check_is_small(project, dataset):
    target = f"results/tables/{dataset}/cache_join.csv"
    assert len(boxes(plain_snakemake(project, target, "--dag"))) <= 12


def test_our_command_groups_the_graph_by_dataset(project):
    graph = pygraphviz.AGraph(string=project.passes("--dag").stdout)
    groups = {group.graph_attr["label"]: group for group in graph.subgraphs()}
    assert (graph.graph_attr["rankdir"], list(groups)) == (
        "LR",
        ["exact", "full", "master", "real", "the JARs"],
    )
    labels = [graph.get_node(node).attr["label"] for node in groups["real"]]
    assert (len(labels), all("real" in label for label in labels)) == (1 + 1 + 9 * 3 + 1, True)


def test_plain_snakemake_builds_the_report(project):
    project.supply("simulator", attendance=ATTENDANCE)
    plain_snakemake(project, "--cores", "4", REPORT)
    assert project.table("time_slots") == TIME_SLOTS


@pytest.mark.parametrize("engine", ["local", "container", "simulator"])
def test_lint_asks_only_for_conda_environments(project, engine):
    """The Snakefile itself needs the package's environment, so a rule has none of its own."""
    lints = project.run("--lint", "--config", f"engine={engine}").output
    titles = set(re.findall(r"(?m)^    \* (.*):", lints))
    assert titles == {"Specify a conda environment or container for each rule."}


def test_looking_changes_nothing(built):
    before = built.snapshot()
    changed = ["--config", "jobs={time_slots: {slots: [{name: All, from: 0:00}]}}"]
    dry = built.passes("-n", *changed).output
    assert re.search(r"rule oracle:.*?reason: the setting `jobs.time_slots` has", dry, re.DOTALL)
    assert "rule ingest:" not in dry
    assert built.passes("--rulegraph").stdout.startswith("digraph")
    for refused in (
        ["-n", "--config", "engin=local"],
        ["--no-such-option"],
        ["all", "nothing.txt"],
    ):
        assert built.run(*refused).status != 0
    lacking = built.run("results/tables/mine/cache_join.csv")
    assert (lacking.status, lacking.output) == (1, "The dataset mine lacks cache and flights.\n")
    assert built.snapshot() == before
    assert built.passes("all").steps == set()


def test_a_dry_run_names_the_file_that_made_a_step_stale(built):
    built.write("attendance.csv", ATTENDANCE + "E7,,,Absent,Sales\n")
    (built / "results/data_quality_report.pdf").unlink()
    why = built.passes("-n").stdout.partition("What would run, and why:\n")[2].splitlines()
    assert why[:2] == [
        "  ingest mine/attendance: attendance.csv has changed",
        "  quality_pdf: results/data_quality_report.pdf is gone",
    ]
    assert re.fullmatch(r"  \d+ more steps: only if those give other bytes", why[2])
    built.write("attendance.csv", ATTENDANCE)
    assert built.passes("all").steps == {"quality_pdf"}


def test_each_run_has_its_log_folder(built):
    built.passes("all", "--forcerun", "check")
    latest = built / "results/logs/latest"
    assert re.fullmatch(r"\d{8}_\d{6}", os.readlink(latest))
    assert "PASSED: 2 of 2 checks" in (latest / "summary.txt").read_text()
    assert "check mine/time_slots: done" in (latest / "pipeline.log").read_text()


def test_snakemakes_own_report(built):
    built.passes("--report", "snakemake.html")
    assert "simulate_job" in (built / "snakemake.html").read_text()


def test_a_config_file_that_is_no_yaml_voids_the_report(built):
    built.write("broken.yaml", "datasets:\n  a: {attendance: [x}\n")
    assert "broken.yaml, line 2" in built.fails("validate", "--configfile", "broken.yaml").output
    assert "Failed" in (built / "results/report.html").read_text()
    built.passes("all")
    assert "<h1>Passed" in (built / "results/report.html").read_text()


def test_deleting_all_output_spares_the_sources(built):
    built.passes("--delete-all-output")
    assert [file for file in built.snapshot() if "logs" not in file.parts] == []
    assert (built / "attendance.csv").read_text() == ATTENDANCE
    built.passes("all")


@pytest.mark.parametrize("source", ["data/hub/mine/attendance.csv", "data/input", "link.csv", "."])
def test_a_source_where_the_workflow_writes_is_refused(built, source):
    (built / "link.csv").symlink_to("data/hub/mine/attendance.csv")
    datasets = f"datasets={{mine: {{attendance: '{source}'}}}}"
    for mode in ("validate", "--delete-all-output"):
        assert "where the workflow writes" in built.run(mode, "--config", datasets).output
    assert (built / "data/hub/mine/attendance.csv").read_text() == ATTENDANCE


def test_a_command_line_does_not_grow_with_the_datasets(project):
    project.write("clock.csv", ATTENDANCE)
    datasets = {f"month{number}": {"attendance": "clock.csv"} for number in range(60)}
    project.configure(engine="local", datasets=datasets)
    commands = re.findall(r"-m snakedoop.steps (.*)", project.passes("-n", "-p").output)
    assert len(commands) > 60 * 8
    assert all(re.fullmatch(r"[\w/]{1,50} \d+ \d+", command) for command in commands)


def test_large_tables_share_the_cores_while_they_are_taken_in(project):
    def threads():
        dry = project.passes("hub", "-n", "--cores", "8").stdout
        return dict(re.findall(r"source=mine/(\w+)\n +threads: (\d+)", dry))

    project.supply("simulator", attendance="", sales="")
    os.truncate(project / "attendance.csv", 300 << 20)
    assert threads() == {"attendance": "8"}
    os.truncate(project / "sales.csv", 100 << 20)
    assert threads() == {"attendance": "6", "sales": "2"}


def test_a_trigger_is_newer_than_the_outputs_and_not_in_the_future(built):
    built.write("attendance.csv", ATTENDANCE + "E7,,,Absent,Sales\n")
    almost_now = time.time() + 0.1
    for file in (built / "data/hub").rglob("attendance.*"):
        os.utime(file, (almost_now, almost_now))
    built.passes("-n")
    assert (
        almost_now < (built / trigger_file("ingest/mine/attendance")).stat().st_mtime < time.time()
    )
