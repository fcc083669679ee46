"""Rewrites of string functions."""

from sqlglot import exp

from snakedoop.spark.constructs.rewriting import (
    from_template,
    kind_of,
    literal_in,
    raise_if,
    refuse,
    rewrites,
    text_of,
)
from snakedoop.spark.dialect import fits, text
from snakedoop.spark.line_cells import escaped
from snakedoop.spark.patterns import for_java, replacement_for_java

_SPACES = " \xa0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))


@rewrites("DPipe")
def _concat_operator(node: exp.DPipe) -> exp.Expr:
    return from_template("concat(a, b)", a=text_of(node.left, node), b=text_of(node.right, node))


@rewrites("Concat", "ConcatWs")
def _concatenation(node: exp.Concat) -> exp.Expr:
    between = [] if isinstance(node, exp.ConcatWs) else [exp.Literal.string("")]
    return exp.func(
        "concat_ws", *between, *(text_of(p, node) for p in node.expressions), dialect="spark"
    )


@rewrites("Lower")
def _lower(node: exp.Lower) -> exp.Expr:
    """Lowercase each letter independently of its context, as DuckDB does."""
    return from_template("lower(translate(a, 'Σİ', 'σi'))", a=node.this)


@rewrites("Upper")
def _upper(node: exp.Upper) -> exp.Expr:
    upper = "upper(replace(a, 'ß', 'ẞ'))"
    return from_template(
        raise_if(f"length({upper}) != length(a)", upper, "a ligature"), a=node.this
    )


@rewrites("Trim")
def _trim(node: exp.Trim) -> exp.Expr:
    node.set("expression", node.expression or exp.Literal.string(_SPACES))
    return node


@rewrites("Length", "Contains")
def _length_or_contains(node: exp.Length | exp.Contains) -> exp.Expr:
    if kind_of(node.this, node, "text", *["list"] * isinstance(node, exp.Length)) == "list":
        return from_template("cast(size(a) as bigint)", a=node.this)
    return from_template("cast(a as bigint)", a=node) if isinstance(node, exp.Length) else node


@rewrites("Substring", "Left", "Right")
def _substring(node: exp.Func) -> exp.Expr:
    one = exp.Literal.number(1)
    start, length = node.args.get("start") or one, node.args.get("length") or node.expression or one
    guarded = raise_if("s < 1 or n < 0", "a", "a place before the start of a text")
    return from_template(guarded, a=node, s=start, n=length)


@rewrites("Like", "ILike")
def _like(node: exp.Like | exp.ILike) -> exp.Expr:
    a, b = node.this, from_template(r"replace(b, '\\', '\\\\')", b=node.expression)
    if isinstance(node, exp.ILike):
        a, b = (_lower(exp.Lower(this=part)) for part in (a, b))
    return from_template("not a like b" if node.args.get("negate") else "a like b", a=a, b=b)


@rewrites("Split", "SplitPart")
def _split(node: exp.Split | exp.SplitPart) -> exp.Expr:
    separator = literal_in(node.expression or node.args.get("delimiter"), node)
    if isinstance(node, exp.SplitPart):
        return node
    return from_template(f"split(a, {text(escaped(separator))})", a=node.this)


@rewrites("RegexpLike", "RegexpFullMatch")
def _matches(node: exp.RegexpLike | exp.RegexpFullMatch) -> exp.Expr:
    if node.args.get("flag") or node.args.get("options"):
        refuse(node)
    pattern = for_java(literal_in(node.expression, node))
    whole = isinstance(node, exp.RegexpFullMatch)
    return from_template(fits("a", pattern) if whole else f"a rlike {text(pattern)}", a=node.this)


@rewrites("RegexpExtract", "RegexpExtractAll")
def _extract(node: exp.RegexpExtract | exp.RegexpExtractAll) -> exp.Expr:
    group, every = literal_in(node.args.get("group"), node), isinstance(node, exp.RegexpExtractAll)
    # An unmatched group is NULL in DuckDB's list, and an empty string in Spark's.
    if node.args.get("parameters") or (every and group != "0"):
        refuse(node)
    pattern = text(for_java(literal_in(node.expression, node), may_be_empty=not every))
    return from_template(f"regexp_extract{'_all' * every}(a, {pattern}, {int(group)})", a=node.this)


@rewrites("RegexpSplit")
def _split_at_pattern(node: exp.RegexpSplit) -> exp.Expr:
    pattern = text(for_java(literal_in(node.expression, node), may_be_empty=False))
    return (
        refuse(node)
        if node.args.get("limit")
        else from_template(f"split(a, {pattern})", a=node.this)
    )


@rewrites("RegexpReplace")
def _replace_all(node: exp.RegexpReplace) -> exp.Expr:
    given = node.args["replacement"].unnest()
    if literal_in(node.args.get("modifiers"), node) != "g" or not isinstance(given, exp.Literal):
        refuse(node)
    pattern = text(for_java(literal_in(node.expression, node), may_be_empty=False))
    replacement = text(replacement_for_java(given.name))
    return from_template(f"regexp_replace(a, {pattern}, {replacement})", a=node.this)
