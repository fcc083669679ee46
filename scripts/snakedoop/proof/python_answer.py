"""An answer by the user's expected.py. It runs in a process and a folder of its own, as a job does.

That process finds its `order` and the `job` there, and leaves `answer` or `failure`.
"""

import inspect
import os
import pickle
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from snakedoop import sql
from snakedoop.errors import UserError, timed_out
from snakedoop.layout import PACKAGE
from snakedoop.model.budget import Budget
from snakedoop.model.inputs import Input
from snakedoop.model.task import PythonAnswer, Task
from snakedoop.processes.imports import noted_imports
from snakedoop.processes.running import run_logged
from snakedoop.processes.workspace import Jdk, Workspace
from snakedoop.temporary import private_folder
from snakedoop.worker_scripts import python_task


def create_answer(
    db: sql.Database, task: Task, function: PythonAnswer, inputs: Sequence[Input], budget: Budget
) -> list[Path]:
    """As the table `snakedoop_answer`. Returns the modules that it has found on this machine."""
    file = function.files[function.main]
    with private_folder() as home:
        space = Workspace(home, Jdk())
        for name, source in function.files.items():
            space.add(f"job/{name}", source)
        for resource in task.resources:
            space.add(f"work/{resource.name}", resource)
        (home / "work").mkdir(exist_ok=True)
        tables = [replace(given, file=given.file.absolute()) for given in inputs]
        (home / "order").write_bytes(pickle.dumps((task, tables, budget)))
        finished = run_logged(
            [sys.executable, "-B", "-P", "-X", "utf8", "-m", __name__],
            cwd=home,
            env=os.environ | {"PYTHONPATH": str(PACKAGE.parent)},
            timeout=budget.seconds,
        )
        if budget.minutes and finished.timed_out:
            raise timed_out(f"The oracle, {file},", budget.minutes)
        if finished.status != 0 or not (home / "answer").exists():
            ended = f"its process ended early, with status {finished.status}"
            failure = home / "failure"
            raise UserError(f"{file}: {failure.read_text('utf-8') if failure.exists() else ended}")
        db.execute(
            f"create temp table snakedoop_answer as from {sql.scan_parquet(home / 'answer')}"
        )
        return noted_imports(home)


def _work_out(home: Path, task: Task, inputs: list[Input], budget: Budget) -> None:
    import pandas as pd

    assert task.function
    with sql.connect(budget) as db:
        (home / "views").mkdir()
        given: dict[str, Any] = {
            i.table.name.replace("-", "_"): db.sql(i.table.scan(i.file, home / "views")).df()
            for i in inputs
        }
        ours = set(sys.modules)
        os.chdir(home / "work")
        expected = python_task.load(home / "job" / task.function.main, settings=task.settings).get(
            "expected"
        )
        if not callable(expected):
            raise NameError("it must define a function `expected`")
        taken = inspect.signature(expected).parameters
        if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in taken.values()):
            given = {n: v for n, v in (given | {"settings": task.settings}).items() if n in taken}
        frame = expected(**given)
        if not isinstance(frame, pd.DataFrame | pd.Series):
            raise TypeError(f"`expected` must return a DataFrame, not {type(frame).__name__}")
        frame = pd.DataFrame(frame)
        in_index = set(frame.index.names) & set(task.output.names) - set(frame.columns)
        db.from_df(frame.reset_index(list(in_index)) if in_index else frame).to_parquet(
            str(home / "answer")
        )
    python_task.note_imports(but=ours)


def main() -> None:
    home = Path.cwd()
    try:
        _work_out(home, *pickle.loads((home / "order").read_bytes()))
    except (Exception, SystemExit) as error:
        cause = python_task.describe_failure(error, home / "job")
        (home / "failure").write_text(cause, encoding="utf-8", errors="backslashreplace")
        traceback.print_exc()
        sys.exit(1)


if __name__ == "__main__":
    main()
