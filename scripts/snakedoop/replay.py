"""`snakedoop replay FOLDER`: a counterexample's rows and schedules, on the job as it is now."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from snakedoop.config.job_folders import load_jobs
from snakedoop.config.layers import as_config
from snakedoop.engines.choice import choose
from snakedoop.engines.engine import Engine
from snakedoop.engines.running import built
from snakedoop.errors import UserError, counted
from snakedoop.files import read_json
from snakedoop.model.budget import Budget
from snakedoop.model.inputs import Input, InputTable
from snakedoop.model.job import Job
from snakedoop.model.schedule import Schedule
from snakedoop.proof.oracle import Oracle, answer
from snakedoop.proof.reference import warm_oracle
from snakedoop.scratch import scratch_folder
from snakedoop.store.counterexample import ROWS, SCHEDULES, Schedules
from snakedoop.trials import explanation
from snakedoop.trials.runner import NoAnswerError, TrialRunner
from snakedoop.trials.sampling import sample
from snakedoop.trials.schedules import differences
from snakedoop.trials.worker import warmed


def replay(folder: Path) -> tuple[bool, list[str]]:
    """Whether the job is right now, and the lines that say so."""
    if not (folder / SCHEDULES).is_file():
        raise UserError(f"{folder} is no counterexample: it has no {SCHEDULES}.")
    folder = folder.resolve()
    told = read_json(folder / SCHEDULES, Schedules)
    folders = [(folder / path).resolve() for path in (*told.origin.before, told.origin.job_folder)]
    *_, job = load_jobs(folders, told.origin.jobs)[0].values()
    if not job.program:
        raise UserError(f"The job {job.name} has no program now.")
    engine, budget = choose(as_config(told.origin.engine))[0], Budget()
    inputs = [_input(table, folder / ROWS, told.origin.lone) for table in job.task.inputs]
    with (
        contextlib.chdir(folder),  # so that a container is not that of a run
        built(job.program, engine) as program,
        warmed(program, inputs, job.schedule(told.wrong), budget) as warm,
        _oracle(job, engine, inputs, budget) as oracle,
        scratch_folder() as scratch,
    ):
        runner = TrialRunner(warm, job.task, inputs, sample(inputs), scratch, budget, oracle)
        rows, runner.timeout_seconds = tuple(runner.rows.rows), 20
        schedules = [job.schedule(schedule) for schedule in (told.wrong, told.right) if schedule]
        try:
            attempts = [runner.attempt(rows, schedule) for schedule in schedules]
        except NoAnswerError as error:
            raise UserError(str(error)) from None
        wrong = next((attempt.schedule for attempt in attempts if not attempt.right), None)
        right = next((attempt.schedule for attempt in attempts if attempt.right), None)
        if wrong is None:
            return True, [f"ok    {job.name} is right on {counted(len(rows), 'row')} now."]
        finding = runner.finding(rows, wrong, right)
    finding.causes = differences(wrong, right) if right else []
    lines = [f"        {line}" for line in explanation.story(finding)]
    return False, [f"FAIL  {job.name}  {explanation.headline(finding)}", *lines]


@contextlib.contextmanager
def _oracle(job: Job, engine: Engine, inputs: list[Input], budget: Budget) -> Iterator[Oracle]:
    if not (reference := job.reference_of_trials):
        yield answer
        return
    with (
        built(reference.program, engine) as program,
        warm_oracle(reference, program, inputs, reference.schedule(Schedule()), budget) as oracle,
    ):
        yield oracle


def _input(table: InputTable, rows: Path, lone: dict[str, str]) -> Input:
    file = rows / Path(table.hub_pattern).name.format(table=table.name)
    if not (file.exists() or table.in_folder):
        raise UserError(f"The job now reads {table.name}, of which {rows} has no rows.")
    return Input(table, file, lone=lone.get(table.name))
