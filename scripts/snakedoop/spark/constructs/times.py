"""Rewrites of date and time functions."""

from sqlglot import exp

from snakedoop.spark.constructs.rewriting import from_template, literal_in, refuse, rewrites
from snakedoop.spark.dialect import text

_UNITS = ("year", "month", "day", "hour", "minute", "second")
_TIME_CODES = {"Y": "yyyy", "m": "MM", "d": "dd", "H": "HH", "M": "mm", "S": "ss"}


def _unit(node: exp.Expr, *further: str) -> str:
    unit = str((node.args.get("unit") or node.this).name).lower()
    return unit if unit in (*_UNITS, *further) else refuse(node)


@rewrites("Extract")
def _field(node: exp.Extract) -> exp.Expr:
    return from_template(f"{_unit(node)}(a)", a=node.expression)


@rewrites("TimestampTrunc")
def _date_trunc(node: exp.TimestampTrunc) -> exp.Expr:
    return from_template(f"cast(date_trunc('{_unit(node)}', a) as timestamp_ntz)", a=node.this)


@rewrites("DateDiff")
def _date_diff(node: exp.DateDiff) -> exp.Expr:
    unit = _unit(node, "millisecond") if node.args.get("date_part_boundary") else refuse(node)
    start, end = (f"date_trunc('{unit}', {part})" for part in "ab")
    return from_template(f"timestampdiff({unit}, {start}, {end})", a=node.expression, b=node.this)


@rewrites("TimeToStr")
def _strftime(node: exp.TimeToStr) -> exp.Expr:
    first, *rest = literal_in(node.args.get("format"), node).split("%")
    if any(piece[:1] not in _TIME_CODES for piece in rest):
        refuse(node)
    pieces = (f"date_format(a, '{_TIME_CODES[p[0]]}'), {text(p[1:])}" for p in rest)
    return from_template(f"concat({', '.join([text(first), *pieces])})", a=node.this)
