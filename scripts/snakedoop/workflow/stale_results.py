"""Removing the files that would claim a pass, or gather results, and are no longer true."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path

from snakedoop import layout
from snakedoop.files import remove
from snakedoop.freshness.ledger import Ledger
from snakedoop.freshness.seal import made_digests, read_seal
from snakedoop.model.plan import Check
from snakedoop.steps.pipeline import maker_of
from snakedoop.steps.proof_steps import PUBLISHED

_GATHERING = (
    layout.REPORT,
    layout.JUNIT,
    layout.PAGE,
    layout.QUALITY,
    layout.QUALITY_PDF,
    layout.MANIFEST,
)


def checks_among(steps: Collection[str]) -> list[Check]:
    return [Check(*step.split("/")[1:]) for step in steps if step.startswith("check/")]


def remove_stale_results(ledger: Ledger, wanted: Collection[str]) -> None:
    """Results of datasets that this run is not about are left alone, and so are the databases."""
    for check in {*ledger.pipeline.plan.checks, *checks_among(wanted)}:
        files = [*filter(os.path.lexists, map(check.path, (*PUBLISHED, layout.FIRST_RESULT)))]
        if files and not ledger.holds(f"check/{check}"):
            for file in files:
                remove(Path(file))
    for file in filter(os.path.lexists, _GATHERING):
        if not ledger.holds(maker_of(file) or ""):
            remove(Path(file))
    for step in (step for step in wanted if step == "grades" or step.startswith("feedback/")):
        if not ledger.holds(step):
            for file in _outputs_of(step):
                remove(Path(file))
    for file in list(_untrue_exports(ledger, wanted)):
        remove(Path(file))


def _outputs_of(step: str) -> list[str]:
    """The plan may no longer have it."""
    if step == "grades":
        return [layout.GRADES, layout.GRADES_PAGE]
    submission = step.removeprefix("feedback/")
    return [file.format(submission=submission) for file in (layout.FEEDBACK, layout.GRADESCOPE)]


def forget_failures(wanted: Collection[str]) -> None:
    """What these checks said when they last failed. They are about to be made again."""
    for check in checks_among(wanted):
        for pattern in (
            layout.FAILED_VERDICT,
            layout.DIFFERENCES,
            layout.COUNTEREXAMPLE,
            layout.FAILED_OUTPUT,
        ):
            remove(Path(check.path(pattern)))


def _untrue_exports(ledger: Ledger, wanted: Collection[str]) -> Iterator[str]:
    pipeline = ledger.pipeline
    for file in map(str, Path(layout.EXPORT).parent.glob("*")):
        step = maker_of(file) or ""
        kind, _, subject = step.partition("/")
        seal = read_seal(step) if step else None
        if kind == "workbook" and subject not in pipeline.plan.selected and step not in wanted:
            if seal and made_digests(seal.inputs) != seal.inputs:
                yield file
        elif (seal or pipeline.making(file)) and not ledger.holds(step):
            yield file
