"""The outcome of a finished run. It trusts only the files of fresh steps."""

import contextlib
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from snakedoop import layout
from snakedoop.files import read_json
from snakedoop.freshness.checker import FreshnessChecker, unproven
from snakedoop.freshness.step import label
from snakedoop.model.output import GIVEN
from snakedoop.model.plan import Check, HubTable
from snakedoop.model.quality import TableProfile
from snakedoop.model.receipt import Receipt
from snakedoop.model.step_graph import StepGraph
from snakedoop.model.verdict import Verdict
from snakedoop.ownership import is_ours
from snakedoop.steps.hub_steps import read_receipts
from snakedoop.steps.kinds import cause_file, log_file
from snakedoop.steps.pipeline import Pipeline
from snakedoop.steps.proof_steps import read_verdicts
from snakedoop.steps.registry import maker_of
from snakedoop.steps.report_steps import read_profiles
from snakedoop.steps.step_process import STOPPED
from snakedoop.workflow.stale_results import checks_among


class Outcome:
    def __init__(
        self,
        pipeline: Pipeline,
        checker: FreshnessChecker,
        wanted: list[str],
        failed: list[str],
        stopped: bool,
    ) -> None:
        """Take the steps that were requested and that failed. `stopped` means some never ran."""
        self.pipeline, self.wanted, self._stopped = pipeline, wanted, stopped
        self.checker = checker
        self._unproven = [step for step in wanted if not self.checker.is_fresh(step)]
        # A step that fails once and then passes, under --retries, has not failed.
        failures = {step for step in failed if step in self._unproven or step not in wanted}
        self._causes = {step: _cause(step) for step in sorted(failures)}

    @property
    def has_failed_step(self) -> bool:
        return bool(self._causes)

    @property
    def failed(self) -> bool:
        return bool(self._unproven or self._causes)

    def is_fresh(self, file: str) -> bool:
        return Path(file).exists() and self.checker.is_fresh(maker_of(file) or "")

    @cached_property
    def _wanted_checks(self) -> dict[Check, None]:
        return dict.fromkeys(checks_among(self.wanted))

    def verdicts(self, all_checks: bool) -> list[Verdict]:
        planned = [c for c in self.pipeline.plan.checks if all_checks or c in self._wanted_checks]
        checks = dict.fromkeys([*planned, *self._wanted_checks])
        return [self._verdict(check) for check in checks]

    def other_causes(self) -> list[str]:
        """Return the causes of failure that no check's verdict reports."""
        check_steps = set(self.pipeline.with_all_before(f"check/{c}" for c in self._wanted_checks))
        causes = [cause for step, cause in self._causes.items() if step not in check_steps]
        if self._unproven and not self._causes:
            if self._stopped:
                causes.append(STOPPED)
            elif check_steps.isdisjoint(self._unproven):
                causes.append(unproven(self.checker.why_stale(self._unproven[0])))
        return list(dict.fromkeys(causes))

    @cached_property
    def receipts(self) -> dict[HubTable, Receipt]:
        """The receipts of the requested tables that are fresh."""
        files = [
            file
            for step in self.wanted
            if step.startswith(("ingest/", "merge/")) and self.checker.is_fresh(step)
            for file in self.pipeline.step(step).outputs
            if file.endswith(Path(layout.RECEIPT).suffix)
        ]
        return {HubTable(hub.dataset, hub.table): hub for hub in read_receipts(files)}

    def profiles(self) -> list[TableProfile]:
        hub = self.pipeline.plan.hub
        return read_profiles(
            place for place in hub if self.checker.is_fresh(f"profile/{place.dataset}")
        )

    def graph(self) -> StepGraph:
        return self.pipeline.graph(self.wanted, self._causes)

    def _verdict(self, check: Check) -> Verdict:
        step = f"check/{check}"
        if self.checker.is_fresh(step):
            return read_verdicts([check])[0]
        job = self.pipeline.plan.jobs.get(check.job)
        tables = [HubTable(check.dataset, table) for table in (job.tables if job else ())]
        rejected = sum(self.receipts[t].account.rejected for t in tables if t in self.receipts)
        oracle = self.pipeline.plan.oracle_of(check) if job else ""
        failed = Path(check.path(layout.FAILED_VERDICT))
        if (step in self._causes or f"run/{check}" in self._causes) and is_ours(failed):
            return replace(read_json(failed, Verdict), rejected_rows=rejected, oracle=oracle)
        chain = self.pipeline.with_all_before([step])
        errors = list(dict.fromkeys(self._causes[s] for s in chain if s in self._causes))
        if not errors and check not in self._wanted_checks:
            errors = ["not part of this run"]
        elif not errors:
            stopped = "the run stopped before this check"
            errors = [stopped if self._stopped else unproven(self.checker.why_stale(step))]
        return Verdict(
            *check,
            GIVEN if check in self.pipeline.plan.given else self.pipeline.engine.name,
            rejected_rows=rejected,
            cause=errors[0].partition("\n")[0],
            errors=errors,
            oracle=oracle,
        )


def _cause(step: str) -> str:
    with contextlib.suppress(FileNotFoundError):
        if text := cause_file(step).read_text(encoding="utf-8"):
            return text
    return (
        f"The step {label(step)} ended without a cause: it was killed, or the disk is full."
        f" See {log_file(step)}."
    )
