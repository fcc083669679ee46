"""The cores and memory that a step is granted, by the size of the tables that it reads."""

import os
from collections.abc import Iterable
from typing import Any

from snakedoop.engines.tuning import JVM_OVERHEAD_MB
from snakedoop.layout import GENERATED, MASTER
from snakedoop.workflow.plan import Plan

_BYTES_A_THREAD = 32 << 20
_BYTES_A_ROW = 50
# The generated tables that grow row for row with `generate.full_rows`. The others stay far smaller.
_LARGEST_GENERATED = ("cache", "attendance", "sales")


def limit_memory(workflow: Any, plan: Plan) -> None:
    """Unless told otherwise, steps that run side by side keep to most of the machine's memory."""
    if "mem_mb" not in workflow.global_resources:
        machine_mb = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 20
        asked_mb = (plan.config.hadoop.memory_mb or 0) + JVM_OVERHEAD_MB
        workflow.register_resource("mem_mb", max(machine_mb * 2 // 3, asked_mb, 1300))


class Sizes:
    """Small steps get one core each and run side by side. Snakemake caps these at --cores."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._known = {
            table: sum(file.path.stat().st_size for file in files)
            for table, files in plan.source_files.items()
        }

    def _bytes(self, dataset: str, table: str) -> int:
        if dataset == MASTER:
            return sum(self._bytes(source, table) for source in self._plan.merged_from(table))
        if dataset not in GENERATED:
            return self._known.get((dataset, table), 0)
        rows = self._plan.config.generate.rows_of(dataset) or 0
        return rows * _BYTES_A_ROW // (1 if table in _LARGEST_GENERATED else 10)

    def _threads(self, dataset: str, tables: Iterable[str]) -> int:
        return 1 + sum(self._bytes(dataset, table) for table in tables) // _BYTES_A_THREAD

    def for_table(self, wildcards: Any) -> int:
        return self._threads(wildcards.get("dataset", MASTER), [wildcards.table])

    def for_job(self, wildcards: Any) -> int:
        return self._threads(wildcards.dataset, self._plan.jobs[wildcards.job].declared.inputs)

    def for_hadoop(self, wildcards: Any) -> int:
        """The client of a cluster only waits."""
        return 1 if self._plan.engine.name == "cluster" else self.for_job(wildcards)

    def sql_memory(self, wildcards: Any, threads: int) -> int:
        return 700 + 300 * threads

    def java_memory(self, wildcards: Any, threads: int) -> int:
        return (self._plan.config.hadoop.memory_mb or 512 * max(threads, 2)) + JVM_OVERHEAD_MB
