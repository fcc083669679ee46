"""SQL that converts actual and expected cells to canonical text, so that they compare by type."""

from snakedoop import sql
from snakedoop.model.tables import DECIMAL_PLACES, Column

NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
NO_NUMBER = "(?i)nan|[-+]?inf(inity)?"
DATE = r"\d{4}-\d\d-\d\d([T ]00:00(:00(\.0+)?)?)?"
TIME = r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d{1,6}0*)?)?)?"
# Finer than any column, and coarser than the noise in a double that should be a half.
FINE = f"decimal(38, {DECIMAL_PLACES + 3})"


def canonical(column: Column, cell: str) -> str:
    """Return SQL for the cell's canonical text, which is null if the cell has the wrong type."""
    if column.type == "text":
        return cell
    if column.type == "boolean":
        return f"""case when lower({cell}) in ('true', '1') then 'true'
            when lower({cell}) in ('false', '0') then 'false' end"""
    if column.type == "date":
        fits = f"regexp_full_match({cell}, '{DATE}')"
        return f"case when {fits} then try_cast({cell} as date)::varchar end"
    if column.type == "double":
        fits = f"regexp_full_match({cell}, '{NUMBER}|({NO_NUMBER})')"
        return f"case when {fits} then (try_cast({cell} as double) + 0)::varchar end"
    if column.type == "timestamp":
        time = f"if(regexp_full_match({cell}, '{TIME}'), try_cast({cell} as timestamp), null)"
        return sql.printed(column, time)
    number = f"if(regexp_full_match({cell}, '{NUMBER}'), try_cast({cell} as {FINE}), null)"
    if column.type == "decimal":
        return sql.printed(column, f"try_cast({number} as {sql.sql_type(column)})")
    return f"""case
        when regexp_full_match({cell}, '0|-?[1-9]\\d{{0,17}}') then {cell}
        when {number} = trunc({number}) then try_cast({number} as bigint)::varchar end"""


def typed(columns: tuple[Column, ...]) -> str:
    """Return a select list that casts each canonical text column to its declared type."""
    return ", ".join(
        f"try_cast({sql.name(c.name)} as {sql.sql_type(c)}) as {sql.name(c.name)}" for c in columns
    )
