"""Rewrites of list functions."""

from sqlglot import exp

from snakedoop.spark.constructs.rewriting import (
    from_template,
    kind_of,
    literal_in,
    raise_if,
    refuse,
    rewrites,
)


@rewrites("Bracket")
def _element(node: exp.Bracket) -> exp.Expr:
    kind_of(node.this, node, "list")
    index = int(literal_in(node.expressions[0], node))
    return from_template(f"try_element_at(a, {index})", a=node.this)


@rewrites("ArrayContains")
def _contains(node: exp.ArrayContains) -> exp.Expr:
    return from_template("array_contains(array_compact(a), b)", a=node.this, b=node.expression)


@rewrites("list_position")
def _position(node: exp.Anonymous) -> exp.Expr:
    found = "nullif(array_position(a, b), 0)"
    guarded = raise_if("b is null and size(array_compact(a)) < size(a)", found, "NULL in a list")
    return from_template(guarded, a=node.expressions[0], b=node.expressions[1])


@rewrites("Explode")
def _unnest(node: exp.Explode) -> exp.Expr:
    """Allow one `unnest` per select: DuckDB zips several, but Spark takes their cross product."""
    select = node.find_ancestor(exp.Select)
    others = select.find_all(exp.Explode) if select else ()
    if sum(other.find_ancestor(exp.Select) is select for other in others) != 1 or node.expressions:
        refuse(node)
    return node


@rewrites("Unnest")
def _unnest_in_join(node: exp.Unnest) -> exp.Expr:
    join = node.parent
    plain = isinstance(join, exp.Join) and not (join.side or join.args.get("on"))
    return (
        node
        if plain and len(node.expressions) == 1 and not node.args.get("offset")
        else refuse(node)
    )
