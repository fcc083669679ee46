"""The built-in tables. Ingest, SQL views, databases and reports all follow these declarations."""

from snakedoop.inputs.documents import DocumentsInput
from snakedoop.inputs.rows import RowsInput
from snakedoop.model.inputs import InputTable
from snakedoop.model.tables import Column


def _reference_table(name: str) -> RowsInput:
    details = (Column(detail, dispensable=True) for detail in ("name", "country", "city"))
    return RowsInput(
        name, (Column("iata_code", required=True), *details), ("iata_code",), unique=True
    )


_DECLARED: tuple[InputTable, ...] = (
    _reference_table("airlines"),
    _reference_table("airports"),
    RowsInput(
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
    RowsInput(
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
    RowsInput(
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
    RowsInput(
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
    RowsInput(
        "cache",
        (
            Column("cache_id", dispensable=True),
            Column("flight_id", refers_to="flights"),
            Column("query_time", "timestamp", dispensable=True),
            Column("cache_status", words=("Hit", "Miss", "Expired", "Other")),
        ),
        key=("cache_id",),
    ),
    RowsInput(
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
    RowsInput(
        "sales",
        (Column("timestamp", "timestamp", required=True), Column("department"), Column("product")),
    ),
    RowsInput(
        "temperatures",
        (
            Column("year", "integer", required=True),
            Column("month", "integer", required=True, bounds=(1, 12)),
            Column("temperature", "decimal"),
            Column("quality", "decimal"),
        ),
    ),
    RowsInput(
        "authors",
        (Column("author_id", required=True), Column("name")),
        key=("author_id",),
        unique=True,
    ),
    RowsInput(
        "books",
        (Column("author_id", refers_to="authors"), Column("year", "integer"), Column("title")),
    ),
    DocumentsInput("documents", (Column("document"), Column("line"))),
)


TABLES = {table.name: table for table in _DECLARED}
