"""Doing one step, and sealing it if what it read stayed as it was."""

import contextlib
import os
import resource
import sys
import time
from pathlib import Path

from snakedoop import logs
from snakedoop.errors import UserError, shown
from snakedoop.files import remove
from snakedoop.freshness import digests, held_outputs
from snakedoop.freshness.ledger import Ledger, unproven
from snakedoop.freshness.seal import (
    Seal,
    arguments_digest,
    made_digests,
    made_files,
    seal_file,
    source_digests,
    sources_of,
    write_seal,
)
from snakedoop.freshness.step import Context, DiscoveredDependencies, Step, trigger_file
from snakedoop.layout import PACKAGE
from snakedoop.model.budget import Budget
from snakedoop.ownership import InTheWayError
from snakedoop.processes import shared_jvms
from snakedoop.steps.pipeline import Pipeline


def perform(
    pipeline: Pipeline, name: str, budget: Budget, code_read_ns: int, began_ns: int
) -> None:
    """`code_read_ns` is a moment before this process read any of our code."""
    step, ledger = pipeline.step(name), Ledger(pipeline)
    with contextlib.suppress(FileNotFoundError):
        os.utime(trigger_file(name), (0, 0))
    if step.claims_pass and (doubt := ledger.doubt_before(name)):
        raise UserError(unproven(doubt))
    if held_outputs.has_kept(name) and not ledger.change_in_what_it_reads(name):
        held_outputs.bring_back(name, step.outputs)
        if not ledger.change(name):
            return
    held_outputs.discard(name)
    for path in (seal_file(name), *map(Path, step.optional_outputs)):
        remove(path)
    logs.transcript.info(f"{name}, with {budget.threads} of the cores and {budget.memory_mb} MB\n")

    stamps = _stamps(step)
    sources, inputs = sources_of(step), made_digests(step.inputs)
    origins = ledger.origins(step)
    context = Context(budget, lambda: ledger.graph([name], lambda _: False))
    try:
        found = step.work(context) or DiscoveredDependencies()
    except UserError as failure:
        if step.explain:
            try:
                step.explain(failure, context)
            except InTheWayError as obstacle:  # it must not hide why the step failed
                logs.notices.info(str(obstacle))
        raise
    loaded = dict.fromkeys(map(str, found.imported), began_ns)
    loaded |= dict.fromkeys(_own_modules(), code_read_ns)
    read = (path for path in found.named if not digests.changed_since(path, began_ns))
    others = source_digests(sorted({*loaded, *map(str, (*found.fetched, *read))}))

    now = _stamps(step)
    edited = [path for path in stamps | now if stamps.get(path) != now.get(path)]
    edited += [path for path, read_ns in loaded.items() if digests.changed_since(path, read_ns)]
    if edited:
        raise UserError(f"{shown(edited[0], 300)} changed while it was being read. Run again.")
    package = f"{PACKAGE}{os.sep}"
    write_seal(
        name,
        Seal(
            arguments_digest(step),
            origins,
            sources,
            found={path: d for path, d in others.items() if not path.startswith(package)},
            code={p.removeprefix(package): d for p, d in others.items() if p.startswith(package)},
            inputs=inputs,
            outputs=made_digests([*step.outputs, *step.optional_outputs]),
            seconds=round((time.time_ns() - began_ns) / 1e9, 2),
            peak_mb=_peak_megabytes(),
        ),
    )


def _stamps(step: Step) -> dict[str, digests.Stamp | None]:
    """Unlike digests, these show an edit that has been undone."""
    return {
        path: digests.stamp(path) for path in (*map(str, step.sources), *made_files(step.inputs))
    }


def _own_modules() -> list[str]:
    modules = [m for name, m in [*sys.modules.items()] if name.partition(".")[0] == "snakedoop"]
    files = (module.__file__ for module in (*modules, sys.modules["__main__"]))
    return [os.path.realpath(file) for file in files if file]


def _peak_megabytes() -> int:
    usages = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    peak = max(resource.getrusage(who).ru_maxrss for who in usages)
    return max(peak << (0 if sys.platform == "darwin" else 10), *shared_jvms.resident_bytes) >> 20
