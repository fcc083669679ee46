"""A fast path for files whose cells are already canonical: one regex is matched against each row.

It accepts only rows that `row_queries.py` would keep unchanged, though not all such rows. At the
first other row it gives up, and the file is converted normally.
"""

import re

import duckdb

from snakedoop import sql
from snakedoop.hub.convert.cells import numbers
from snakedoop.hub.convert.cells.conversion import matches
from snakedoop.hub.convert.cells.times import TIME_OF_DAY
from snakedoop.hub.convert.row_queries import RowQueries
from snakedoop.hub.formats.grid import Records
from snakedoop.model.tables import Column, Table

_SAFE_CHARS = r"!#-+\--\[\]-~"  # printable ASCII, without the space, quote, comma and backslash
_TEXT = f"[{_SAFE_CHARS}]([ {_SAFE_CHARS}]*[{_SAFE_CHARS}])?"
_DAY = r"(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31"
_LEAP_YEAR = r"[1-9]\d(0[48]|[2468][048]|[13579][26])|([2468][048]|[13579][26])00"
DATE = rf"([1-9]\d{{3}}-({_DAY})|({_LEAP_YEAR})-02-29)"
_CELLS = {
    "text": _TEXT,
    "integer": numbers.CANONICAL_INTEGER,
    "decimal": numbers.CANONICAL_DECIMAL,
    "boolean": "true|false",
    "date": DATE,
    "timestamp": f"{DATE}T{TIME_OF_DAY}",
}
_MAX_COLUMNS = 40  # the pattern's automaton has to stay small


def bytes_if_plain(db: sql.Database, queries: RowQueries, records: Records) -> int | None:
    """Return the total bytes of the table's cells if every row is canonical, or else None."""
    if not records.expected_rows or not _is_read_as_written(queries):
        return None
    values = [f"v{n}" for n in range(len(queries.table.columns))]
    plain = [
        matches(sql.csv_line(values), _row_pattern(queries.table)),
        f"coalesce({', '.join(values)}) is not null",
        *(f"case {case} end is null" for case in queries.stray_cases()),
        *(
            f"not coalesce({numbers.is_ambiguous(cell)}, false)"
            for cell in queries.numbers_as_text("decimal")
        ),
    ]
    sizes = " + ".join(f"coalesce(strlen({value}), 0)" for value in values)
    size = f"case when {' and '.join(plain)} then {sizes} else error('not plain') end"
    query = f"select count(*), sum({size}) from ({unchanged(queries, records.query)})"
    try:
        rows, total = db.execute(query).fetchall()[0]
    except duckdb.InvalidInputException:
        return None
    return int(total) if rows == records.expected_rows else None


def unchanged(queries: RowQueries, records: str) -> str:
    """Return the query that replaces `RowQueries.converted` for rows that are canonical."""
    cells = [[*queries.picked(column), "null::varchar"][0] for column in queries.table.columns]
    values = ", ".join(f"{cell} as t{n}, {cell} as v{n}" for n, cell in enumerate(cells))
    return f"select *, {values} from ({records})"


def _is_read_as_written(queries: RowQueries) -> bool:
    source, columns, layout = queries.source, queries.table.columns, queries.grid.layout
    return (
        not (source.values or source.only or source.date_format or source.decimal_mark)
        and len(columns) <= _MAX_COLUMNS
        and all(len(at) == 1 and at[0] < layout.width for at in layout.positions.values())
        and all(column.type in _CELLS and column.places is None for column in columns)
    )


def _row_pattern(table: Table) -> str:
    """Return a row's regex. No cell may contain a comma, so each matches its own column's part."""

    def requiring(name: str | None) -> str:
        return ",".join(
            f"({_cell_pattern(column)}){'' if column.required or column.name == name else '?'}"
            for column in table.columns
        )

    return "|".join(map(requiring, table.one_of or (None,)))


def _cell_pattern(column: Column) -> str:
    if column.bounds:
        return "|".join(map(str, range(column.bounds[0], column.bounds[1] + 1)))
    return "|".join(map(re.escape, column.words)) or _CELLS[column.type]
