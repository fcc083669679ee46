"""Running a check on Spark, which replaces both the oracle step and DuckDB's `judge`."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from snakedoop import layout
from snakedoop.model.budget import Budget
from snakedoop.model.engine import Engine
from snakedoop.model.output import Output
from snakedoop.model.plan import Check, Plan
from snakedoop.model.task import Expected, Task
from snakedoop.model.verdict import DetailedVerdict
from snakedoop.steps.prepared import HubInputs, classpath, with_row_counts
from snakedoop.steps.remote import RemoteReader


class OnSpark(Struct, frozen=True):
    check: Check
    reader: RemoteReader
    inputs: HubInputs

    @classmethod
    def of(cls, plan: Plan, engine: Engine, check: Check) -> "OnSpark | None":
        if plan.oracle_of(check) != "spark":
            return None
        return cls(check, RemoteReader.of(plan, engine), HubInputs.of(plan, engine, check))

    @property
    def made(self) -> list[str]:
        return [layout.LAUNCHER, layout.TOOLCHAIN] if self.reader.engine.has_hdfs else []

    def judge(
        self, task: Task, expected: Expected, output: Output, budget: Budget, evidence: Path | None
    ) -> DetailedVerdict:
        from snakedoop.spark.judge import SparkComparison, judge_on_spark
        from snakedoop.spark.placement import SparkTarget

        cluster = SparkTarget(self.reader.engine, self.reader.properties)
        if self.made:
            cluster = replace(cluster, launcher=Path(layout.LAUNCHER), classpath=classpath())
        with self.inputs.in_use() as inputs:
            case = SparkComparison(
                task, with_row_counts(inputs), output, expected.constructed, budget
            )
            verdict = judge_on_spark(case, cluster, str(self.check), budget, evidence)
        if output.record.remote:
            self.reader.require_unchanged([output.record.remote])
        return verdict
