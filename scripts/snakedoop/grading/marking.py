"""One submission, built, run on each dataset and tried. It is judged here, out of its reach."""

import re
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from snakedoop import logs
from snakedoop.build.compile import make_jar
from snakedoop.engines.local import JVM_OVERHEAD_MB
from snakedoop.engines.running import run
from snakedoop.engines.submit import Compiled
from snakedoop.errors import (
    DOES_NOT_COMPILE,
    GIVE_THE_PATH,
    SUPPLY_A_LIBRARY,
    MachineError,
    TimeLimitError,
    UserError,
    listed,
    shown,
)
from snakedoop.grading.assignment import Assignment, Dataset
from snakedoop.grading.program_search import find_program
from snakedoop.grading.sandbox.limited import LimitedEngine
from snakedoop.grading.stopping import deadline, heeding_the_user
from snakedoop.grading.unpacking import Unpacked, is_of_the_machine
from snakedoop.model.budget import Budget
from snakedoop.model.finding import Finding
from snakedoop.model.grading import TRIALS, Fault, Kind, Mark, Submission, SubmissionError
from snakedoop.model.inputs import Input
from snakedoop.model.limits import LimitError
from snakedoop.proof.differences import read_differences, sentence
from snakedoop.proof.judge import DIFFERENCES, judge
from snakedoop.proof.misshapen import without_advice
from snakedoop.proof.near_miss import without_remedy
from snakedoop.proof.oracle import Oracle
from snakedoop.scratch import scratch_folder
from snakedoop.trials.explanation import headline, story
from snakedoop.trials.sampling import sample
from snakedoop.trials.search import diagnose, run_trials
from snakedoop.trials.worker import TrialWorker, warmed

_LEAST_MINUTES_TO_BUILD = 2
_LEAST_MINUTES_OF_TRIALS = 10
_MOST_LINES = 24
_MOST_BYTES_TO_DRAW = 1 << 20
_FOR_A_STUDENT = {  # who cannot change job.yaml, and has the fault's kind as a heading
    SUPPLY_A_LIBRARY: "There are only Hadoop's libraries, the assignment's, and JARs in lib/.",
    GIVE_THE_PATH: "Take that path from the program's arguments.",
    DOES_NOT_COMPILE: "",
}


class Grader(Struct, frozen=True):
    engine: LimitedEngine
    classpath: list[str]
    launcher: Path
    judging: Budget
    oracle: Callable[[Sequence[Input]], AbstractContextManager[Oracle]]  # for the rows of trials


def mark(submission: Submission, assignment: Assignment, grader: Grader) -> Mark:
    """Whatever the submission does ends in its mark. Only a fault of the machine is raised."""
    with heeding_the_user(), scratch_folder() as folder:
        return _Marking(submission, assignment, grader, folder.absolute()).marked()


class _Marking:
    def __init__(
        self, submission: Submission, assignment: Assignment, grader: Grader, folder: Path
    ) -> None:
        self._submission, self._assignment, self._grader = submission, assignment, grader
        self._folder, self._limits = folder, grader.engine.limits
        self._budget = Budget(1, self._limits.heap_mb + JVM_OVERHEAD_MB, self._limits.minutes)
        self._mark = Mark(submission.name)

    def marked(self) -> Mark:
        mark, tries = self._mark, self._assignment.has_trials
        with self._faults("compile") as obstacles:
            program = self._built()
        if obstacles:
            return replace(mark, obstacle=obstacles[0])
        # The hidden come last, so that nothing which a student is shown can come of their rows.
        for dataset in sorted(self._assignment.datasets, key=lambda dataset: dataset.hidden):
            logs.progress.info(dataset.name)
            if fault := self._run(program, dataset):
                if tries and not dataset.hidden and not any(f.finding for f in mark.all_faults):
                    self._diagnose(program, dataset, fault)
                mark.faults[dataset.name] = fault
                continue
            mark.right.append(dataset.name)
            if tries and not mark.faults and (fault := self._try(program, dataset)):
                mark.faults[TRIALS] = fault
        mark.right += [TRIALS] * (tries and not mark.faults)
        return mark

    def _built(self) -> Compiled:
        if self._submission.obstacle:
            raise SubmissionError(*self._submission.obstacle)
        engine, classpath, jar = self._grader.engine, self._grader.classpath, self._folder / "jar"
        with deadline(max(self._limits.minutes, _LEAST_MINUTES_TO_BUILD), "Building it"):
            own = Unpacked(self._submission, self._folder / "own", self._limits)
            try:
                program, self._mark.program = find_program(own, self._assignment)
            finally:
                if own.links:
                    self._mark.remarks.append(f"Links are not followed: {listed(own.links, 3)}.")
            make_jar(engine, program.recipe(), classpath, jar)
        launcher = self._grader.launcher
        return Compiled(engine, program.call(), jar, launcher, classpath, program.python())

    def _run(self, program: Compiled, dataset: Dataset) -> Fault | None:
        task, schedule = self._assignment.task, self._assignment.schedule
        expected = dataset.expected
        with scratch_folder() as folder, self._faults("crash", dataset) as faults:
            output = run(program, expected.inputs, schedule, folder / "output", self._budget)
            with deadline(max(self._limits.minutes, _LEAST_MINUTES_TO_BUILD), "Reading its output"):
                verdict = judge(task, expected, output, self._grader.judging, folder)
            if not verdict.passed:
                faults.append(fault := Fault(["rows"], dataset.name, dataset.hidden))
                if misshapen := without_advice(verdict.cause):
                    fault.kinds, fault.lines = ["format"], [misshapen]
                elif (folder / DIFFERENCES).exists():
                    fault.differences = read_differences(folder / DIFFERENCES)
                    told = {shown(sentence(*row), 400) for row in fault.differences}
                    others = (
                        e for e in verdict.errors if shown(e, 400) not in {*told, verdict.cause}
                    )
                    fault.lines = [verdict.cause, *map(without_remedy, others)]
                else:
                    fault.lines = verdict.errors
        return next(iter(faults), None)

    def _diagnose(self, program: Compiled, dataset: Dataset, fault: Fault) -> None:
        """The run has failed already, so a diagnosis that cannot be made takes nothing away."""
        if fault.kinds in (["rows"], ["crash"]):
            task = self._assignment.task if fault.kinds == ["rows"] else None
            with self._faults("crash"), self._warm(program, dataset) as (warm, oracle):
                found = diagnose(warm, task, dataset.expected.inputs, self._budget, oracle)
                if found and found.wrong.rounds:  # else it never came to any row
                    _explain(fault, found)

    def _try(self, program: Compiled, dataset: Dataset) -> Fault | None:
        task, inputs = self._assignment.task, dataset.expected.inputs
        with self._faults("in trials", dataset) as faults:
            with self._warm(program, dataset) as (warm, oracle):
                trials = run_trials(warm, task, inputs, self._budget, oracle)
            if trials.unanswered:
                raise MachineError(
                    f"No trial can be run on {dataset.name}, because {trials.obstacle}\n"
                    "Correct that, or set `trials: none`."
                )
            if trials.obstacle and not sample(inputs).whole:  # it may need a row that they miss
                self._mark.remarks.append(f"No trial could be run on a part of {dataset.name}.")
            elif trials.obstacle:
                raise UserError(f"No trial could be run, because {trials.obstacle}")
            if trials.finding:
                fault = Fault(["in trials"], dataset.name, dataset.hidden)
                _explain(fault, trials.finding)
                faults.append(fault)
        return next(iter(faults), None)

    @contextmanager
    def _warm(self, program: Compiled, dataset: Dataset) -> Iterator[tuple[TrialWorker, Oracle]]:
        inputs, schedule = dataset.expected.inputs, self._assignment.schedule
        with (
            deadline(max(self._limits.minutes, _LEAST_MINUTES_OF_TRIALS), "Its trials"),
            self._grader.oracle(inputs) as oracle,
            warmed(program, inputs, schedule, self._budget) as warm,
        ):
            yield warm, oracle

    @contextmanager
    def _faults(self, usual: Kind, dataset: Dataset | None = None) -> Iterator[list[Fault]]:
        """What is raised within becomes one."""
        faults: list[Fault] = []
        try:
            yield faults
        except Exception as error:
            if isinstance(error, MachineError) or is_of_the_machine(error):
                raise
            kind, words = self._told(error, usual)
            for ours, theirs in {f"{self._folder}/own/": "", **_FOR_A_STUDENT}.items():
                words = words.replace(ours, theirs)
            lines = [shown(line.expandtabs(), 400) for line in words.splitlines()[:_MOST_LINES]]
            where = (dataset.name, dataset.hidden) if dataset else ("", False)
            faults[:] = [Fault([kind], *where, lines)]

    def _told(self, error: Exception, usual: Kind) -> tuple[Kind, str]:
        if isinstance(error, SubmissionError):
            return error.kind, str(error)
        if isinstance(error, LimitError):
            return error.resource, str(error)
        if isinstance(error, TimeLimitError):
            return "time", "\n".join(
                [str(self._limits.passed("time")), *str(error).splitlines()[1:]]
            )
        if isinstance(error, UserError):
            full = re.search(r"OutOfMemoryError|\bMemoryError", str(error)) and usual != "compile"
            return "memory" if full else usual, str(error)
        logs.transcript.info(traceback.format_exc())
        return "ungraded", f"{type(error).__name__}: {error}"


def _explain(fault: Fault, finding: Finding) -> None:
    fault.story = [headline(finding), *story(finding)]
    fault.kinds = [*finding.causes] or fault.kinds
    if len(msgspec.json.encode(finding)) <= _MOST_BYTES_TO_DRAW:
        fault.finding = finding
    else:
        fault.lines, fault.story = [*fault.lines, *fault.story], []
