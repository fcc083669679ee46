"""Checking the order and partitioning of the table `actual` against the job's rules."""

from snakedoop import sql
from snakedoop.model.task import Task
from snakedoop.model.verdict import MAX_ERRORS
from snakedoop.proof.canonical_cells import typed
from snakedoop.proof.compare import key_label


def sort_keys(task: Task) -> str:
    """Return the ORDER BY list of results/tables, over typed columns. Text sorts by code point."""
    names = dict.fromkeys([*task.output.key, *task.output.names])
    return ", ".join(f"{key} nulls first" for key in (*task.rules.order, *map(sql.name, names)))


def broken_rules(db: sql.Queries, task: Task) -> list[str]:
    key, label = sql.names(task.output.key), key_label(task.output)
    rows = (
        f'(select {typed(task.output.columns)}, "#file", rowid as "#place",'
        f' {label} as "#key" from actual)'
    )
    queries = []
    if not task.rules.key_spans_parts:
        queries.append(f"""
            select {label} || ': is in both ' || min("#file") || ' and ' || max("#file")
            from actual group by {key} having min("#file") != max("#file") order by 1""")
    if task.rules.part:
        queries.append(f"""
            select "#key" || ': is in ' || "#file" || ', expected in ' || "#due"
            from (select *, printf('part-r-%05d', {task.rules.part}) as "#due" from {rows})
            where not starts_with(regexp_extract("#file", '[^/]*$', 0), "#due")
            order by "#place\"""")
    if task.rules.sorted_parts:
        queries.append(f"""
            select "#key" || ': is out of order in ' || "#file"
            from (select *, row_number() over (order by {sort_keys(task)}, "#place") as "#due",
                    row_number() over (order by "#place") as "#found" from {rows})
            where "#due" != "#found" order by "#place\"""")
    return [
        row[0] for query in queries for row in db.execute(f"{query} limit {MAX_ERRORS}").fetchall()
    ]
