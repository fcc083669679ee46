"""Types shared by the cell converters: their result, and a file's conventions."""

from dataclasses import dataclass, field
from typing import Literal

from snakedoop import sql

DateOrder = Literal["day", "month", "year"]  # which comes first
DecimalMark = Literal[".", ",", "both"]


@dataclass(frozen=True)
class Conventions:
    """Formatting conventions that are inferred from a file, as a single cell cannot show them."""

    date_order: DateOrder | None = None
    decimal_mark: DecimalMark | None = None
    time_examples: tuple[str, ...] = ()


@dataclass(frozen=True)
class Conversion:
    """SQL that converts a cleaned cell to canonical text, or to null if the cell is invalid."""

    value: str
    error_text: str = "null"  # why the cell is invalid, and how to fix it
    helpers: list[dict[str, str]] = field(default_factory=list)  # computed first, layer by layer
    offset: str = "null::integer"  # a time's UTC offset in minutes
    short_year: str = "false"  # whether a date was parsed as ending in a two-digit year


def matches(cell: str, pattern: str) -> str:
    return f"regexp_full_match({cell}, {sql.text(pattern)})"
