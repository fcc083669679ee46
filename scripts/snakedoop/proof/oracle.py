"""The oracle: asking DuckDB what a task's output has to be."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeAlias

import duckdb

from snakedoop import sql
from snakedoop.errors import UserError, shown
from snakedoop.files import replacing
from snakedoop.model.budget import Budget
from snakedoop.model.inputs import Input
from snakedoop.model.tables import Column, Table
from snakedoop.model.task import Expected, Task
from snakedoop.proof.canonical_cells import canonical
from snakedoop.proof.resource_tables import create_resource_table
from snakedoop.scratch import scratch_folder

Oracle: TypeAlias = Callable[[Task, Sequence[Input], Path, Budget], Expected]

_DECLARE_TYPES = (
    "A resource's columns are text unless job.yaml declares them, as in:"
    "\n  resources: [{rates.csv: {rate: decimal}}]"
)


def answer(
    task: Task, inputs: Sequence[Input], target: Path, budget: Budget = Budget()
) -> Expected:
    imported: list[Path] = []
    with sql.connect(budget) as db, scratch_folder() as scratch, replacing(target) as draft:
        if task.function:
            from snakedoop.proof.python_answer import create_answer  # slow to import

            imported = create_answer(db, task, task.function, inputs, budget)
            author = task.function.files[task.function.main]
        else:
            _create_tables(db, task, inputs, scratch)
            sql.confine(db, [*(given.file for given in inputs), draft], scratch)
            author = task.queries[-1]
        with sql.users_sql(db, budget, f"The oracle, {author},"):
            run_queries(db, task)
            _to_canonical_text(db, author, task.output)
        write_in_order(db, task.output, "snakedoop_expected", draft)
    return Expected(target, inputs, imported=imported)


def write_in_order(db: sql.Database, table: Table, rows: str, target: Path) -> None:
    sql.copy_csv(db, table.names, f"from {rows} order by {sql.names(table.names)}", target)


def _create_tables(db: sql.Database, task: Task, inputs: Sequence[Input], scratch: Path) -> None:
    for given in inputs:
        rows = given.table.scan(given.file, scratch)
        db.execute(f"create temp view {sql.name(given.table.name)} as {rows}")
    for file, declared in task.resource_tables.items():
        create_resource_table(db, file, declared)
    sql.set_variables(db, task.settings)


def run_queries(db: sql.Database, task: Task) -> None:
    files = task.queries
    for file in files:
        source = file.read_text(encoding="utf-8-sig", errors="replace")
        statement = source
        try:
            statements = [parsed.query for parsed in db.extract_statements(source)]
            if file == files[-1] and not statements:
                raise UserError(f"{file} holds no query.")
            for statement in statements[:-1] if file == files[-1] else statements:
                db.execute(statement)
            if file == files[-1]:
                statement = statements[-1]
                # On one line with the query, so that DuckDB's line numbers are the query's.
                db.execute(f"create temp table snakedoop_answer as {statement}")
        except duckdb.Error as error:
            of_types = task.resource_tables and "VARCHAR" in str(error)
            advice = f"\n{_DECLARE_TYPES}" if of_types else ""
            raise UserError(_located(file, source, statement, error) + advice) from None


def _located(file: Path, source: str, statement: str, error: duckdb.Error) -> str:
    found = re.match(r"\d+", str(error).partition("\nLINE ")[2])
    above = source[: max(0, source.rfind(statement.strip()))].count("\n")
    leading = statement[: len(statement) - len(statement.lstrip())].count("\n")
    line = above - leading + int(found[0]) if found else above + 1
    return f"{file}, line {line}: {sql.error_cause(error)}"


def require_names(file: Path, given: list[str], output: Table) -> None:
    if sorted(map(str.lower, given)) != sorted(map(str.lower, output.names)):
        raise UserError(
            f"{file} gives the columns {', '.join(given)}, but the job's `output` is"
            f" {', '.join(output.names)}. Name them alike."
        )


def unfit_value(file: Path, column: Column, value: str) -> UserError:
    kind = "text without tabs or line breaks" if column.type == "text" else column.type
    return UserError(f'{file} gives "{shown(value)}" for {column.name}, which must be {kind}.')


def _to_canonical_text(db: sql.Database, file: Path, output: Table) -> None:
    given = [column[0] for column in db.execute("describe snakedoop_answer").fetchall()]
    require_names(file, given, output)
    cells = {column: f"nullif({sql.name(column.name)}::varchar, '')" for column in output.columns}
    for column, cell in cells.items():
        unfit = (
            f"regexp_matches({cell}, '[\\t\\n\\r]')"
            if column.type == "text"
            else f"{canonical(column, cell)} is null and {cell} is not null"
        )
        if value := sql.one(db, f"select min({cell}) from snakedoop_answer where {unfit}"):
            raise unfit_value(file, column, value)
    columns = ", ".join(f"{canonical(c, cell)} as {sql.name(c.name)}" for c, cell in cells.items())
    db.execute(f"create temp view snakedoop_expected as select {columns} from snakedoop_answer")
