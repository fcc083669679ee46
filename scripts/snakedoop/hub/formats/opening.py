"""Choosing the module that reads a table's file."""

import re
from pathlib import Path

from snakedoop import sql
from snakedoop.hub.formats import delimited, json_lines, parquet
from snakedoop.hub.formats.columns.wanted import ColumnRequest
from snakedoop.hub.formats.compression import unpacked
from snakedoop.hub.formats.grid import Grid, Unpacked
from snakedoop.hub.formats.signatures import is_parquet, is_zip, not_read
from snakedoop.hub.formats.text import encoding_notes, text_file
from snakedoop.model.source import SourceFile


def open_grid(db: sql.Database, found: SourceFile, wanted: ColumnRequest, scratch: Path) -> Grid:
    plain, start = unpacked(found.path, found.label, scratch)
    file, source = Unpacked(plain, found.label, wanted, db, scratch), wanted.source
    if is_parquet(start):
        return parquet.read(file)
    if is_zip(start):
        from snakedoop.hub.formats import workbook  # slow to import

        return workbook.read(file)
    text = text_file(plain, file.label, source.encoding)
    lines = [] if source.delimiter else [line for line in text.first_lines(20) if line.strip()]
    _refuse_documents(file.label, lines)
    read = json_lines.read if json_lines.is_json_lines(lines) else delimited.read
    grid = read(file, text)
    grid.account.notes += encoding_notes(text, source.encoding)
    return grid


def _refuse_documents(label: str, lines: list[str]) -> None:
    start = "".join(line[:200] for line in lines)
    if re.match(r'\s*(\[\s*\{\s*"|\{\s*\n\s*")', start):
        advice = (
            "Write it as JSON Lines, an object a line. For a list of objects:"
            "\n  jq -c '.[]' FILE > table.jsonl"
        )
        raise not_read(label, "one JSON document", advice)
    if re.match(r"(?i)\s*<(\?xml|!doctype|html|table|meta)\b", start):
        advice = "Open it in a spreadsheet, and save it as xlsx or CSV."
        raise not_read(label, "HTML or XML, whatever its name says", advice)
