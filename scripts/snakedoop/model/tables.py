"""A table's columns and key, and the groups that the built-in tables form."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Type = Literal["text", "integer", "decimal", "double", "boolean", "date", "timestamp"]
NUMBERS = ("integer", "decimal", "double")
DECIMAL_PLACES = 9
MAX_COLUMNS = 2000


class Column(Struct, frozen=True, omit_defaults=True):
    name: str
    type: Type = "text"
    required: bool = False  # in every row
    dispensable: bool = False  # no built-in job reads it, so a source may lack it
    words: tuple[str, ...] = ()  # the allowed values
    other_words: bool = False  # values outside `words` are kept as written
    bounds: tuple[int, int] | None = None
    places: int | None = None  # a decimal that is rounded and printed to this many places
    refers_to: str | None = None  # the table that this foreign key refers to


class OutputFormat(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """How the files of a job's output are read."""

    files: str | None = None  # a glob for the files to compare
    separator: Annotated[str, Meta(min_length=1)] = "\t"
    pattern: str | None = None  # with a named group for each column
    header: bool = False  # each file starts with a header line
    quote: Annotated[str, Meta(min_length=1, max_length=1)] | None = None
    empty: str | None = None  # the text that stands for an empty cell
    json: bool = False  # each tab-separated field is JSON, and a list is several cells


class Table(Struct, frozen=True, omit_defaults=True):
    name: str
    columns: tuple[Column, ...]
    key: tuple[str, ...] = ()
    unique: bool = False  # the key is unique, since other tables refer to it
    local_clock: bool = False  # its times are local, and must not be converted to UTC
    exact_times: bool = False  # its times may be subtracted, so microseconds and offsets matter
    one_of: tuple[str, ...] = ()  # a valid row fills at least one of these columns
    read: OutputFormat = OutputFormat()  # for a job's output, and for a `result` input

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def needs_a_cell(self) -> bool:
        """Whether a row must have at least one non-empty cell."""
        return bool(self.one_of) or any(column.required for column in self.columns)

    @property
    def time_of_key(self) -> str | None:
        return next(
            (c.name for c in self.columns if c.type == "timestamp" and c.name in self.key), None
        )


class DatabaseTable(Struct, frozen=True):
    """A database table, and its file in each dataset that has it."""

    table: Table
    files: dict[str, str]


# The tables of `full` that are generated in one step, under the name of one of them.
FAMILIES = {
    "flights": ("airlines", "airports", "routes", "flights", "cache"),
    "attendance": ("employees", "schedules", "attendance"),
    "books": ("authors", "books"),
    **{name: (name,) for name in ("sales", "temperatures", "documents")},
}

# The master dataset merges these, and with them the tables that they refer to.
MASTER_TABLES = ("flights", "cache", "attendance", "routes")
REFERENCE_TABLES = ("airlines", "airports", "employees", "schedules")

# The final database's record of the checks.
CHECKS = Table(
    "checks",
    (
        Column("job"),
        Column("engine"),
        Column("passed", "integer"),
        *(
            Column(f"{n}_rows", "integer")
            for n in ("expected", "actual", "matching", "mismatching")
        ),
    ),
    key=("job",),
)
