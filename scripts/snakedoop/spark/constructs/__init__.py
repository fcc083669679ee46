"""The DuckDB SQL constructs whose meaning in Spark is known. All others are refused.

By default sqlglot passes through many that Spark evaluates differently, such as `7 / 2.0`, `round`,
`arg_max` and a cast to an integer. The tests run each construct on both engines.
"""

from sqlglot import exp

from snakedoop.spark.constructs import aggregates, lists, numbers, texts, times  # noqa: F401
from snakedoop.spark.constructs.rewriting import REWRITES, refuse

_UNCHANGED = """
    Select From Where Group Having Qualify Order Ordered Limit Offset With CTE Subquery Table
    TableAlias Alias Column Identifier Star Values Tuple Join Union Intersect Except Distinct Exists
    Paren Literal Null Boolean Array DataType DataTypeParam Var Window WindowSpec
    Filter And Or Not EQ NEQ LT LTE GT GTE Is NullSafeEQ NullSafeNEQ In Between Case If Coalesce
    Nullif Greatest Least Neg Mul Mod Abs Sqrt Count Sum LogicalAnd LogicalOr Stddev
    StddevSamp StddevPop RowNumber Rank DenseRank Lag Lead Replace StartsWith EndsWith StrPosition
    Year Month Day Hour Minute Second ArrayAppend"""
# Any of these sqlglot arguments changes a construct's meaning.
_VARIANTS = (
    *("method", "by_name", "on_condition", "sample", "pivots", "recursive", "limit_options"),
    *("ilike", "replace", "rename", "except_", "exclude", "position", "occurrence", "parameters"),
)


def in_spark(node: exp.Expr) -> exp.Expr:
    """Translate one node to Spark. It must be type-annotated and its children translated."""
    kind = node.name.lower() if isinstance(node, exp.Anonymous) else type(node).__name__
    if kind in REWRITES:
        return REWRITES[kind](node)
    distinct_on = isinstance(node, exp.Distinct) and node.args.get("on")
    if kind not in _UNCHANGED.split() or distinct_on or any(map(node.args.get, _VARIANTS)):
        refuse(node)
    return node
