"""What the modules that convert a cell share: their result, and a file's conventions."""

from dataclasses import dataclass, field
from typing import Literal

from snakedoop import sql

DateOrder = Literal["day", "month", "year"]  # which comes first
DecimalMark = Literal[".", ",", "both"]


@dataclass(frozen=True)
class Conventions:
    """What one cell cannot tell, and the file as a whole may."""

    date_order: DateOrder | None = None
    decimal_mark: DecimalMark | None = None
    time_examples: tuple[str, ...] = ()


@dataclass(frozen=True)
class Conversion:
    """SQL from a tidy cell to its canonical text, which is null if the cell cannot be read."""

    value: str
    complaint: str = "null"  # why it cannot, and the fix
    helpers: list[dict[str, str]] = field(default_factory=list)  # columns to compute first, in turn
    offset: str = "null::integer"  # of a time from UTC, in minutes
    short_year: str = "false"  # whether a date is read as ending in a year of two digits


def matches(cell: str, pattern: str) -> str:
    return f"regexp_full_match({cell}, {sql.text(pattern)})"
