"""Running one step, and sealing it if nothing that it read has changed meanwhile."""

import contextlib
import os
import resource
import sys
from pathlib import Path

from snakedoop import logs
from snakedoop.errors import UserError
from snakedoop.files import remove
from snakedoop.freshness.checker import FreshnessChecker
from snakedoop.freshness.sealing import begin, finish
from snakedoop.freshness.step import trigger_file
from snakedoop.model.budget import Budget
from snakedoop.processes import shared_jvms
from snakedoop.steps.kinds import Context
from snakedoop.steps.pipeline import Pipeline, kind_of


def perform(
    pipeline: Pipeline, name: str, budget: Budget, code_read_ns: int, began_ns: int
) -> None:
    with contextlib.suppress(FileNotFoundError):
        os.utime(trigger_file(name), (0, 0))
    if not (started := begin(FreshnessChecker(pipeline), name, began_ns)):
        return
    remove_failure_files(name)
    logs.transcript.info(f"{name}, with {budget.threads} of the cores and {budget.memory_mb} MB\n")
    step, context = started.step, Context(budget, lambda: pipeline.graph([name]))
    try:
        discovered = step.work(context)
    except UserError as failure:
        if step.explain:
            step.explain(failure, context)
        raise
    finish(started, discovered, code_read_ns, _peak_megabytes())


def remove_failure_files(step: str) -> None:
    """Remove what the step wrote when it last failed."""
    kind = kind_of(step)
    for path in kind.paths(kind.on_failure, step):
        remove(Path(path))


def _peak_megabytes() -> int:
    usages = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    peak = max(resource.getrusage(who).ru_maxrss for who in usages)
    return max(peak << (0 if sys.platform == "darwin" else 10), *shared_jvms.resident_bytes) >> 20
