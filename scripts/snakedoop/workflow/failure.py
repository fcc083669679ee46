"""Writing the failing reports, so that a failed run never leaves one that says it passed."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NoReturn

from snakedoop import layout
from snakedoop.config.documents import read_yaml
from snakedoop.errors import UserError
from snakedoop.files import remove, write_json, write_text
from snakedoop.model.budget import Budget
from snakedoop.model.verdict import Report, build_report
from snakedoop.ownership import InTheWayError, forget_missing
from snakedoop.reports.junit import write_junit
from snakedoop.workflow import directory, terminal
from snakedoop.workflow.invocation import Invocation
from snakedoop.workflow.outcome import Outcome

REPORTS = (layout.REPORT, layout.PAGE, layout.JUNIT)


def exit_with(message: str) -> NoReturn:
    terminal.show(message)
    raise SystemExit(1)


def write_failing_reports(causes: list[str], outcome: Outcome | None = None) -> None:
    """Replace the reports with failing ones, skipping any whose path holds a user's file."""
    for file in REPORTS:
        remove(Path(file))
    report = build_report(outcome.verdicts(all_checks=True) if outcome else [], causes)
    with suppress(InTheWayError):
        write_json(Path(layout.REPORT), report)
    asked = outcome.wanted if outcome else Invocation.current().arguments.targets or ()
    with suppress(InTheWayError):
        if "junit" in asked or layout.JUNIT in asked:
            write_junit(report, Path(layout.JUNIT))
    with suppress(InTheWayError):
        _write_failing_page(report, outcome)


def _write_failing_page(report: Report, outcome: Outcome | None) -> None:
    from snakedoop.reports.page import write_page  # slow to import

    if not outcome:
        write_page(report, {})
        return
    plan = outcome.pipeline.plan
    report.checks = [check for check in report.checks if check.job in plan.jobs]
    receipts = [*outcome.receipts.values()]
    budget = Budget(minutes=plan.config.hadoop.timeout_minutes)
    with _silenced_stderr():  # Graphviz prints font warnings
        write_page(report, plan.jobs, receipts, outcome.profiles(), outcome.graph(), budget)


@contextmanager
def _silenced_stderr() -> Iterator[None]:
    saved = os.dup(2)
    with open(os.devnull, "wb") as devnull:
        os.dup2(devnull.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)


def check_config_files() -> None:
    """Report a bad --configfile, on which Snakemake would fail before it loads the Snakefile."""
    invocation = Invocation.current()
    try:
        for file in filter(Path.is_file, map(Path, invocation.arguments.configfile or ())):
            read_yaml(file)
    except UserError as error:
        working_directory = Path(invocation.arguments.directory or ".")
        if not invocation.runs_steps or not working_directory.is_dir():
            raise
        os.chdir(working_directory)
        directory.claim()
        fail_outside_the_steps(str(error))


def fail_outside_the_steps(cause: str) -> NoReturn:
    """Exit on an error outside the steps: a wrong setting, a missing source, a file in the way."""
    try:
        with suppress(InTheWayError):
            write_text(directory.open_log_folder() / "summary.txt", f"{cause}\nFAILED.\n")
            terminal.note(cause)
        write_failing_reports([cause])
    except OSError as error:
        cause += f"\nThe report could not be written: {error}"
    forget_missing()
    exit_with(cause)
