"""Writing a table of the final database as CSV that is safe to open in a spreadsheet."""

import sqlite3
from contextlib import closing
from decimal import Decimal
from pathlib import Path

from snakedoop import sql
from snakedoop.files import write_rows
from snakedoop.formulas import guarded
from snakedoop.model.tables import Column, Table


def _cell(column: Column, value: str | int | float | None) -> object:
    if column.type == "boolean" and value is not None:
        return "true" if value else "false"
    if isinstance(value, float) and column.type == "decimal":
        exact = Decimal(repr(value))
        return f"{exact.normalize():f}" if column.places is None else f"{exact:.{column.places}f}"
    if column.type == "text" and isinstance(value, str):
        return guarded(value)
    return value


def export_table(table: Table, database: Path, target: Path) -> None:
    columns = (Column("dataset"), *table.columns)
    with closing(sqlite3.connect(f"file:{database}?mode=ro", uri=True)) as db:
        rows = db.execute(f"select * from {sql.name(table.name)} order by _rowid_")
        cells = ([_cell(*pair) for pair in zip(columns, row, strict=True)] for row in rows)
        write_rows(target, [column.name for column in columns], cells)
