"""Trying a program's schedules, and shrinking what goes wrong to a few rows and their causes."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from msgspec.structs import replace

from snakedoop import logs
from snakedoop.errors import UserError
from snakedoop.model.budget import Budget
from snakedoop.model.finding import Finding, TrialResults, TrialRun
from snakedoop.model.inputs import Input
from snakedoop.model.oracle import Answerer
from snakedoop.model.program import TrialWorker
from snakedoop.model.schedule import TrialSchedule
from snakedoop.model.task import Task
from snakedoop.scratch import scratch_folder
from snakedoop.trials.runner import NoAnswerError, RowSelection, TrialRunner
from snakedoop.trials.sampling import MAX_BYTES_TO_SHRINK, Sample, sample
from snakedoop.trials.schedules import differences, opposite_orders, simpler, trial_schedules
from snakedoop.trials.shrinking import fewest

_SHRINKING_SECONDS = 90
_MIN_TIMEOUT_SECONDS = 5
_MAX_CAUSES = 3


@contextmanager
def _trial_runner(
    worker: TrialWorker,
    task: Task | None,
    inputs: Sequence[Input],
    rows: Sample,
    budget: Budget,
    answer: Answerer,
) -> Iterator[TrialRunner]:
    with scratch_folder() as folder:
        yield TrialRunner(worker, task, inputs, rows, folder, budget, answer)


def run_trials(
    worker: TrialWorker, task: Task, inputs: Sequence[Input], budget: Budget, answer: Answerer
) -> TrialResults:
    """Run the trials until one fails, and shrink that failure to a finding."""
    with _trial_runner(worker, task, inputs, sample(inputs), budget, answer) as runner:
        rows, plain = tuple(runner.rows.rows), worker.plain
        runner.timeout_seconds = max(min(budget.seconds or 60, 60), _MIN_TIMEOUT_SECONDS)
        began = time.monotonic()
        try:
            first = runner.run(rows, plain)
        except NoAnswerError as error:
            obstacle = f"what is right cannot be worked out for their rows: {error}"
            return TrialResults(obstacle=obstacle, unanswered=True)
        runner.timeout_seconds = max(10 * (time.monotonic() - began), 4 * _MIN_TIMEOUT_SECONDS)
        if not first.right and not first.stuck and runner.rows.whole:
            isolated = replace(plain, isolated=True)
            if runner.run(rows, isolated).right:  # as it would be on a cluster
                plain, first = isolated, runner.run(rows, isolated)
            elif right := _passing_schedule(runner, rows, first):
                return TrialResults(runner.runs - 1, _minimize(runner, rows, right, plain))
        if not first.right:
            return TrialResults(
                obstacle=f"it fails on their rows: {first.errors[0].splitlines()[0]}"
            )
        schedules = list(trial_schedules(plain, first.rounds, worker.max_mappers))
        for number, schedule in enumerate(schedules, 1):
            logs.progress.info(f"trial {number} of {len(schedules)}")
            if runner.distinguishes(rows, plain, schedule):
                return TrialResults(number, _minimize(runner, rows, plain, schedule))
        return TrialResults(len(schedules))


def diagnose(
    worker: TrialWorker,
    task: Task | None,
    inputs: Sequence[Input],
    budget: Budget,
    answer: Answerer,
) -> Finding | None:
    """Find a few rows that reproduce the plain run's failure. Pass no task if it crashed."""
    for limits in ((), (MAX_BYTES_TO_SHRINK, MAX_BYTES_TO_SHRINK)):
        with _trial_runner(worker, task, inputs, sample(inputs, *limits), budget, answer) as runner:
            runner.timeout_seconds = _MIN_TIMEOUT_SECONDS * (4 if limits else 1)
            try:
                first = runner.run(tuple(runner.rows.rows), worker.plain)
            except NoAnswerError:
                return None
            if not first.right and first.crashed == (task is None):
                return _shrink_failure(runner, first)
            if runner.rows.whole:
                break
    return None


def run_schedules(
    worker: TrialWorker,
    task: Task,
    inputs: Sequence[Input],
    budget: Budget,
    answer: Answerer,
    schedules: Sequence[TrialSchedule],
) -> TrialResults:
    """Run just these schedules, and report the first that is wrong without shrinking its rows."""
    with _trial_runner(worker, task, inputs, sample(inputs), budget, answer) as runner:
        rows, runner.timeout_seconds = tuple(runner.rows.rows), 4 * _MIN_TIMEOUT_SECONDS
        try:
            runs = [runner.run(rows, schedule) for schedule in schedules]
        except NoAnswerError as error:
            raise UserError(str(error)) from None
        wrong = next((run.schedule for run in runs if not run.right), None)
        right = next((run.schedule for run in runs if run.right), None)
        if wrong is None:
            return TrialResults(len(runs))
        finding = runner.finding(rows, wrong, right)
    finding.causes = differences(wrong, right) if right else []
    return TrialResults(len(runs), finding)


def _shrink_failure(runner: TrialRunner, first: TrialRun) -> Finding | None:
    plain, in_time = first.schedule, _deadline()

    def fails(rows: RowSelection) -> bool:
        try:
            return in_time() and _symptom(runner.run(rows, plain)) == _symptom(first)
        except NoAnswerError:
            return False

    logs.progress.info("shrinking")
    rows = fewest(tuple(runner.rows.rows), fails) if runner.rows.rows else ()
    if rows and not first.stuck and (right := _passing_schedule(runner, rows, first)):
        return _minimize(runner, rows, right, plain)
    return runner.finding(rows, plain, None) if rows else None


def _symptom(run: TrialRun) -> object:
    """Return what identifies a failure. For a crash, that is its exception type and methods."""
    if not run.crashed:
        return run.right
    return run.stuck or run.errors[0].partition(":")[0], re.findall(r"\n  at [^(]*", run.errors[0])


def _passing_schedule(
    runner: TrialRunner, rows: RowSelection, wrong: TrialRun
) -> TrialSchedule | None:
    plain = wrong.schedule
    combines = any(round_.has_combiner for round_ in wrong.rounds)
    others = [
        replace(plain, isolated=not plain.isolated),
        *([replace(plain, combining="never")] if combines else []),
        *(replace(plain, order=order) for order in ("arrival", "reversed") if order != plain.order),
    ]
    return next((other for other in others if runner.distinguishes(rows, other, plain)), None)


def _one_process(schedule: TrialSchedule) -> TrialSchedule:
    return replace(schedule, isolated=False)


def _deadline() -> Callable[[], bool]:
    end = time.monotonic() + _SHRINKING_SECONDS
    return lambda: time.monotonic() < end


def _minimize(
    runner: TrialRunner, rows: RowSelection, right: TrialSchedule, wrong: TrialSchedule
) -> Finding:
    """Shrink to the fewest rows and schedule differences on which only `wrong` fails."""
    logs.progress.info("shrinking")
    in_time = _deadline()
    if runner.run(rows, wrong).stuck:
        runner.timeout_seconds /= 4

    def simplest(schedule: TrialSchedule) -> TrialSchedule:
        nearer = (
            s
            for s in simpler(schedule, right)
            if in_time() and runner.distinguishes(rows, right, s)
        )
        found = next(nearer, None)
        return simplest(found) if found else schedule

    def still_differs(chosen: RowSelection) -> bool:
        """Test the rows. Splits move with the rows, so also try one split for each row."""
        nonlocal wrong
        finest = replace(wrong, mappers=len(chosen) + len(runner.rows.headers), each_record=True)
        for schedule in [wrong, *([finest] if wrong.mappers > 1 and len(chosen) <= 32 else [])]:
            if in_time() and runner.distinguishes(chosen, right, schedule):
                wrong = schedule
                return True
        return False

    if still_differs(suspects := runner.suspects(rows, right, wrong)):
        rows = suspects
    before = None
    while before != (rows, right, wrong):
        before, wrong = (rows, right, wrong), simplest(wrong)
        steady = (
            pair for pair in opposite_orders(right, wrong) if runner.distinguishes(rows, *pair)
        )
        right, wrong = next(steady, (right, wrong))
        rows = fewest(rows, still_differs) if rows else rows
    # Last, so that the fault is one that a cluster would show.
    if not right.isolated and runner.distinguishes(rows, right, _one_process(wrong)):
        wrong = _one_process(wrong)
    elif right.isolated and all(
        runner.distinguishes(rows, _one_process(s), wrong) for s in (wrong, right)
    ):
        right = _one_process(right)  # the engine isolates anyway, and the fault needs it

    finding = runner.finding(rows, wrong, right)
    finding.causes = differences(wrong, right)
    if "combiner" not in finding.causes and any(r.has_combiner for r in finding.wrong.rounds):
        finding.needs_its_combiner = runner.run(rows, replace(wrong, combining="never")).right
        finding.causes[:0] = ["combiner"] * finding.needs_its_combiner
    del finding.causes[_MAX_CAUSES:]
    return finding
