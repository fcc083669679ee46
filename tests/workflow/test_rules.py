"""Each rule agrees with its step, and the workflow uses only known parts of Snakemake."""

import contextlib
import re

import pytest

from harness import CHECKOUT, Project
from proving import NOTES, job_folder, word_job, write_files
from snakedoop.config import layers
from snakedoop.config.planning import make_plan
from snakedoop.engines.choice import choose
from snakedoop.freshness.step import trigger_file
from snakedoop.model.tables import FAMILIES
from snakedoop.steps.pipeline import Pipeline
from snakedoop.workflow.listings import with_listings

EXPORTS = ["results/export/totals.csv", "results/export/mine.xlsx", "results/junit.xml"]


def generated_and_graded(project):
    project.with_totals(
        "container",
        trials="own",
        run=["exact", "real", "full", "master", "mine"],
        master={"sources": ["real"]},
        grade={"job": "totals", "submissions": "handins"},
    )
    project.write("handins/Group 2.1/job.py", "")
    return ["all", "grade", "prune", *EXPORTS]


def every_kind_of_input(project, engine="simulator", **settings):
    python = {"files": {"job.py": ""}, "python": "job.py"}
    job_folder(project / "jobs/totals", **python)
    job_folder(project / "jobs/later", inputs={"totals": "result", "log": "lines"}, **python)
    job_folder(project / "jobs/rewrite", sql=None, reference="../totals", **python)
    word_job({}, folder=project / "jobs/words")
    write_files(project / "notes", NOTES)
    write_files(project.folder, {"trips.csv": "", "log.txt": "", "out/part-0": ""})
    outputs = {"words": f"file://{project / 'out'}" if settings else "out"}
    tables = {"trips": "trips.csv", "log": "log.txt", "notes": "notes", "outputs": outputs}
    project.configure(engine=engine, job_folders=["jobs/*"], datasets={"mine": tables}, **settings)
    return ["all"]


def on_spark(project):
    return every_kind_of_input(project, "local", oracle="spark")


def dry_run(project, targets):
    """Yield each job of `snakemake -n`: its rule, its step's name, its inputs and its outputs."""
    for job in re.split(r"(?m)^(?=\w*rule \w+:)", project.passes(*targets, "-n").stdout):
        fields = dict(re.findall(r"(?m)^ +(\w+): (.*)", job))
        if step := re.search(r"/steps/(.*)\.log", fields.get("log", "")):
            files = (
                {*filter(None, fields.get(side, "").split(", "))} for side in ("input", "output")
            )
            yield re.search(r"rule (\w+):", job)[1], step[1], *files


def test_every_rule_has_the_files_that_its_step_seals(here):
    """Otherwise Snakemake could start a step before its input is made."""
    compared = set()
    for set_up in (generated_and_graded, every_kind_of_input, on_spark):
        project = Project(here / set_up.__name__)
        jobs = list(dry_run(project, set_up(project)))
        with contextlib.chdir(project.folder):
            config = layers.as_config(layers.merge([]))
            engine = choose(config, probe=False)[0]
            pipeline = Pipeline(with_listings(make_plan(config), engine), engine)
            for rule, name, inputs, outputs in jobs:
                step = pipeline.step(name)
                assert inputs == {*step.inputs, str(trigger_file(name))}, rule
                assert outputs == {*step.outputs}, rule
                assert {pipeline.making(file) for file in step.outputs} <= {name}, rule
                compared.add(rule)
    source = "".join(file.read_text() for file in (CHECKOUT / "rules").iterdir())
    rules = [re.match(r"\w*", r)[0] for r in re.split(r"(?m)^ *rule ?\b", source) if "shell:" in r]
    assert compared == {*filter(None, rules), *(f"generate_{family}" for family in FAMILIES)}


# None of these is a documented interface, so the tests of reruns, options and hosting run on the
# oldest Snakemake that we allow, as well as on the locked one. Add to this list with care.
USED_ATTRIBUTES = {
    *("config_settings.configfiles", "configfiles", "current_basedir", "main_snakefile"),
    *("dag.jobs", "dag.needrun_jobs", "dag_settings", "scheduler", "executor_plugin"),
    *("dryrun", "is_main_process", "local_exec", "output_settings", "output_settings.quiet"),
    *("global_resources", "register_resource", "resource_settings.cores"),
}


@pytest.fixture(scope="module")
def adapter():
    """The source of everything that gets Snakemake's objects, without its imports of ours."""
    package = CHECKOUT / "scripts/snakedoop"
    files = [CHECKOUT / "Snakefile", *CHECKOUT.glob("rules/*"), package / "cli.py"]
    source = "".join(file.read_text() for file in (*files, *package.glob("workflow/*.py")))
    return re.sub(r"(?m)^ *from snakedoop\..*", "", source)


def test_only_the_listed_attributes_of_snakemakes_workflow_are_used(adapter):
    assert set(re.findall(r"\b_?workflow\.([a-z]\w*(?:\.\w+)*)", adapter)) == USED_ATTRIBUTES


def test_nothing_of_snakemakes_is_patched_or_private(adapter):
    assert re.findall(r"(?<!self)(?<!os)\._[a-z]\w*|import .*\b_[a-z]|setattr", adapter) == []
    assert re.findall(r"(?:workflow|dag|scheduler)\.[\w.]+ [|&+-]?= ", adapter) == []
