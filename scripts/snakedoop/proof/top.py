"""The top N rows of an answer, where any choice among rows tied for last place is right."""

from collections.abc import Iterable

from snakedoop import sql
from snakedoop.model.tables import Table
from snakedoop.model.task import Top
from snakedoop.proof.compare import coarse


def cut(db: sql.Queries, table: Table, top: Top, candidates: str, actual: str) -> str:
    """Create the table of rows to expect and return its name. Ties favour the job's own choice."""
    names = [sql.name(name) for name in table.names]
    texts = [f'"#{number}"' for number in range(len(names))]
    exact = [sql.name(column.name) for column in table.columns if column.type != "double"]
    chosen = f"[{', '.join(exact or map(coarse, names))}]"
    typed = (
        coarse(name) if column.type == "double" else f"try_cast({name} as {sql.sql_type(column)})"
        for column, name in zip(table.columns, names, strict=True)
    )
    db.execute(f"""
        create temp table first_rows as
        with candidates as (
            select {_aliased(names, texts)}, {chosen} as "#cells", {_aliased(typed, names)}
            from {candidates}
        ), ranked as (
            select *, rank() over (order by {top.by}) as "#rank" from candidates
        ), chosen as (
            select {chosen} as "#chosen", count(*) as "#times" from {actual} group by 1
        ), near as (
            select *, row_number() over (
                partition by "#cells" order by "#rank", {", ".join(texts)}) as "#copy"
            from ranked where "#rank" <= {top.rows}
        ), taken as (
            select {", ".join(texts)} from near left join chosen on "#cells" = "#chosen"
            order by "#rank", "#copy" > coalesce("#times", 0), {", ".join(texts)}
            limit {top.rows}
        )
        select {_aliased(texts, names)} from taken""")
    return "first_rows"


def _aliased(values: Iterable[str], names: list[str]) -> str:
    return ", ".join(f"{value} as {name}" for value, name in zip(values, names, strict=True))
