"""Reading JSON Lines. The objects' keys form the header, and a nested key is `outer.inner`."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from snakedoop.hub.convert.cells.text import on_one_line
from snakedoop.hub.formats.columns.wanted import FileLayout, normalize_header, too_wide
from snakedoop.hub.formats.grid import Grid, Records, Unpacked, number_positions, written
from snakedoop.hub.formats.text import TextFile
from snakedoop.model.tables import MAX_COLUMNS

_INVALID_CHARS = re.compile("[\0\ud800-\udfff]")


class _Number(str):
    """A JSON number kept as its original text, so that no digit is lost."""


class _Object(list[tuple[str, Any]]):
    """A JSON object as a list of pairs, which preserves duplicate keys."""


_decode = json.JSONDecoder(
    object_pairs_hook=_Object, parse_float=_Number, parse_int=_Number, parse_constant=str
).decode
# The same key may be spelled differently on another line.
_column = cache(normalize_header)


def is_json_lines(first_lines: Sequence[str]) -> bool:
    """Return whether either of the first two lines is an object: a log's first may be cut off."""
    return any(_pairs(line) is not None for line in first_lines[:2])


def read(file: Unpacked, text: TextFile) -> Grid:
    header: dict[str, str] = {}
    for number, line in _lines(text):
        for key, _ in _pairs(line) or ():
            header.setdefault(_column(key), key)
        if len(header) > MAX_COLUMNS:
            raise too_wide(file.label, number)
    layout = file.wanted.layout(file.label, list(header.values()), len(header))
    used = {column: at for at, column in enumerate(header) if at in layout.used}
    blanks = 0

    def records() -> Iterator[Sequence[object]]:
        nonlocal blanks
        for number, line in _lines(text):
            if line.strip():
                yield [number, *_record(line, layout, used)]
            else:
                blanks += 1

    rows = written(records(), layout.width, file.scratch)
    readings = [Records(rows.query, rows.query, blanks)]
    return Grid(file.label, layout, readings, stores_numbers=True, has_stray_rows=False)


def _lines(text: TextFile) -> Iterator[tuple[int, str]]:
    lines = (line for block in text.blocks() for line in block.decode().split("\n")[:-1])
    return enumerate(lines, 1)


def _pairs(line: str) -> list[tuple[str, Any]] | None:
    try:
        found = _decode(line)
        return list(_flattened(found, "")) if isinstance(found, _Object) else None
    except (ValueError, RecursionError):
        return None


def _flattened(pairs: _Object, outer: str) -> Iterator[tuple[str, Any]]:
    for key, value in pairs:
        if isinstance(value, _Object):
            yield from _flattened(value, f"{outer}{key}.")
        else:
            yield outer + key, value


def _record(line: str, layout: FileLayout, used: dict[str, int]) -> list[str]:
    """Return a line's metadata and cells. The line itself is included in case the row is bad."""
    cells, numbers, seen, pairs = [""] * layout.width, [], set(), _pairs(line)
    flaw = "" if pairs is not None else "the line is not one whole JSON object. Correct it."
    for key, value in pairs or ():
        if (at := used.get(_column(key))) is None:
            flaw = flaw or _nested_object_flaw(key, used)
            continue
        cell = on_one_line(value) if isinstance(value, str) else _as_json(value)
        if at in seen:
            flaw = f"the object has the key {layout.header[at]} twice. Keep one."
        elif _INVALID_CHARS.search(cell):
            flaw = f"{layout.header[at]} holds a NUL or half a character. Take it out."
        else:
            cells[at] = cell
        seen.add(at)
        numbers += [at] if isinstance(value, _Number) else []
    return [flaw, line, number_positions(numbers), *cells]


def _nested_object_flaw(key: str, used: dict[str, int]) -> str:
    outer = key.rpartition(".")[0]
    if outer and _column(outer) in used:
        return f"{_INVALID_CHARS.sub('', outer)} is an object here, and not a value. Correct it."
    return _nested_object_flaw(outer, used) if outer else ""


def _as_json(value: Any, inner: bool = False) -> str:
    if isinstance(value, _Object):
        pairs = (f"{_as_json(key, True)}:{_as_json(part, True)}" for key, part in value)
        return f"{{{','.join(pairs)}}}"
    if isinstance(value, list):
        return f"[{','.join(_as_json(part, True) for part in value)}]"
    if isinstance(value, _Number) or (value is None and not inner):
        return value or ""
    return json.dumps(value, ensure_ascii=False)
