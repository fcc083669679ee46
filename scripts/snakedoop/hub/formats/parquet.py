"""Reading Parquet. A row's number, counted from 1, serves as its line number."""

import duckdb

from snakedoop import sql
from snakedoop.errors import UserError
from snakedoop.hub.formats.grid import Grid, Records, Unpacked, number_positions

_NUMBERS = ("float", "double", "decimal")
_NESTED = ("struct", "list", "array", "map")


def read(file: Unpacked) -> Grid:
    link = file.scratch / "source.parquet"  # DuckDB reads brackets in a path as a glob
    link.symlink_to(file.path.resolve())
    scan = sql.scan_parquet(link, "binary_as_string = true")
    try:
        relation = file.db.sql(f"from {scan}")
        kinds = [kind.id for kind in relation.types]
        layout = file.wanted.layout(file.label, relation.columns, len(kinds))
        # Load it now, so that a damaged page is reported here and no later query decodes it again.
        cells = [_text(at, kind) if at in layout.used else "null" for at, kind in enumerate(kinds)]
        named = ", ".join(f"({cell})::varchar as c{at}" for at, cell in enumerate(cells))
        file.db.execute(f"create or replace temp table parquet as select {named} from {scan}")
    except duckdb.Error as error:
        cause = sql.error_cause(error).replace(str(link), file.label)
        raise UserError(f"{file.label} cannot be read as Parquet: {cause}") from None
    numbers = number_positions(at for at, kind in enumerate(kinds) if kind in _NUMBERS)
    with_nul = " or ".join(f"contains(c{at}, chr(0))" for at in layout.used) or "false"
    marks = (
        f"case when {with_nul} then 'a cell holds a NUL character. Take it out.' end as flaw,"
        f" null::varchar as flawed_row, '{numbers}' as numbers"
    )
    query = f"select rowid + 1 as line, *, {marks} from parquet"
    return Grid(
        file.label, layout, [Records(query, query)], stores_numbers=True, has_stray_rows=False
    )


def _text(position: int, kind: str) -> str:
    cell = f"#{position + 1}"
    if kind in _NESTED:
        return f"to_json({cell})"
    return rf"regexp_replace({cell}, '\r\n?|\n', chr(9), 'g')" if kind == "varchar" else cell
