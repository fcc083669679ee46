import contextlib
from pathlib import Path

import pytest
from faulty_jobs import write_rows
from msgspec.structs import replace

from snakedoop.build.compile import make_jar
from snakedoop.config.job_folders import load_job
from snakedoop.engines.choice import choose
from snakedoop.engines.running import built
from snakedoop.model.budget import Budget
from snakedoop.model.config import Config
from snakedoop.model.inputs import Input
from snakedoop.model.schedule import Schedule
from snakedoop.programs.java import from_folders
from snakedoop.starters import write_job
from snakedoop.trials.search import run_trials
from snakedoop.trials.worker import warmed


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    """Every program of java/ in one JAR, on the local engine."""
    folder, engine = tmp_path_factory.mktemp("programs"), choose(Config(engine="local"))[0]
    write_job(folder, "any", python=False)
    with contextlib.chdir(folder), built(load_job(folder / "any").program, engine) as program:
        recipe = from_folders([Path(__file__).parent / "java"], [], release=8)
        make_jar(engine, recipe, program.classpath, folder / "programs.jar")
        yield replace(program, jar=folder / "programs.jar")


@pytest.fixture
def tried(here):
    """Runs the trials of a job folder, on the rows in the working directory."""
    write_rows(here)

    def trials(folder, program):
        job, budget = load_job(folder), Budget()
        if hasattr(program, "call"):
            program = replace(program, call=job.program.call())
        inputs = [Input(table, here / f"{table.name}.csv") for table in job.task.inputs]
        with warmed(program, inputs, job.schedule(Schedule()), budget) as warm:
            return run_trials(warm, job.task, inputs, budget)

    return trials
