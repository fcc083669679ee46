"""Reading many small files as one, because planning a file's queries takes a tenth of a second.

Files are concatenated only if that is sure to give the same result as reading them one by one.
Anything unusual, and so every error message, is left to the per-file path.
"""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from snakedoop import sql
from snakedoop.errors import UserError
from snakedoop.hub.convert.ambiguities import refuse_ambiguities
from snakedoop.hub.convert.conventions import find_conventions
from snakedoop.hub.convert.counted_file import CountedFile, count_file, count_rows
from snakedoop.hub.convert.footers import may_have_a_footer
from snakedoop.hub.formats.columns.wanted import ColumnRequest, partition_values
from snakedoop.hub.formats.opening import open_grid
from snakedoop.hub.formats.text import text_file
from snakedoop.model.source import Source, SourceFile
from snakedoop.model.tables import Table

MIN_FILES = 4
_MAX_FILE_BYTES = 4 << 20


def count_joined(
    db: sql.Database, files: Sequence[SourceFile], source: Source, table: Table, scratch: Path
) -> tuple[CountedFile, list[int]] | None:
    """Return the joined, counted file and each file's row count, or None if joining is unsafe.

    A table with unique keys is never joined, because its messages cite each file's line numbers.
    """
    if len(files) < MIN_FILES or table.unique or not source.has_header:
        return None
    if any(
        file.path.stat().st_size > _MAX_FILE_BYTES or partition_values(file.path) for file in files
    ):
        return None
    try:
        if not (rows := _join(files, source, joined := scratch / "joined.csv")):
            return None
        as_utf8 = replace(source, encoding="utf-8")
        counted = count_file(db, SourceFile(joined, joined.name), as_utf8, table, scratch)
        grid, wanted = counted.queries.grid, ColumnRequest(table, source, {})
        if not _is_ordinary(db, counted, sum(rows)):
            return None
        refuse_ambiguities([counted.evidence(db)], source, table)
        for own in (open_grid(db, file, wanted, scratch) for file in files):
            if (own.layout, own.account) != (grid.layout, grid.account):
                return None
    except UserError:
        return None
    return counted, rows


def _join(files: Sequence[SourceFile], source: Source, target: Path) -> list[int] | None:
    """Concatenate the files and return their line counts, or None on a footer or other header."""
    first, lines = None, list[int]()
    with target.open("wb") as joined:
        for file in files:
            text = b"".join(text_file(file.path, file.label, source.encoding).blocks())
            header, end, body = text.partition(b"\n")
            if first not in (None, header) or may_have_a_footer(body):
                return None
            joined.write(body if lines else header + end + body)
            first = header
            lines.append(body.count(b"\n"))
    return lines


def _is_ordinary(db: sql.Database, counted: CountedFile, lines: int) -> bool:
    """Return whether every line is a good row, and no row's parsing depends on another row."""
    totals, records, source = counted.totals, counted.records, counted.queries.source
    if not (lines == records.expected_rows == totals["kept"]) or totals["unread_dates"]:
        return False
    inferred = find_conventions(db, counted.queries, records, whole=True)
    if not source.date_format and (inferred.date_order or totals["short_years"]):
        return False
    if inferred.decimal_mark != ".":
        return inferred.decimal_mark is None
    unmarked = dataclasses.replace(counted.conventions, decimal_mark=None)
    return bool(count_rows(db, counted.queries, records, unmarked).totals["kept"] == lines)
