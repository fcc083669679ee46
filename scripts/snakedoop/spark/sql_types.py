"""DuckDB's result types for the expressions that sqlglot types differently or not at all."""

from decimal import Decimal
from typing import Any

import sqlglot
from sqlglot import exp

from snakedoop import sql
from snakedoop.model.task import Values

_TEXTS = "array<varchar>"
_FIXED_TYPES: dict[Any, str] = {
    **dict.fromkeys((exp.Div, exp.Avg), "double"),
    **dict.fromkeys((exp.SplitPart, exp.RegexpExtract, exp.RegexpReplace, exp.Replace), "varchar"),
    **dict.fromkeys((exp.Left, exp.Right, exp.TimeToStr, exp.GroupConcat), "varchar"),
    **dict.fromkeys((exp.Split, exp.RegexpSplit, exp.RegexpExtractAll), _TEXTS),
    **dict.fromkeys((exp.IntDiv, exp.DateDiff, exp.Extract, exp.StrPosition), "bigint"),
    **dict.fromkeys((exp.RowNumber, exp.Rank, exp.DenseRank), "bigint"),
    exp.TimestampTrunc: "timestamp",
}


def _type_as_argument(annotator: Any, node: exp.Expr) -> None:
    part = node.this.this if isinstance(node.this, exp.Order) else node.this
    node.type = part.type


def _type_as_element(annotator: Any, node: exp.Expr) -> None:
    inner = node.this.type.expressions if node.this.type else []
    node.type = inner[0] if inner else exp.DataType.build("unknown")


def _type_floor_or_ceil(annotator: Any, node: exp.Expr) -> None:
    is_decimal = node.this.is_type("decimal")
    node.type = node.this.type if is_decimal else exp.DataType.build("double")


def _type_subtraction(annotator: Any, node: exp.Sub) -> None:
    if node.left.is_type("date") and node.right.is_type("date"):
        node.type = exp.DataType.build("bigint")
    else:
        _DEFAULTS[exp.Sub]["annotator"](annotator, node)


def _type_unknown_function(annotator: Any, node: exp.Expr) -> None:
    node.type = exp.DataType.build("bigint" if node.name.lower() == "list_position" else "unknown")


_DEFAULTS: dict[Any, Any] = sqlglot.Dialect.get_or_raise("duckdb").EXPRESSION_METADATA
_ANNOTATORS: dict[Any, Any] = {
    **dict.fromkeys((exp.Round, exp.ArgMax, exp.ArgMin, exp.First), _type_as_argument),
    **dict.fromkeys((exp.Explode, exp.Bracket), _type_as_element),
    **dict.fromkeys((exp.Floor, exp.Ceil), _type_floor_or_ceil),
    exp.Sub: _type_subtraction,
    exp.Anonymous: _type_unknown_function,
}
TYPES = (
    _DEFAULTS
    | {kind: {"returns": exp.DataType.build(name)} for kind, name in _FIXED_TYPES.items()}
    | {kind: {"annotator": annotator} for kind, annotator in _ANNOTATORS.items()}
)


def normalize_literals(node: exp.Expr, settings: Values) -> exp.Expr:
    """Turn settings and `chr(n)` into literals, and a number such as 1.5 into a decimal."""
    if isinstance(node, exp.Anonymous) and node.name.lower() == "getvariable":
        if (setting := node.expressions[0].name) not in settings:
            return exp.null()
        value = exp.paren(sqlglot.parse_one(sql.literal(settings[setting]), read="duckdb"))
        return value.transform(normalize_literals, settings)
    if isinstance(node, exp.Anonymous) and node.name.lower() == "regexp_split_to_array":
        return exp.func("string_split_regex", *node.expressions, dialect="duckdb")
    if isinstance(node, exp.Chr) and node.expressions[0].is_int:
        return exp.Literal.string(chr(int(node.expressions[0].name)))
    if isinstance(node, exp.ByteString):
        return exp.Literal.string(node.name)
    if isinstance(node, exp.Literal) and node.is_number and "." in node.name:
        _, digits, exponent = Decimal(node.name).as_tuple()
        if "e" not in node.name.lower() and isinstance(exponent, int):
            kind = f"decimal({max(len(digits), 1 - exponent)}, {-exponent})"
            return exp.cast(exp.Literal.string(node.name), kind)
    return node
