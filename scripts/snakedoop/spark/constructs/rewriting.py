"""Helpers for writing rewrites."""

from collections.abc import Callable
from functools import cache
from typing import Any, NoReturn

import sqlglot
from sqlglot import exp

from snakedoop.spark.dialect import double_text
from snakedoop.spark.patterns import UntranslatableError

_KINDS = {
    "integer": exp.DataType.INTEGER_TYPES,
    "decimal": {exp.DType.DECIMAL},
    "double": {exp.DType.DOUBLE},
    "text": exp.DataType.TEXT_TYPES,
    "boolean": {exp.DType.BOOLEAN},
    "date": {exp.DType.DATE},
    "timestamp": {exp.DType.TIMESTAMP, exp.DType.TIMESTAMPNTZ},
    "list": {exp.DType.ARRAY},
    "null": {exp.DType.NULL},
}
NUMBERS = ("integer", "decimal", "double", "null")

Rewrite = Callable[[Any], exp.Expr]
REWRITES: dict[str, Rewrite] = {}


def refuse(node: exp.Expr) -> NoReturn:
    source = node.meta.get("source") or node.sql("duckdb")
    raise UntranslatableError(f"it is not known to mean the same there: {source[:120]}")


def rewrites(*kinds: str) -> Callable[[Rewrite], Rewrite]:
    def register(rewrite: Rewrite) -> Rewrite:
        REWRITES.update(dict.fromkeys(kinds, rewrite))
        return rewrite

    return register


@cache
def _parsed(template: str) -> exp.Expr:
    return sqlglot.parse_one(template, read="spark")


def from_template(template: str, **parts: exp.Expr) -> exp.Expr:
    """Parse a Spark SQL template, replacing each column with the expression of that name."""

    def filled(node: exp.Expr) -> exp.Expr:
        return exp.paren(parts[node.name]) if isinstance(node, exp.Column) else node

    return _parsed(template).transform(filled)


def kind_of(part: exp.Expr, node: exp.Expr, *allowed: str) -> str:
    found = (kind for kind, types in _KINDS.items() if part.type and part.type.this in types)
    kind = next(found, None)
    return kind if kind and (kind in allowed or not allowed) else refuse(node)


def literal_in(part: exp.Expr | None, node: exp.Expr) -> str:
    part = part and part.unnest()
    return str(part.name) if isinstance(part, exp.Literal) and part.name else refuse(node)


def raise_if(condition: str, value: str, what: str) -> str:
    """Return SQL that raises an error on `condition`, where Spark would differ from DuckDB."""
    return f"if({condition}, raise_error('Spark differs from DuckDB on {what}'), {value})"


def text_of(part: exp.Expr, node: exp.Expr) -> exp.Expr:
    kind = kind_of(part, node, *NUMBERS, "text", "boolean", "date", "timestamp")
    return from_template(double_text("a") if kind == "double" else "cast(a as string)", a=part)
