"""Spark SQL fragments, including the Spark equivalents of `proof.canonical_cells`."""

import json
from collections.abc import Mapping, Sequence

from snakedoop import sql
from snakedoop.model.tables import Column
from snakedoop.proof import canonical_cells
from snakedoop.proof.canonical_cells import DATE, FINE, NO_NUMBER, NUMBER, TIME

_SPARK_TYPES = {"varchar": "string", "timestamp": "timestamp_ntz"}


def text(value: str) -> str:
    return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"


def name(identifier: str) -> str:
    return "`" + identifier.replace("`", "``") + "`"


def literal(value: object) -> str:
    if isinstance(value, list):
        return f"array({', '.join(map(literal, value))})" if value else "slice(array(''), 1, 0)"
    return text(value) if isinstance(value, str) else str(value)


def table_of(rows: Sequence[Mapping[str, object]], types: str) -> str:
    """Return a query that yields the given rows from a JSON literal."""
    return f"select inline(from_json({text(json.dumps(rows))}, 'array<struct<{types}>>'))"


def spark_type(column: Column) -> str:
    return _SPARK_TYPES.get(kind := sql.sql_type(column), kind)


def fits(cell: str, pattern: str) -> str:
    return f"({cell} rlike " + text(rf"\A(?:{pattern})\z") + ")"


def double_text(value: str) -> str:
    """Return SQL that formats a double as DuckDB does."""
    plain = f"cast(cast({value} as decimal(38, 21)) as string)"
    with_exponent = f"cast({value} as string)"
    for pattern, replacement in (
        (r"(\.0)?E", "e+"),
        (r"e\+-", "e-"),
        (r"(?<=e.)(?=\d$)", "0"),
        ("Infinity", "inf"),
        ("NaN", "nan"),
    ):
        with_exponent = f"regexp_replace({with_exponent}, {text(pattern)}, '{replacement}')"
    return f"""if({value} = 0 or abs({value}) >= 1e-4 and abs({value}) < 1e16,
        regexp_replace({plain}, '(?<=[0-9])0+$', ''), {with_exponent})"""


def as_text(value: str, kind: str) -> str:
    """Return SQL that formats a value of the Spark type `kind` as text."""
    return double_text(value) if kind == "double" else f"cast({value} as string)"


def canonical(column: Column, cell: str) -> str:
    """Return SQL for the cell's canonical text, or null if it is not of the column's type."""
    if column.type in ("text", "boolean"):  # the same SQL works in DuckDB and Spark
        return canonical_cells.canonical(column, cell)
    if column.type == "date":
        return f"if({fits(cell, DATE)}, cast(try_cast(left({cell}, 10) as date) as string), null)"
    if column.type == "double":
        is_double = fits(cell, f"{NUMBER}|({NO_NUMBER})")
        return f"if({is_double}, {double_text(f'try_cast({cell} as double)')}, null)"
    if column.type == "timestamp":
        time = f"if({fits(cell, TIME)}, try_cast({cell} as timestamp_ntz), null)"
        printed = f"date_format({time}, " + text("yyyy-MM-dd'T'HH:mm:ss.SSSSSS") + ")"
        return f"replace({printed}, '.000000', '')"
    number = f"if({fits(cell, NUMBER)}, try_cast({cell} as {FINE}), null)"
    if column.type == "decimal":
        printed = f"cast(try_cast({number} as {spark_type(column)}) as string)"
        return f"rtrim('.', rtrim('0', {printed}))" if column.places is None else printed
    return f"""case
        when {fits(cell, "0|-?[1-9][0-9]{0,17}")} then {cell}
        when {number} % 1 = 0 then cast(try_cast({number} as bigint) as string) end"""
