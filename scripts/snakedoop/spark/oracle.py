"""Computing a task's expected rows on Spark."""

from snakedoop import logs, sql
from snakedoop.errors import UserError
from snakedoop.model.budget import Budget
from snakedoop.model.task import Task
from snakedoop.proof.expected_rows import require_names, run_queries, unfit_value
from snakedoop.proof.resource_tables import create_resource_table
from snakedoop.spark.dialect import as_text, canonical, name
from snakedoop.spark.driver import Spark, SparkError
from snakedoop.spark.translation import ANSWER, Schema, View, advice_on, is_translated, views_of


def spark_views(task: Task, budget: Budget) -> list[View]:
    translates = any(map(is_translated, task.oracle.spark_queries))
    return views_of(task, _schema(task, budget) if translates else {})


def _schema(task: Task, budget: Budget) -> Schema:
    """Get the column types by running the SQL on empty tables in DuckDB, which also checks it."""
    with sql.connect(budget) as db:
        for table in task.inputs:
            columns = ", ".join(f"{sql.name(c.name)} {sql.sql_type(c)}" for c in table.columns)
            db.execute(f"create temp table {sql.name(table.name)} ({columns})")
        for file, declared in task.resource_tables.items():
            create_resource_table(db, file, declared)
        sql.set_variables(db, task.settings)
        sql.confine(db, [])
        with sql.users_sql(db, budget, f"The oracle, {task.oracle.answer_files[-1]},"):
            run_queries(db, task.oracle.answer_files, task)
        tables = db.execute("""
            select table_name, list([column_name, data_type] order by ordinal_position)
            from information_schema.columns group by all""").fetchall()
    return {table: dict(columns) for table, columns in tables}


def create_expected(spark: Spark, task: Task, views: list[View]) -> None:
    """Create the view `expected`, whose cells are canonical text."""
    output, file = task.output, views[-1].file
    for view in views:
        logs.transcript.info(f"{view.name}, of {view.file}: {view.query}\n")
        try:
            types = spark.view(view.name, view.query, stored=view is views[-1])
        except SparkError as error:
            if not is_translated(view.file):
                raise UserError(f"{view.file}: {error}") from None
            raise UserError(
                f"{view.file}, translated, fails in Spark: {str(error).rstrip('.')}."
                f" {advice_on(view.file)}"
            ) from None
    require_names(file, list(types), output)
    kinds = {column.lower(): kind for column, kind in types.items()}
    texts = (
        f"nullif({as_text(name(column), kinds[column.lower()])}, '') as {name(column)}"
        for column in output.names
    )
    spark.view("snakedoop_text", f"select {', '.join(texts)} from {ANSWER}")
    unfit, cells = [], []
    for column in output.columns:
        cell = name(column.name)
        value = canonical(column, cell)
        wrong = f"{cell} rlike '[\\t\\n\\r]'" if column.type == "text" else f"({value}) is null"
        unfit.append(f"min(if({wrong}, {cell}, null))")
        cells.append(f"{value} as {cell}")
    (values,) = spark.rows(f"select {', '.join(unfit)} from snakedoop_text")
    for column, value in zip(output.columns, values, strict=True):
        if value:
            raise unfit_value(file, column, value)
    spark.view("expected", f"select {', '.join(cells)} from snakedoop_text", stored=True)
