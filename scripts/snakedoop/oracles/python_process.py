"""The process that runs a user's expected.py and writes its answer as Parquet."""

import inspect
import os
import sys
from pathlib import Path
from typing import Any

from snakedoop import sql
from snakedoop.model.budget import Budget
from snakedoop.model.inputs import Input
from snakedoop.model.task import Values
from snakedoop.processes.python_process import ANSWER_FILE, run_as_child
from snakedoop.worker_scripts import python_task


def _compute(
    main: str, settings: Values, columns: list[str], inputs: list[Input], budget: Budget
) -> None:
    import pandas as pd

    home = Path.cwd()
    with sql.connect(budget) as db:
        (home / "views").mkdir()
        given: dict[str, Any] = {
            i.table.name.replace("-", "_"): db.sql(i.table.scan(i.file, home / "views")).df()
            for i in inputs
        }
        preloaded = set(sys.modules)
        os.chdir(home / "work")
        expected = python_task.load(home / "job" / main, settings=settings).get("expected")
        if not callable(expected):
            raise NameError("it must define a function `expected`")
        parameters = inspect.signature(expected).parameters
        if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
            given = {n: v for n, v in (given | {"settings": settings}).items() if n in parameters}
        frame = expected(**given)
        if not isinstance(frame, pd.DataFrame | pd.Series):
            raise TypeError(f"`expected` must return a DataFrame, not {type(frame).__name__}")
        frame = pd.DataFrame(frame)
        in_index = set(frame.index.names) & set(columns) - set(frame.columns)
        db.from_df(frame.reset_index(list(in_index)) if in_index else frame).to_parquet(
            str(home / ANSWER_FILE)
        )
    python_task.note_imports(but=preloaded)


if __name__ == "__main__":
    run_as_child(_compute)
