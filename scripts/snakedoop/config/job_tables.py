"""The tables that a job.yaml declares."""

import re
from typing import cast, get_args

from snakedoop.errors import UserError, suggestion
from snakedoop.inputs.builtin import TABLES
from snakedoop.inputs.files import FilesInput
from snakedoop.inputs.lines import LinesInput
from snakedoop.inputs.rows import RowsInput
from snakedoop.model.inputs import InputTable
from snakedoop.model.tables import DECIMAL_PLACES, MAX_COLUMNS, Column, Type
from snakedoop.programs.declaration import NAME


def check_name(name: str) -> None:
    if not re.fullmatch(NAME, name):
        raise UserError(f"the name {name!r} must be a letter, then letters, digits, `_` or `-`.")


def declared_columns(types: dict[str, str], rounding: bool) -> tuple[Column, ...]:
    if len(types) > MAX_COLUMNS:
        raise UserError(f"a table has {len(types):,} columns, and the limit is {MAX_COLUMNS:,}.")
    columns: list[Column] = []
    for name, kind in types.items():
        if not re.fullmatch(r"\w([\w ()%./-]*[\w)%.])?", name):
            raise UserError(f"{name!r} cannot name a column: use letters, digits and `_`.")
        if name.lower() in ("dataset", "rowid", *(column.name.lower() for column in columns)):
            raise UserError(f"the column name {name!r} is taken, by another or by the databases.")
        rounded = re.fullmatch(r"decimal\((\d)\)", kind) if rounding else None
        if rounded:
            columns.append(Column(name, "decimal", places=min(int(rounded[1]), DECIMAL_PLACES)))
        elif kind in get_args(Type):
            columns.append(Column(name, cast(Type, kind)))
        else:
            raise UserError(f"`{name}` cannot be {kind!r}. {suggestion(kind, get_args(Type))}")
    if not columns:
        raise UserError("a table needs at least one column.")
    return tuple(columns)


def declared_input(name: str, columns: dict[str, str] | str) -> InputTable:
    check_name(name)
    if columns == "builtin":
        if name not in TABLES:
            raise UserError(f"{name} is not a built-in table. {suggestion(name, TABLES)}")
        return TABLES[name]
    table: InputTable
    if isinstance(columns, str):
        table = FilesInput(name) if columns == FilesInput.kind else LinesInput(name)
    else:
        table = RowsInput(name, declared_columns(columns, rounding=False), exact_times=True)
    if name not in TABLES:
        return table
    if [(c.name, c.type) for c in table.columns] != [
        (c.name, c.type) for c in TABLES[name].columns
    ]:
        raise UserError(
            f"the table {name} is declared in two ways: it is built in, with other columns."
            f" Write `{name}: builtin`, or give yours another name."
        )
    return TABLES[name]
