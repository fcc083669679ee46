"""Spark's answers for the built-in jobs are DuckDB's, on the awkward rows of `real`."""

import pytest

from harness import Project, read_rows
from proving import answer
from snakedoop.config.job_folders import example_folders, load_job
from snakedoop.model.inputs import Input
from snakedoop.model.output import JobRecord, Output
from snakedoop.spark.judge import SparkComparison


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("hub"))
    project.passes("hub", "--config", "run=[real]", "generate={real_rows: 300}")
    return project / "data/hub/real"


@pytest.mark.parametrize("folder", example_folders(), ids=lambda folder: folder.name)
def test_spark_gives_the_same_answer(spark, hub, folder, here):
    task = load_job(folder).task
    inputs = [Input(table, hub / f"{table.name}.csv") for table in task.inputs]
    case = SparkComparison(task, inputs, Output(here / "none", JobRecord("local")))
    case.pack(here)
    spark.shipped = f"file:{here}"
    case.answer(spark, None)
    rows = sorted([cell or "" for cell in row] for row in spark.rows("select * from expected"))
    assert rows == sorted(read_rows(answer(task, inputs, here / "expected.csv").rows)) != []
