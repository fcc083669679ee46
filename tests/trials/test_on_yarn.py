"""Trials in the container, and their counterexamples on its real YARN."""

import json

import pytest
import yaml
from faulty_jobs import write_java_job, write_rows

from harness import Project

pytestmark = pytest.mark.yarn

# For a fault of each cause, the settings that bring YARN to its counterexample's schedule.
PROVOKING = {
    "TotalsInCleanup": {"mapreduce.input.fileinputformat.split.maxsize": 45},
    "FilterAsCombiner": {"mapreduce.job.maps": 2},
    "RowNumbers": {"mapreduce.job.reduces": 2},
    "Concatenation": {},
    "PropertyFromMain": {},
}


def test_trials_need_no_java_on_the_host(project, jars):
    project.environment = {"JAVA_HOME": str(project / "no-java")}
    write_rows(project.folder)
    write_java_job(project / "cabins", jars.program, "EnumKey", "wrong")
    datasets = {"mine": {"trips": "trips.csv", "names": "names.csv"}}
    project.configure(engine="container", job_folders=["cabins"], datasets=datasets)
    project.passes("results/trials/mine/cabins.json")
    finding = json.loads((project / "results/trials/mine/cabins.json").read_text())["finding"]
    assert (finding["causes"], finding["rows"]) == (["splits", "reducers", "isolation"], 2)


def test_yarn_gives_the_wrong_output_of_a_counterexample_of_each_cause(here, jars, tried):
    project, findings, datasets = Project(here / "work"), {}, {}
    for main, properties in PROVOKING.items():
        name = main.lower()
        folder = write_java_job(project / name, jars.program, main, "wrong")
        findings[name] = tried(folder, jars).finding
        for file, rows in findings[name].inputs.items():
            project.write(f"rows/{name}/{file}", rows)
        datasets[name] = {table: f"rows/{name}/{table}.csv" for table in ("trips", "names")}
        declared = yaml.safe_load((folder / "job.yaml").read_text())
        declared["java"]["properties"] = properties
        (folder / "job.yaml").write_text(yaml.safe_dump(declared, sort_keys=False))
    project.configure(engine="container", job_folders=[*findings], datasets=datasets, trials="none")
    project.passes(*(f"results/output/{name}/{name}/_SUCCESS" for name in findings))
    for name, finding in findings.items():
        parts = project.folder.glob(f"results/output/{name}/{name}/part-*")
        lines = sorted(line for part in parts for line in part.read_bytes().splitlines())
        assert lines == finding.wrong.lines != finding.right.lines, name
