"""The oracle `expected.py`: a function that gets DataFrames and returns one."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from msgspec.structs import replace

from snakedoop.errors import UserError, timed_out
from snakedoop.files import replacing
from snakedoop.model.budget import Budget
from snakedoop.model.inputs import Input
from snakedoop.model.oracle import Answerer, Oracle
from snakedoop.model.script import Script
from snakedoop.model.settings import ProofSettings
from snakedoop.model.task import Expected, Task
from snakedoop.processes.imports import noted_imports
from snakedoop.processes.python_process import run_module
from snakedoop.processes.workspace import host_workspace


class PythonOracle(Oracle, frozen=True):
    name = "expected.py"

    script: Script

    @property
    def files(self) -> list[Path]:
        return list(self.script.files.values())

    @property
    def answer_files(self) -> Sequence[Path]:
        return [self.script.files[self.script.main]]

    def answerer(self, settings: ProofSettings) -> AbstractContextManager[Answerer]:
        return nullcontext(self._answer)

    def _answer(
        self, task: Task, inputs: Sequence[Input], target: Path, budget: Budget
    ) -> Expected:
        from snakedoop import sql
        from snakedoop.proof.expected_rows import write_answer

        (file,) = self.answer_files
        tables = [replace(given, file=given.file.absolute()) for given in inputs]
        arguments = self.script.main, task.settings, task.output.names, tables, budget
        with host_workspace() as space:
            space.add_script(self.script)
            (space.folder / "work").mkdir()
            for resource in task.resources:
                space.add(f"work/{resource.name}", resource)
            run = run_module("snakedoop.oracles.python_process", space, arguments, budget)
            if budget.minutes and run.timed_out:
                raise timed_out(f"The oracle, {file},", budget.minutes)
            if run.failure is not None:
                raise UserError(f"{file}: {run.failure}")
            with sql.connect(budget) as db, replacing(target) as draft:
                rows = sql.scan_parquet(run.answer)
                db.execute(f"create temp table snakedoop_answer as from {rows}")
                with sql.users_sql(db, budget, f"The oracle, {file},"):
                    write_answer(db, file, task.output, draft)
            return Expected(target, inputs, imported=noted_imports(space.folder))
