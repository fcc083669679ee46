"""One Spark on this machine, for all the tests of a file."""

from pathlib import Path

import pytest

from snakedoop.engines.simulator.engine import Simulator
from snakedoop.model.budget import Budget
from snakedoop.spark.driver import started
from snakedoop.spark.placement import SparkTarget

# Queries on a few rows spend their time on planning, and on compiling what they run once.
QUICK = {
    "spark.sql.adaptive.enabled": False,
    "spark.sql.codegen.wholeStage": False,
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
}


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    files = Path(tmp_path_factory.mktemp("sent"))
    with started(SparkTarget(Simulator(), QUICK), "tests", files, 0, Budget()) as session:
        yield session
