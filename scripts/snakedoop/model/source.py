"""How a table's files are to be read."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

# A header, or a position counted from 1.
Pick = str | Annotated[int, Meta(ge=1)]
MarkSetting = Literal[".", ","]
AS_WRITTEN = "as_written"


class Source(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A table's files, and how to read them."""

    path: str | list[str]
    columns: dict[str, Pick | Annotated[list[Pick], Meta(min_length=1)] | None] = {}
    values: dict[str, dict[str, str | None]] = {}
    only: dict[str, str | Annotated[list[str | None], Meta(min_length=1)]] = {}
    header: bool | Annotated[int, Meta(ge=1, le=100_000)] | None = None  # a number is its line
    date_format: str | None = None
    timezone: str | None = None
    decimal_mark: MarkSetting | dict[str, MarkSetting] | None = None  # of the table, or by column
    encoding: str | None = None
    delimiter: str | None = None
    quote: str | None = None
    sheet: Pick | None = None

    @property
    def paths(self) -> list[str]:
        return [self.path] if isinstance(self.path, str) else self.path

    def mark_of(self, column: str) -> MarkSetting | None:
        marks = self.decimal_mark
        return marks.get(column) if isinstance(marks, dict) else marks

    @property
    def has_header(self) -> bool:
        return self.header is not False

    @property
    def header_line(self) -> int | None:
        return None if isinstance(self.header, bool) else self.header

    @property
    def zone(self) -> str | None:
        """The time zone that timestamps with an offset are converted to, if any."""
        return None if self.timezone == AS_WRITTEN else self.timezone


class SourceFile(Struct, frozen=True):
    path: Path
    name: str  # its path below the folder given, else its file name
    uri: str | None = None  # where it was fetched from

    @property
    def label(self) -> str:
        """The file's name in messages."""
        return self.uri or str(self.path)
