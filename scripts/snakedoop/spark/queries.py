"""An adapter that runs the comparison's DuckDB SQL on Spark, so that both oracles share it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import sqlglot
from msgspec.structs import replace
from sqlglot import exp

from snakedoop.errors import UserError
from snakedoop.model.task import Task
from snakedoop.spark.dialect import name
from snakedoop.spark.driver import Spark, SparkError
from snakedoop.spark.patterns import UntranslatableError
from snakedoop.spark.translation import for_spark, sort_keys_for_spark


class _Rows(NamedTuple):
    rows: list[Any]

    def fetchall(self) -> list[Any]:
        return [*map(tuple, self.rows)]


class SparkQueries:
    """A Spark connection. The user's SQL is translated strictly, behind placeholder columns."""

    def __init__(self, task: Task) -> None:
        self.spark: Spark | None = None
        self._parts: dict[str, exp.Expr] = {}
        rules, top = task.rules, task.top
        order = [self._with_placeholders(task, "order", keys) for keys in rules.order]
        part = rules.part and self._with_placeholders(task, "part", rules.part)
        top = top and replace(top, by=self._with_placeholders(task, "top.by", top.by))
        self.task = replace(task, rules=replace(rules, order=order, part=part), top=top)

    def _with_placeholders(self, task: Task, setting: str, source: str) -> str:
        try:
            translated = sort_keys_for_spark(source, task)
        except UntranslatableError as error:
            raise UserError(
                f"The SQL under `{setting}` in job.yaml cannot be translated for Spark: {error}."
                " Write it more plainly."
            ) from None
        keys = []
        for key in translated:
            self._parts[placeholder := f"#part{len(self._parts)}"] = key.this
            keys.append(_with_column(key, placeholder))
        return ", ".join(keys)

    def execute(self, query: str, /) -> _Rows:
        assert self.spark
        statement = sqlglot.parse_one(query, read="duckdb").transform(self._with_part)
        if not isinstance(statement, exp.Create):
            return _Rows(self.spark.rows(for_spark(statement)))
        self.spark.view(name(statement.this.name), for_spark(statement.expression), stored=True)
        return _Rows([])

    def _with_part(self, node: exp.Expr) -> exp.Expr:
        part = self._parts.get(node.name) if isinstance(node, exp.Column) else None
        return exp.paren(part) if part else node


def _with_column(key: exp.Expr, column: str) -> str:
    ordered = key.copy()
    ordered.set("this", exp.column(column, quoted=True))
    return ordered.sql("duckdb")


@contextmanager
def users_sql(what: str) -> Iterator[None]:
    try:
        yield
    except SparkError as error:
        raise UserError(f"{what}: {error}") from None
