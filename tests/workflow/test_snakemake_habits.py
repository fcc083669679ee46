"""What people who know Snakemake expect of any workflow."""

import os
import re
import subprocess
import sys

import pygraphviz
import pytest

from harness import ATTENDANCE, CHECKOUT, REPORT, TIME_SLOTS, Project


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("habits"))
    project.supply("simulator", attendance=ATTENDANCE)
    project.passes("all")
    return project


def plain_snakemake(project, *arguments):
    command = [sys.executable, "-m", "snakemake", *arguments, "--directory", project.folder]
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return subprocess.run(command, cwd=CHECKOUT, env=environment, capture_output=True, text=True)


def test_the_whole_graph_is_drawn_before_anything_is_built(project):
    graph = pygraphviz.AGraph(string=plain_snakemake(project, "--dag").stdout)
    rules = [node.attr["label"].partition("\\n")[0] for node in graph.nodes()]
    assert [rules.count(rule) for rule in ("compile_job", "run_job", "oracle", "check")] == [
        9,
        30,
        30,
        30,
    ]
    assert project.snapshot() == {}


def test_plain_snakemake_builds_the_report(project):
    project.supply("simulator", attendance=ATTENDANCE)
    done = plain_snakemake(project, "--cores", "4", REPORT)
    assert done.returncode == 0, done.stderr
    assert project.table("time_slots") == TIME_SLOTS


@pytest.mark.parametrize("engine", ["local", "container", "simulator"])
def test_lint_is_clean(project, engine):
    assert "Congratulations" in project.passes("--lint", "--config", f"engine={engine}").output


def test_looking_changes_nothing(built):
    before = built.snapshot()
    changed = ["--config", "jobs={time_slots: {slots: [{name: All, from: 0:00}]}}"]
    dry = built.passes("-n", *changed).output
    assert re.search(r"rule oracle:.*?reason: Params have changed", dry, re.DOTALL)
    assert "rule ingest:" not in dry
    assert built.passes("--rulegraph").stdout.startswith("digraph")
    for refused in (
        ["-n", "--config", "engin=local"],
        ["--no-such-option"],
        ["nothing.txt"],
        ["--touch"],
    ):
        assert built.run(*refused).status != 0
    assert built.snapshot() == before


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
    built.passes()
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
    (built / "link.csv").unlink(missing_ok=True)
    (built / "link.csv").symlink_to("data/hub/mine/attendance.csv")
    datasets = f"datasets={{mine: {{attendance: '{source}'}}}}"
    for mode in ("validate", "--delete-all-output"):
        assert "where the workflow writes" in built.run(mode, "--config", datasets).output
    assert (built / "data/hub/mine/attendance.csv").read_text() == ATTENDANCE
