"""What a format is given, and what it gives: a file's rows as a relation that DuckDB can query."""

import csv
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from snakedoop import sql
from snakedoop.hub.formats.columns.wanted import Places, Wanted
from snakedoop.model.receipt import Account

# What is not a cell, in a record that is written out. Each is empty in a sound row of text.
#   flaw        why the row is bad, whatever its cells
#   flawed_row  such a row as one line of CSV
#   numbers     the positions of cells that the file stores as numbers, as in ",0,3,"
_MARKS = ("flaw", "flawed_row", "numbers")
NO_MARKS = ", ".join(f"null::varchar as {mark}" for mark in _MARKS)


@dataclass(frozen=True)
class Unpacked:
    path: Path
    label: str  # what messages call it
    wanted: Wanted
    db: sql.Database
    scratch: Path


@dataclass(frozen=True)
class Records:
    """SQL for rows with the cells c0, c1, ... and the marks. A line break in a cell is a tab."""

    query: str
    numbered_query: str  # the same, and `line`
    blanks: int = 0  # rows that are not in the relation
    promised_rows: int | None = None  # a quick reader that finds other rows is not believed
    plain_csv: tuple[Path, int] | None = None  # the rows under our header, and their bytes
    short_rows: int = 0  # those that lack only unused cells, and are filled up
    file: Path | None = None  # the rows as text, whose last lines are searched for a total


@dataclass(frozen=True)
class Grid:
    label: str
    places: Places
    readings: Iterable[Records]  # the quickest first, and last one that is sure
    account: Account = field(default_factory=Account)
    stores_numbers: bool = False  # which have a point, whatever its text has
    has_stray_rows: bool = True  # as people leave them: blank ones, headers and totals
    delimiter: str = ","


def cell_names(width: int) -> list[str]:
    return [f"c{n}" for n in range(width)]


def number_positions(positions: Iterable[int]) -> str:
    return f",{','.join(map(str, positions))},"


def written(records: Iterable[Sequence[object]], width: int, scratch: Path) -> Records:
    """Hand over records that Python has read: each has its line, its marks and its cells."""
    target = scratch / "records.csv"
    columns = {"line": "bigint"} | dict.fromkeys((*_MARKS, *cell_names(width)), "varchar")
    with target.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows(records)
    query = f"from {sql.scan_csv(target, columns)}"
    return Records(query, query, file=target)
