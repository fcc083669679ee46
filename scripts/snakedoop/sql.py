"""DuckDB, kept within a step's budget, and the SQL that reads and writes canonical CSV."""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import duckdb

from snakedoop.errors import UserError, timed_out
from snakedoop.model.budget import Budget
from snakedoop.model.tables import DECIMAL_PLACES, MAX_COLUMNS, Column
from snakedoop.model.task import Values
from snakedoop.scratch import scratch_folder

Database: TypeAlias = duckdb.DuckDBPyConnection


class QueryResult(Protocol):
    def fetchall(self) -> list[Any]: ...


class Queries(Protocol):
    """DuckDB, or Spark behind a translation. So SQL for it has to be plain."""

    def execute(self, query: str, /) -> QueryResult: ...


MAX_LINE_BYTES = 16 << 20
DECIMAL = f"decimal(27, {DECIMAL_PLACES})"
TIME_FORMAT = "'%Y-%m-%dT%H:%M:%S'"
# What Python and DuckDB's own buffers take beside the memory that DuckDB accounts for.
_OVERHEAD_MB = 300


@contextmanager
def connect(budget: Budget) -> Iterator[Database]:
    with scratch_folder() as spill:
        config: dict[str, Any] = {
            "threads": budget.threads,
            "memory_limit": f"{max(budget.memory_mb - _OVERHEAD_MB, 200)}MiB",
            "temp_directory": str(spill),
            "autoinstall_known_extensions": False,
        }
        with duckdb.connect(config=config) as db:
            db.execute("set TimeZone = 'UTC'; set enable_progress_bar = false")
            # A sum over the columns of the widest table is nested as deep as that is wide.
            db.execute(f"set max_expression_depth = {2 * MAX_COLUMNS}")
            yield db


def confine(db: Database, files: Iterable[Path], *folders: Path) -> None:
    """From now on SQL reaches no other file, so nothing that it reads can change unnoticed."""
    spill = one(db, "select current_setting('temp_directory')")
    db.execute(f"""
        set allowed_paths = {literal([*map(str, files)])};
        set allowed_directories = {literal([spill, *map(str, folders)])};
        set enable_external_access = false""")


def set_variables(db: Database, settings: Values) -> None:
    """A job's settings as its SQL reads them: `getvariable('name')`."""
    for variable, value in settings.items():
        db.execute(f"set variable {name(variable)} = {literal(value)}")


def literal(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]" if value else "[]::varchar[]"
    return text(value) if isinstance(value, str) else str(value)


@contextmanager
def users_sql(db: Database, budget: Budget, what: str) -> Iterator[None]:
    """Holds it to the time limit, and tells its errors as the user's."""
    done, expired = threading.Event(), threading.Event()

    def watch() -> None:
        while not done.wait(0.05 if expired.is_set() else budget.seconds):
            expired.set()
            db.interrupt()  # again and again, since one between two statements is lost

    watcher = threading.Thread(target=watch, daemon=True)
    if budget.minutes:
        watcher.start()
    try:
        yield
    except (duckdb.Error, UserError) as error:
        if budget.minutes and expired.is_set():
            raise timed_out(what, budget.minutes) from None
        if isinstance(error, UserError):
            raise
        raise UserError(f"{what}: {error_cause(error)}") from None
    finally:
        done.set()
        if budget.minutes:
            watcher.join()


def error_cause(error: duckdb.Error) -> str:
    """Its cause, in one line."""
    cause = " ".join(str(error).partition("\nLINE ")[0].split())[:600]
    if not isinstance(error, duckdb.PermissionException):
        return cause
    return (
        f"{cause.partition(' - ')[0]}. A job's SQL opens no file. List a CSV under `resources` in"
        " job.yaml, and it is a table of that name."
    )


def one(db: Queries, query: str) -> Any:
    """The single value that a query gives."""
    return db.execute(query).fetchall()[0][0]


def stream(db: Database, query: str) -> Iterator[tuple[Any, ...]]:
    result = db.execute(query)
    while batch := result.fetchmany(10_000):
        yield from batch


def text(value: object) -> str:
    return "'" + str(value).replace("'", "''") + "'"


def name(identifier: str) -> str:
    return '"' + identifier.replace('"', '""') + '"'


def names(identifiers: Iterable[str]) -> str:
    return ", ".join(map(name, identifiers))


def all_filled(columns: Iterable[str]) -> str:
    return "(" + " and ".join(f"{name(column)} is not null" for column in columns) + ")"


def sql_type(column: Column) -> str:
    if column.type == "decimal":
        return DECIMAL if column.places is None else f"decimal(38, {column.places})"
    return {"text": "varchar", "integer": "bigint"}.get(column.type, column.type)


def printed(column: Column, value: str) -> str:
    """The canonical text of a typed value."""
    if column.type == "timestamp":
        return time_text(value)
    if column.type == "decimal" and column.places is None:
        return f"rtrim(rtrim(({value})::varchar, '0'), '.')"
    return f"({value})::varchar"


def time_text(value: str) -> str:
    """With microseconds only where there are some."""
    whole = f"epoch_us({value}) % 1000000 = 0"
    with_fraction = f"strftime({value}, {TIME_FORMAT[:-1]}.%f')"
    return f"case when {whole} then strftime({value}, {TIME_FORMAT}) else {with_fraction} end"


def scan_csv(path: Path, types: Mapping[str, str], delimiter: str = ",", quote: str = '"') -> str:
    """A file with one header line. DuckDB is told everything."""
    columns = ", ".join(f"{text(column)}: {text(kind)}" for column, kind in types.items())
    return (
        f"read_csv({text(path)}, auto_detect = false, header = true,"
        f" delim = {text(delimiter)}, quote = {text(quote)},"
        f" escape = {text(quote)}, new_line = '\\n', columns = {{{columns}}},"
        f" hive_partitioning = false, {buffers(path)})"
    )


def buffers(path: Path) -> str:
    """Options for read_csv. Its buffers are 16 lines long unless told, which fills memory."""
    limit = max(_longest_line(path) + 1024, 2 << 20)
    return f"max_line_size = {limit}, buffer_size = {max(2 * limit, 8 << 20)}"


def _longest_line(path: Path) -> int:
    """An upper bound on the length of a file's lines, found by looking at little of it."""
    step, longest, run = 1 << 20, 0, 0
    with path.open("rb") as file:
        for offset in range(0, path.stat().st_size, step):
            file.seek(offset)
            run = 0 if file.readline(step).endswith(b"\n") else run + 1
            longest = max(longest, run)
    return (longest + 2) * step


def scan_text(path: Path, columns: Iterable[str]) -> str:
    return scan_csv(path, dict.fromkeys(columns, "varchar"))


def scan_typed(path: Path, columns: Iterable[Column]) -> str:
    types = {column.name: sql_type(column) for column in columns}
    return scan_csv(path, types)


def scan_parquet(path: Path) -> str:
    return f"read_parquet({text(path)}, hive_partitioning = false)"


def csv_cell(value: str) -> str:
    """DuckDB's own writer quotes more than RFC 4180 needs, such as every `#`."""
    return (
        f"case when contains({value}, ',') or contains({value}, '\"')"
        f" then '\"' || replace({value}, '\"', '\"\"') || '\"' else {value} end"
    )


def csv_line(cells: Sequence[str]) -> str:
    """One record, from expressions that are quoted already and hold no line break."""
    if len(cells) == 1:
        return f"coalesce({cells[0]}, '\"\"')"
    separated = ", ',', ".join(cells)
    return f"concat({separated})"


def copy_lines(db: Database, header: Sequence[str], query: str, target: Path) -> None:
    """Write the header and then the query's one column, as they are."""
    db.execute(
        f"copy (from ({query}) as lines({name(','.join(header))})) to {text(target)}"
        " (format csv, header true, quote '', escape '', delimiter '\t', compression none,"
        " use_tmp_file false)"
    )


def copy_csv(db: Database, columns: Sequence[str], query: str, target: Path) -> None:
    """Write the named text columns of a query as canonical CSV, in the query's order."""
    line = csv_line([csv_cell(name(column)) for column in columns])
    copy_lines(db, columns, f"select {line} from ({query})", target)
