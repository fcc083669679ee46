"""Rewrites of arithmetic, rounding and casts."""

from sqlglot import exp

from snakedoop.proof.canonical_cells import FINE, NO_NUMBER, NUMBER, TIME
from snakedoop.spark.constructs.rewriting import (
    NUMBERS,
    from_template,
    kind_of,
    literal_in,
    raise_if,
    refuse,
    rewrites,
    text_of,
)
from snakedoop.spark.dialect import fits


@rewrites("Add", "Sub")
def _add_or_subtract(node: exp.Add | exp.Sub) -> exp.Expr:
    kinds = {kind_of(part, node, *NUMBERS, "date") for part in (node.left, node.right)}
    if kinds == {"date"}:
        return from_template("datediff(a, b)", a=node.left, b=node.right)
    return refuse(node) if "date" in kinds else node


@rewrites("Div")
def _quotient(node: exp.Div) -> exp.Expr:
    return from_template("cast(a as double) / cast(b as double)", a=node.left, b=node.right)


@rewrites("IntDiv")
def _integer_quotient(node: exp.IntDiv) -> exp.Expr:
    for part in (node.left, node.right):
        kind_of(part, node, "integer")
    return node


@rewrites("Avg")
def _mean(node: exp.Avg) -> exp.Expr:
    kind_of(node.this, node, *NUMBERS)
    return (
        refuse(node)
        if node.find(exp.Distinct)
        else from_template("avg(cast(a as double))", a=node.this)
    )


def _rounded(places: int, exactly: bool = False) -> str:
    """Return SQL to round the double `a`. `exactly` uses Dekker's product to detect false ties."""
    scaled, high = f"(a * 1e{places})", "(a * 134217729e0 - (a * 134217729e0 - a))"
    error = f"({high} * 1e{places} - {scaled} + (a - {high}) * 1e{places})"
    back = f" - if(abs({scaled} % 1) = 0.5 and {error} * a < 0, sign(a), 0e0)" * exactly
    return f"(round({scaled}){back}) / 1e{places}"


@rewrites("Round")
def _round(node: exp.Round) -> exp.Expr:
    places = int(literal_in(node.args.get("decimals") or exp.Literal.number(0), node))
    if kind_of(node.this, node, *NUMBERS) != "double":
        return from_template(f"round(a, {places})", a=node.this)
    return (
        from_template(_rounded(places, exactly=True), a=node.this) if places < 12 else refuse(node)
    )


@rewrites("Floor", "Ceil")
def _floor_or_ceil(node: exp.Floor | exp.Ceil) -> exp.Expr:
    if kind_of(node.this, node, *NUMBERS) == "decimal":
        return node
    return from_template(
        raise_if("not abs(a) < 9e18", "cast(b as double)", "so large a number"),
        a=node.this,
        b=node,
    )


@rewrites("Cast", "TryCast")
def _cast(node: exp.Cast) -> exp.Expr:
    given, to, target = kind_of(node.this, node), kind_of(node, node), node.to.sql("spark")
    cast = "try_cast" if isinstance(node, exp.TryCast) else "cast"
    if to == "text":
        return text_of(node.this, node)
    if "list" in (given, to) or (to == "boolean" and given == "text"):
        refuse(node)
    value = f"{cast}(a as {target})"
    if to == "integer" and given in ("decimal", "text"):
        value = f"{cast}({cast}({cast}(a as {FINE}) as decimal(26, 0)) as {target})"
    elif given == "double" and to in ("integer", "decimal"):
        places = int(node.to.expressions[1].name) if node.to.expressions[1:] else 0
        value = f"{cast}({'bround(a)' if to == 'integer' else _rounded(places)} as {target})"
    if given == "text" and to in NUMBERS:
        usual = fits("trim(a)", f"{NUMBER}|({NO_NUMBER})")
        unusual = fits(
            "trim(a)", r"\s.*|.*\s|[-+]?(0[xXbB].+|[\d.]*\d(_\d.*|[dDfF]|[eE][-+]?)|[.])"
        )
        value = raise_if(f"not {usual} and {unusual}", value, "a number that is written this way")
    elif given == "text":
        unusual = (
            f"not {fits('a', TIME)} and a rlike '(?i)[0-9]|inf|epoch|now|today|tomorrow|yester'"
        )
        value = raise_if(unusual, value, "a date that is not written as in 2024-12-31")
    return from_template(value, a=node.this)
