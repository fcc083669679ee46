"""Building a SQLite database from hub tables, results and verdicts."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import adbc_driver_sqlite
from adbc_driver_manager import AdbcConnection, AdbcStatement

from snakedoop import sql
from snakedoop.files import replacing
from snakedoop.hub.views import scan
from snakedoop.model.budget import Budget
from snakedoop.model.tables import CHECKS, Column, Stored, Table
from snakedoop.model.verdict import Verdict
from snakedoop.scratch import scratch_folder
from snakedoop.store.schema import create_indexes, create_table, key_of

FORMAT_VERSION = 1
_DOUBLE_DIGITS = 15
# A primary key is written all over. An index is sorted sooner in many small runs.
_KB_TO_LOAD, _KB_TO_SORT = 131_072, 4096


class _Sqlite:
    """Through ADBC, which takes DuckDB's rows in bulk."""

    def __init__(self, connection: AdbcConnection) -> None:
        self._connection = connection

    def execute(self, statement: str) -> None:
        with AdbcStatement(self._connection) as prepared:
            prepared.set_sql_query(statement)
            prepared.execute_update()

    def append(self, table: str, db: sql.Database, query: str) -> None:
        options = {"adbc.ingest.target_table": table, "adbc.ingest.mode": "adbc.ingest.mode.append"}
        with AdbcStatement(self._connection) as prepared:
            prepared.set_options(**options)
            prepared.bind_stream(db.sql(query).__arrow_c_stream__())
            prepared.execute_update()


@contextmanager
def _new_database(target: Path, threads: int) -> Iterator[_Sqlite]:
    with (
        replacing(target) as draft,
        adbc_driver_sqlite.connect(str(draft)) as database,
        AdbcConnection(database) as connection,
    ):
        sqlite = _Sqlite(connection)
        # A draft that fails is thrown away, so it needs no journal.
        helpers = f"threads = {threads if threads > 1 else 0}"  # which sort for an index
        for pragma in ("journal_mode = off", helpers, f"user_version = {FORMAT_VERSION}"):
            sqlite.execute(f"pragma {pragma}")
        connection.set_autocommit(False)
        yield sqlite
        connection.commit()


def write_database(
    contents: list[Stored], by_dataset: bool, verdicts: list[Verdict], budget: Budget, target: Path
) -> None:
    tables = {stored.table.name: stored.table for stored in contents}
    with (
        sql.connect(budget) as db,
        scratch_folder() as scratch,
        _new_database(target, budget.threads) as sqlite,
    ):
        for stored in contents:
            _store(db, sqlite, stored.table, _rows(stored, scratch), tables, by_dataset)
        if verdicts:
            _store(db, sqlite, CHECKS, _check_rows(verdicts), tables, by_dataset)


def _check_rows(verdicts: list[Verdict]) -> str:
    def cell(value: str | int) -> str:
        return sql.text(value) if isinstance(value, str) else f"{value:d}::bigint"

    names = ["dataset", *CHECKS.names]
    rows = (f"({', '.join(cell(getattr(v, name)) for name in names)})" for v in verdicts)
    return f"from (values {', '.join(rows)}) as checks({sql.names(names)})"


def _rows(stored: Stored, scratch: Path) -> str:
    def source(file: Path) -> str:
        if file.suffix == ".parquet":
            return f"from {sql.scan_parquet(file)}"
        return scan(stored.table, file, scratch)

    return " union all ".join(
        f"select {sql.text(dataset)} as dataset, * from ({source(Path(file))})"
        for dataset, file in stored.files.items()
    )


def _store(
    db: sql.Database,
    sqlite: _Sqlite,
    table: Table,
    rows: str,
    tables: dict[str, Table],
    by_dataset: bool,
) -> None:
    prefix = ["dataset"] if by_dataset else []
    types = {column.name: _sqlite_type(db, column, rows) for column in table.columns}
    unique = table.unique or _is_unique(db, key_of(table, prefix), rows)
    sqlite.execute(create_table(table, types, prefix, unique, tables))
    cells = [
        f"{_cell(column, types[column.name])} as {sql.name(column.name)}"
        for column in table.columns
    ]
    sqlite.execute(f"pragma cache_size = -{_KB_TO_LOAD}")
    sqlite.append(table.name, db, f"select {', '.join([*prefix, *cells])} from ({rows})")
    sqlite.execute(f"pragma cache_size = -{_KB_TO_SORT}")
    for statement in create_indexes(table, prefix, unique, tables):
        sqlite.execute(statement)


def _sqlite_type(db: sql.Database, column: Column, rows: str) -> str:
    """A column of decimals that a double would round is stored as text."""
    if column.type != "decimal":
        return {"integer": "INTEGER", "boolean": "INTEGER", "double": "REAL"}.get(
            column.type, "TEXT"
        )
    digits = f"strlen(trim(replace(abs({sql.name(column.name)})::varchar, '.', ''), '0'))"
    longest = sql.one(db, f"select coalesce(max({digits}), 0) from ({rows})")
    return "REAL" if longest <= _DOUBLE_DIGITS else "TEXT"


def _cell(column: Column, sqlite_type: str) -> str:
    name = sql.name(column.name)
    if sqlite_type == "REAL":
        return f"{name}::varchar::double"  # by way of text, which gives the nearest double
    return f"{name}::bigint" if sqlite_type == "INTEGER" else sql.printed(column, name)


def _is_unique(db: sql.Database, key: list[str], rows: str) -> bool:
    if not key:
        return False
    incomplete = f"not {sql.all_filled(key)}"
    clashes = (
        f"select 1 from ({rows}) group by {sql.names(key)} having count(*) > 1 or {incomplete}"
    )
    return not sql.one(db, f"select exists ({clashes})")
