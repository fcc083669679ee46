"""Every built-in table, declared once. Ingest, SQL views, databases and reports follow this."""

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
    words: tuple[str, ...] = ()  # the values that it takes
    other_words: bool = False  # any other word is kept as written
    bounds: tuple[int, int] | None = None
    places: int | None = None  # a decimal that is rounded and printed to this many places
    refers_to: str | None = None  # a table whose key this is


class Reading(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """How the files of a job's output are read."""

    files: str | None = None  # a glob for those that are compared
    separator: Annotated[str, Meta(min_length=1)] = "\t"
    pattern: str | None = None  # with a named group for each column
    header: bool = False  # each file's first line is one
    quote: Annotated[str, Meta(min_length=1, max_length=1)] | None = None
    empty: str | None = None  # what stands for an empty cell
    json: bool = False  # what lies between tabs is JSON, and a list is several cells


class Table(Struct, frozen=True, omit_defaults=True):
    name: str
    columns: tuple[Column, ...]
    key: tuple[str, ...] = ()
    unique: bool = False  # others refer to it, so a key has one row
    form: Literal["rows", "documents", "lines", "files", "result"] = "rows"
    local_clock: bool = False  # its times mean nothing in UTC
    exact_times: bool = False  # they may be subtracted, so microseconds and offsets matter
    one_of: tuple[str, ...] = ()  # a row with none of these is not a record
    read: Reading = Reading()  # of an output, and of a result

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def in_folder(self) -> bool:
        """Whether a program that reads files gets it as a folder, and not as the hub's CSV."""
        return self.form in ("files", "result")

    @property
    def needs_a_cell(self) -> bool:
        """Whether a row with none is no row of this table."""
        return bool(self.one_of) or any(column.required for column in self.columns)

    @property
    def time_of_key(self) -> str | None:
        return next(
            (c.name for c in self.columns if c.type == "timestamp" and c.name in self.key), None
        )

    @property
    def cell_types(self) -> dict[str, str] | None:
        """None for plain text."""
        if self.form == "files":
            return {"file": "text", "number": "integer", "line": "line"}
        return None if self.form == "lines" else {c.name: c.type for c in self.columns}


class Stored(Struct, frozen=True):
    """A table of a database, and the file of each dataset that has it."""

    table: Table
    files: dict[str, str]


def _reference_table(name: str) -> Table:
    details = (Column(detail, dispensable=True) for detail in ("name", "country", "city"))
    return Table(name, (Column("iata_code", required=True), *details), ("iata_code",), unique=True)


_DECLARED = (
    _reference_table("airlines"),
    _reference_table("airports"),
    Table(
        "routes",
        (
            Column("route_id", required=True),
            Column("airline", dispensable=True, refers_to="airlines"),
            Column("origin", dispensable=True, refers_to="airports"),
            Column("destination", dispensable=True, refers_to="airports"),
            Column("distance_km", "integer", dispensable=True),
        ),
        key=("route_id",),
        unique=True,
    ),
    Table(
        "employees",
        (
            Column("emp_id", required=True),
            Column("department", dispensable=True),
            Column("base", dispensable=True, refers_to="airports"),
            Column("hired", "integer", dispensable=True),
        ),
        key=("emp_id",),
        unique=True,
    ),
    Table(
        "schedules",
        (
            Column("schedule_id", required=True),
            Column("route_id", dispensable=True, refers_to="routes"),
            Column("emp_id", dispensable=True, refers_to="employees"),
            Column("weekday", "integer", dispensable=True, bounds=(1, 7)),
            Column("departure_hour", "integer", dispensable=True, bounds=(0, 23)),
        ),
        key=("schedule_id",),
        unique=True,
    ),
    Table(
        "flights",
        (
            Column("flight_id", required=True),
            Column("airline", refers_to="airlines"),
            Column("origin", refers_to="airports"),
            Column("destination", refers_to="airports"),
            Column("departure_time", "timestamp"),
            Column("arrival_time", "timestamp"),
            Column("status", words=("Scheduled", "Delayed", "Cancelled"), other_words=True),
        ),
        key=("flight_id",),
        unique=True,
    ),
    Table(
        "cache",
        (
            Column("cache_id", dispensable=True),
            Column("flight_id", refers_to="flights"),
            Column("query_time", "timestamp", dispensable=True),
            Column("cache_status", words=("Hit", "Miss", "Expired", "Other")),
        ),
        key=("cache_id",),
    ),
    Table(
        "attendance",
        (
            Column("emp_id", dispensable=True, refers_to="employees"),
            Column("check_in", "timestamp"),
            Column("check_out", "timestamp", dispensable=True),
            Column("status", words=("Present", "Absent", "Half-Day", "Other")),
            Column("department"),
        ),
        key=("emp_id", "check_in"),
        local_clock=True,
        one_of=("check_in", "status", "department"),
    ),
    Table(
        "sales",
        (Column("timestamp", "timestamp", required=True), Column("department"), Column("product")),
    ),
    Table(
        "temperatures",
        (
            Column("year", "integer", required=True),
            Column("month", "integer", required=True, bounds=(1, 12)),
            Column("temperature", "decimal"),
            Column("quality", "decimal"),
        ),
    ),
    Table(
        "authors",
        (Column("author_id", required=True), Column("name")),
        key=("author_id",),
        unique=True,
    ),
    Table(
        "books",
        (Column("author_id", refers_to="authors"), Column("year", "integer"), Column("title")),
    ),
    Table("documents", (Column("document"), Column("line")), form="documents"),
)

TABLES = {table.name: table for table in _DECLARED}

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
