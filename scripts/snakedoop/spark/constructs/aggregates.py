"""Rewrites of aggregates that pick or concatenate values."""

from sqlglot import exp

from snakedoop.spark.constructs.rewriting import from_template, kind_of, refuse, rewrites


@rewrites("ArgMax", "ArgMin")
def _arg_min_max(node: exp.ArgMax | exp.ArgMin) -> exp.Expr:
    if node.args.get("count") or isinstance(node.this, exp.Distinct):
        refuse(node)
    extreme = "max_by" if isinstance(node, exp.ArgMax) else "min_by"
    return from_template(f"{extreme}(a, if(a is null, null, b))", a=node.this, b=node.expression)


@rewrites("First")
def _first(node: exp.First) -> exp.Expr:
    if not isinstance(node.this, exp.Order):
        refuse(node)
    keys, parts = [], {}
    for number, key in enumerate(node.this.expressions):
        parts[part := f"k{number}"] = key.this
        descends = key.args.get("desc") and kind_of(key.this, node, "integer", "decimal")
        keys += [
            f"{part} is {'not ' * bool(key.args.get('nulls_first'))}null",
            "-" * bool(descends) + part,
        ]
    fields = ", ".join(f"'{number}', {key}" for number, key in enumerate(keys))
    return from_template(f"min_by(a, named_struct({fields}))", a=node.this.this, **parts)


@rewrites("GroupConcat")
def _string_agg(node: exp.GroupConcat) -> exp.Expr:
    """Accept `string_agg` only with `order by`: without it, neither engine defines the order."""
    if not isinstance(node.this, exp.Order):
        refuse(node)
    value = node.this.this
    kind_of(
        value.expressions[0] if isinstance(value, exp.Distinct) else value, node, "text", "integer"
    )
    return node


@rewrites("Min", "Max")
def _min_max(node: exp.Min | exp.Max) -> exp.Expr:
    """Refuse `min(x, n)` and `max(x, n)`, which return a list of n values in DuckDB."""
    return refuse(node) if node.expressions else node
