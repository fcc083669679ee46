"""Running a program in its trial worker on selected rows, and judging it. Results are cached."""

import csv
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from snakedoop import logs
from snakedoop.errors import UserError
from snakedoop.files import remove
from snakedoop.model.budget import Budget
from snakedoop.model.finding import Finding, TrialRun
from snakedoop.model.inputs import Input
from snakedoop.model.oracle import Answerer
from snakedoop.model.program import TrialWorker
from snakedoop.model.schedule import TrialSchedule
from snakedoop.model.tables import Column
from snakedoop.model.task import Expected, OutputRules, Task
from snakedoop.proof.judge import judge
from snakedoop.proof.output_rows import readable_parts
from snakedoop.trials.rounding import differ_only_by_rounding, is_noise
from snakedoop.trials.sampling import Row, Sample
from snakedoop.trials.schedules import differing
from snakedoop.trials.worker import TrialError

RowSelection = tuple[Row, ...]

_SQL_ROUNDING = re.compile(r"round|printf|format|decimal|numeric", re.IGNORECASE)


class NoAnswerError(Exception):
    """The oracle fails on these rows."""


class TrialRunner:
    def __init__(
        self,
        worker: TrialWorker,
        task: Task | None,
        inputs: Sequence[Input],
        rows: Sample,
        folder: Path,
        budget: Budget,
        answer: Answerer,
    ) -> None:
        """Set up the runner. Without a task, only a crash is wrong. `budget` limits the SQL."""
        self.worker, self.rows, self.timeout_seconds = worker, rows, 60.0
        # Which part file a row is in does not count.
        cells = task and task.rules.canonical_text
        self._task = task and replace(
            task, rules=OutputRules(canonical_text=bool(cells), key_spans_parts=True)
        )
        self._inputs, self._folder, self._budget = inputs, folder, budget
        self._answerer, self._numbers = answer, count()
        self._runs: dict[tuple[RowSelection, str], TrialRun] = {}
        self._errors: dict[tuple[RowSelection, tuple[bytes, ...]], list[str]] = {}
        self._written = cache(self._write)
        self._expected = cache(self._answer)
        self._unrounded = lru_cache(1)(self._unrounded_values)

    @property
    def runs(self) -> int:
        return len(self._runs)

    def run(self, rows: RowSelection, schedule: TrialSchedule) -> TrialRun:
        key = rows, repr(schedule)
        if key not in self._runs:
            self._runs[key] = self._run_uncached(rows, schedule)
        return self._runs[key]

    def distinguishes(self, rows: RowSelection, right: TrialSchedule, wrong: TrialSchedule) -> bool:
        """Return whether `right` passes on these rows and `wrong` fails."""
        try:
            return self._distinguishes(rows, right, wrong)
        except NoAnswerError:
            return False

    def suspects(
        self, rows: RowSelection, right: TrialSchedule, wrong: TrialSchedule
    ) -> RowSelection:
        """Return the rows that contain a wrong line's first cell (usually its key), or else all."""
        differing_lines = set(self.run(rows, right).lines) ^ set(self.run(rows, wrong).lines)
        key = min(differing_lines, default=b"").partition(b"\t")[0]
        return tuple(row for row in rows if key in row[1]) or rows

    def finding(
        self, rows: RowSelection, wrong: TrialSchedule, right: TrialSchedule | None
    ) -> Finding:
        """Build the finding, running the wrong schedule again to trace each record."""
        self.worker.traced = True
        traced = self._run_uncached(rows, wrong)
        self.worker.traced = False
        return Finding(
            self.rows.files(rows),
            [h.decode(errors="replace").rstrip("\n") for h in self.rows.headers if h],
            len(rows),
            self._expected(rows).rows.read_bytes() if self._task else None,
            self.run(rows, wrong) if traced.right else traced,  # the fault may be flaky
            self.run(rows, right) if right else None,
        )

    def _distinguishes(
        self, rows: RowSelection, right: TrialSchedule, wrong: TrialSchedule
    ) -> bool:
        bad = self.run(rows, wrong)
        if bad.right or not (good := self.run(rows, right)).right:
            return False
        if bad.crashed or not self._task:
            return True
        return not differ_only_by_rounding(
            good.lines,
            bad.lines,
            self._task.output.columns,
            lambda column, boundary: self._may_be_on_boundary(rows, column, boundary),
        )

    def _run_uncached(self, rows: RowSelection, schedule: TrialSchedule) -> TrialRun:
        folder = self._folder / "output"
        remove(folder)
        timeout = replace(self._budget, minutes=self.timeout_seconds / 60)
        try:
            output = self.worker.run(self._written(rows), schedule, folder, timeout)
        except TrialError as failure:
            trial = TrialRun(schedule, failure.rounds, {}, [str(failure)], True, failure.stuck)
        else:
            parts = readable_parts(folder, self._task.output if self._task else None)
            trial = TrialRun(schedule, list(output.rounds), parts)
            if self._task:
                key = rows, tuple(trial.lines)
                if key not in self._errors:
                    verdict = judge(self._task, self._expected(rows), output, self._budget)
                    self._errors[key] = verdict.errors
                trial.errors = self._errors[key]
        outcome = [*trial.errors, "right"][0]
        logs.transcript.info(
            f"{len(rows)} rows, {differing(self.worker.plain, schedule)}: {outcome}\n"
        )
        return trial

    def _write(self, rows: RowSelection) -> list[Input]:
        (folder := self._folder / str(next(self._numbers))).mkdir()
        inputs = [replace(given, file=folder / given.file.name) for given in self._inputs]
        for name, content in self.rows.files(rows).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        for given in (given for given in inputs if given.table.in_folder):
            given.folder.mkdir(exist_ok=True)
            try:
                given.table.tabulate(given.folder, given.file, self._budget)
            except UserError as error:  # as when a file is not made of lines
                raise NoAnswerError(error) from None
        return inputs

    def _answer(self, rows: RowSelection, task: Task | None = None) -> Expected:
        task = task or self._task
        assert task
        target = self._folder / f"{next(self._numbers)}.csv"
        try:
            return self._answerer(task, self._written(rows), target, self._budget)
        except UserError as error:
            raise NoAnswerError(error) from None

    def _may_be_on_boundary(self, rows: RowSelection, column: Column, boundary: float) -> bool:
        """Return whether the exact value may be on the boundary. It may if the SQL rounds it."""
        assert self._task
        files = self._task.oracle.answer_files
        queries = (file.read_text(encoding="utf-8", errors="replace") for file in files)
        if not files or any(map(_SQL_ROUNDING.search, queries)):
            return True
        return any(is_noise(value, boundary) for value in self._unrounded(rows)[column.name])

    def _unrounded_values(self, rows: RowSelection) -> dict[str, list[float]]:
        assert self._task
        table = self._task.output
        fine = replace(table, columns=tuple(replace(c, places=None) for c in table.columns))
        answer = self._answer(rows, replace(self._task, output=fine))
        with answer.rows.open(encoding="utf-8") as file:
            found = list(csv.DictReader(file))
        decimals = (column.name for column in table.columns if column.type in ("decimal", "double"))
        return {name: [float(row[name]) for row in found if row[name]] for name in decimals}
