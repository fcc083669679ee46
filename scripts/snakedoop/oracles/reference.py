"""The oracle `reference`: another job's program, whose plain run is the right answer."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from snakedoop.errors import UserError
from snakedoop.model.budget import Budget
from snakedoop.model.inputs import Input
from snakedoop.model.oracle import Answerer, Oracle
from snakedoop.model.output import Output
from snakedoop.model.program import Program, Runnable
from snakedoop.model.settings import ProofSettings, RunSettings
from snakedoop.model.tables import Table
from snakedoop.model.task import Expected, Task
from snakedoop.scratch import scratch_folder


class ReferenceOracle(Oracle, frozen=True):
    name = "reference"

    folder: Path
    program: Program | Runnable
    tables: Sequence[str] = ()  # the inputs that it reads, if not all of the task's
    output: Table | None = None  # its own names for the task's columns, and how it writes them
    reducers: int | None = None  # the plain run has one, unless the program needs another number

    @property
    def job_folders(self) -> list[Path]:
        return [self.folder]

    @property
    def programs(self) -> list[Program]:
        return [self.program] if isinstance(self.program, Program) else []

    def prebuilt(self, runnable_of: Callable[[Program], Runnable]) -> "ReferenceOracle":
        return replace(self, program=runnable_of(*self.programs))

    @contextmanager
    def answerer(self, settings: ProofSettings) -> Iterator[Answerer]:
        own = RunSettings(self.reducers, settings.run.properties)
        with self.program.built(settings.engine) as program:
            yield partial(self._answer, lambda inputs, *rest: program.run(inputs, own, *rest))

    @contextmanager
    def trial_answerer(
        self, program: Runnable, inputs: Sequence[Input], settings: ProofSettings
    ) -> Iterator[Answerer]:
        own = RunSettings(self.reducers, settings.run.properties)
        with (
            self.program.built(settings.engine) as reference,
            reference.trial_worker(self._own_inputs(inputs), own, settings.oracle_budget) as worker,
        ):
            yield partial(self._answer, lambda given, *rest: worker.run(given, worker.plain, *rest))

    def _own_inputs(self, inputs: Sequence[Input]) -> list[Input]:
        by_name = {given.table.name: given for given in inputs}
        return [by_name[table] for table in self.tables or by_name]

    def _answer(
        self,
        run: Callable[[Sequence[Input], Path, Budget], Output],
        task: Task,
        inputs: Sequence[Input],
        target: Path,
        budget: Budget,
    ) -> Expected:
        from snakedoop.proof.expected_rows import write_output_as_answer

        with scratch_folder() as scratch:
            try:
                output = run(self._own_inputs(inputs), scratch / "output", budget)
                write_output_as_answer(output, self.output or task.output, task, target, budget)
            except UserError as error:
                raise UserError(f"The reference, {self.folder}: {error}") from None
        return Expected(target, inputs, imported=output.imported)
