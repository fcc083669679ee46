"""The data quality report, and the step that gathers it from the tables' profiles."""

from pathlib import Path

from msgspec import Struct

from snakedoop.files import read_json, write_json

QUALITY_FORMAT = 1


class ValueCount(Struct):
    value: str
    count: int


class ColumnProfile(Struct):
    name: str
    type: str
    empty: int
    changed: int  # cells that the hub writes differently from their source
    value_types: dict[str, int]  # what the values look like: integer, decimal, timestamp, text
    distinct: int
    min: str | None
    max: str | None
    commonest: list[ValueCount]


class Orphans(Struct):
    column: str
    refers_to: str
    rows: int
    supplied: bool  # whether the dataset has the table referred to


class RowCounts(Struct):
    read: int
    kept: int
    rejected: int
    blank: int
    repeated: int


class TableProfile(Struct):
    dataset: str
    table: str
    rows: RowCounts
    changed_cells: int
    cells_with_breaks: int
    duplicate_keys: int  # rows whose whole key an earlier row has
    orphans: list[Orphans]
    notes: list[str]
    columns: list[ColumnProfile]


class Quality(Struct):
    format: int
    tables: list[TableProfile]


def run(profiles: list[Path], target: Path) -> None:
    write_json(
        target, Quality(QUALITY_FORMAT, [read_json(file, TableProfile) for file in profiles])
    )
