"""Detecting a footer: a last row such as `Total (2 rows)` whose numbers are the column sums.

The label alone does not prove that a row is a footer: a company may be named Total Energies.
"""

import os
import re
from pathlib import Path

from snakedoop import sql
from snakedoop.hub.convert.cells.conversion import Conventions
from snakedoop.hub.convert.row_queries import RowQueries
from snakedoop.hub.convert.stray_rows import first_filled_cell
from snakedoop.hub.formats.grid import Records
from snakedoop.model.tables import NUMBERS

_TOTAL = re.compile(
    r"\b(sub|grand)?tot(al|als|ale|ales|ali|alt|aal|aux)\b|\bs[uo]m(s|me|ma|a)?\b|gesamt|summe\b"
    r"|\b(overall|ergebnis|razem|celkem|toplam|yhteensä|összesen|i alt|итого|всего|разом|σύνολο)\b"
    r"|[合总総總][计計]|합계",
    re.IGNORECASE,
)
_TAIL_BYTES = 1 << 16
_TAIL_LINES = 10  # notes may follow a total


def may_have_a_footer(text: bytes) -> bool:
    """Search the last lines for a word like "total", which spares most files a pass over rows."""
    lines = text[-_TAIL_BYTES:].decode(errors="replace").splitlines()
    filled = [line for line in lines if re.search(r"[^\W\d]", line)]
    return any(map(_TOTAL.search, filled[-_TAIL_LINES:]))


def footer_line(
    db: sql.Database, queries: RowQueries, records: Records, conventions: Conventions
) -> int | None:
    """Return the line of the last row that has a number, if that row is a footer."""
    columns, given = queries.table.columns, queries.grid.layout.positions
    numbers = {f"v{n}": c for n, c in enumerate(columns) if c.type in NUMBERS and c.name in given}
    if not (numbers and records.file and may_have_a_footer(_tail(records.file))):
        return None
    db.execute(f"""
        create or replace temp table rows_with_numbers as
        select line, {first_filled_cell(queries.grid.layout)} as label,
            [{", ".join(f"{value}::double" for value in numbers)}] as numbers
        from (from ({queries.converted(records.numbered_query, conventions)}) offset 0)
        where reason is null and coalesce({", ".join(numbers)}) is not null""")
    sums = ", ".join(f"fsum(numbers[{n + 1}])" for n in range(len(numbers)))
    last = db.execute("from rows_with_numbers order by line desc limit 1").fetchall()
    line, label, stated = last[0] if last else (0, None, [])
    above = f"select count(*), [{sums}] from rows_with_numbers where line < {line}"
    [(rows, expected)] = db.execute(above).fetchall()
    db.execute("drop table rows_with_numbers")
    declared_as_data = any(label in cells for cells in queries.source.values.values())
    if not rows or declared_as_data or not _TOTAL.search(label or ""):
        return None
    agreeing = [
        (_matches_sum(value, total or 0, 0 if column.type == "integer" else rows), value)
        for value, total, column in zip(stated, expected, numbers.values(), strict=True)
        if value is not None
    ]
    # One matching sum is enough, as the footer's other columns may hold a mean or a year.
    in_part = rows > 1 and any(agrees and value for agrees, value in agreeing)
    return int(line) if in_part or all(agrees for agrees, _ in agreeing) else None


def _matches_sum(stated: float, total: float, rounded_rows: int) -> bool:
    """Compare with a tolerance, as rows that are rounded to cents need not add up exactly."""
    rounding = min(0.005 * (rounded_rows + 1), 0.001 * abs(total)) if rounded_rows else 0
    return abs(stated - total) <= rounding + 1e-12 * abs(total)


def _tail(file: Path) -> bytes:
    with file.open("rb") as stream:
        stream.seek(max(0, stream.seek(0, os.SEEK_END) - _TAIL_BYTES))
        return stream.read()
