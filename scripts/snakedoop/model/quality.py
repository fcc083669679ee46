"""The data quality report, and the profiles of tables that it gathers."""

from msgspec import Struct

from snakedoop.model.inputs import InputTable

QUALITY_FORMAT = 1


class ForeignKey(Struct, frozen=True):
    """A column that holds the keys of another table."""

    column: str
    parent: InputTable
    file: str | None  # none if only other datasets have that table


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
    filtered: int = 0
    title_rows: int = 0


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
    times_out_of_order: int = 0  # rows in which the second of two times on one date is the earlier


class Quality(Struct):
    format: int
    tables: list[TableProfile]
