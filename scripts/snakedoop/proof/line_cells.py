"""Splitting a line of output into cells, as the job's `read` setting says."""

import csv
import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from snakedoop.hub.formats.columns.wanted import normalize_header
from snakedoop.model.tables import Table

Splitter = Callable[[str], list[str] | None]  # None for a line that does not fit the pattern

_decode = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str).decode


def splitter(table: Table, from_folders: dict[str, str]) -> Splitter:
    """Return a line splitter. It fills in the columns that only partition folders supply."""
    read, names = table.read, table.names
    supplied = {
        at: from_folders[normalize_header(n)]
        for at, n in enumerate(names)
        if normalize_header(n) in from_folders
    }

    def cells_of(line: str) -> list[str] | None:
        cells = _split(line, table)
        if line.endswith("\t") and (cells is None or table.read.separator != "\t"):
            cells = _split(line[:-1], table)  # Streaming ends a line with a tab if it has none
        if cells is None:
            return None
        if supplied and len(cells) == len(names) - len(supplied):
            for at, cell in supplied.items():
                cells.insert(at, cell)
        return ["" if cell == read.empty else cell for cell in cells]

    return cells_of


def _split(line: str, table: Table) -> list[str] | None:
    read = table.read
    if read.pattern:
        found = re.fullmatch(read.pattern, line)
        return found and [found[name] or "" for name in table.names]
    if read.json:
        cells = [cell for part in line.split("\t") for cell in _flattened(_parse_json(part))]
        keyless = line.startswith("null\t") and len(cells) > len(table.names)
        return cells[keyless:]
    if read.quote:
        return next(csv.reader([line], delimiter=read.separator, quotechar=read.quote)) or [""]
    return line.split(read.separator)


def _parse_json(text: str) -> Any:
    """Parse JSON, or return the text unchanged if the program wrote it raw."""
    try:
        return _decode(text)
    except ValueError:
        return text


def _flattened(value: Any) -> Iterator[str]:
    if isinstance(value, list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _flattened(part)
    else:
        yield "" if value is None else str(value).lower() if isinstance(value, bool) else value
