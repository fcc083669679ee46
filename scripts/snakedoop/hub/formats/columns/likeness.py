"""Heuristics for whether a line looks like data. They only decide whether to raise an error."""

import re
from collections.abc import Iterator

from snakedoop.hub.convert.cells.money import CURRENCY
from snakedoop.hub.convert.cells.text import FALSE, MISSING_MARKS, TRUE
from snakedoop.hub.formats.columns.wanted import ColumnRequest, FileLayout, normalize_header
from snakedoop.model.tables import Column

_DAY_OR_MONTH = "mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_TIME = re.compile(rf"(?i)(({_DAY_OR_MONTH})[a-z]*\W+)*(\d+\D+\d+\D+\d|\d{{6}})")
_NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,'’\s]*([eE][-+]?\d+)?")
_MONEY_NOTATION = re.compile(rf"\s*({CURRENCY})\s*|[()]|^'|-$")


def is_of_type(cell: str, column: Column) -> bool | None:
    """Return whether the cell looks like the column's type, or None if any text would fit."""
    if column.type == "boolean":
        return cell.lower() in (*TRUE, *FALSE)
    if column.type in ("timestamp", "date"):
        return bool(_TIME.match(cell))
    if column.type != "text":
        return bool(_NUMBER.fullmatch(_MONEY_NOTATION.sub("", cell)))
    if normalize_header(cell) in map(normalize_header, column.words):
        return True
    return None if column.other_words or not column.words else False


def _type_matches(cells: list[str], layout: FileLayout, wanted: ColumnRequest) -> Iterator[bool]:
    for column in wanted.table.columns:
        own = (at for at in layout.positions.get(column.name, []) if at < layout.width)
        parts = [cells[at].strip() if at < len(cells) else "" for at in own]
        if parts and all(part and part.upper() not in MISSING_MARKS for part in parts):
            cell, meanings = " ".join(parts), wanted.source.values.get(column.name, {})
            vote = normalize_header(cell) in map(normalize_header, meanings) or is_of_type(
                cell, column
            )
            yield from [] if vote is None else [vote]


def matches_types(cells: list[str], layout: FileLayout, wanted: ColumnRequest) -> bool | None:
    """Return whether most times, numbers and listed words fit their columns, or None if none."""
    votes = list(_type_matches(cells, layout, wanted))
    return 2 * sum(votes) > len(votes) if votes else None


def looks_like_data(cells: list[str], layout: FileLayout, wanted: ColumnRequest) -> bool:
    filled = {at: cell.strip() for at, cell in enumerate(cells) if cell.strip()}
    fits, used = matches_types(cells, layout, wanted), layout.used
    if fits is False or len(filled) < min(2, layout.named_width):
        return False
    if 2 * len(filled) > layout.named_width:
        return True
    return bool(fits) and len(used) > 1 and 2 * len(filled.keys() & used) > len(used)
