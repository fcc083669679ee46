"""The end of a run: its reports, and its summary."""

import contextlib
from pathlib import Path

from snakedoop import layout
from snakedoop.files import write_text
from snakedoop.grading.scores import Score
from snakedoop.ownership import is_ours
from snakedoop.steps.grade_steps import read_scores
from snakedoop.steps.leftovers import find_leftovers
from snakedoop.workflow import failure, summary, terminal
from snakedoop.workflow.invocation import Invocation
from snakedoop.workflow.outcome import Outcome
from snakedoop.workflow.stale_results import remove_stale_results

_RESULT_PATHS = {"Report": layout.REPORT, "Page": layout.PAGE, "Database": layout.DATABASE}
_GRADING = {"Grades": layout.GRADES, "Class": layout.GRADES_PAGE, "Feedback": "results/feedback/"}


def conclude(outcome: Outcome, errors: list[str], others_failed: bool, logs: Path) -> None:
    """Write the reports and the summary. Show Snakemake's errors only if no step has failed."""
    remove_stale_results(outcome.pipeline, outcome.checker, outcome.wanted)
    causes = outcome.other_causes()
    # A fresh report stays valid despite another rule's failure or Ctrl-C.
    reported = outcome.has_failed_step or (outcome.failed and not outcome.is_fresh(layout.REPORT))
    if reported:
        try:
            failure.write_failing_reports(causes, outcome)
        except Exception as error:  # as on a full disk; the causes must still be shown
            causes.append(f"The report could not be written: {error}")

    verdicts = outcome.verdicts(all_checks=False)
    places = {"Tables": "results/tables/"} if any(v.passed for v in verdicts) else {}
    for name, file in _RESULT_PATHS.items():
        failing = reported and file in failure.REPORTS and is_ours(file)
        if failing or (outcome.pipeline.making(file) in outcome.wanted and outcome.is_fresh(file)):
            places[name] = file
    scores = _scores(outcome)
    places |= _GRADING if scores else {}
    failed, skipped = (
        outcome.failed or others_failed,
        len(outcome.pipeline.plan.jobs_without_data),
    )
    lines = [
        *(f"Note: {note}" for note in _notes(outcome)),
        *summary.check_lines(verdicts, bool(Invocation.current().arguments.directory)),
        *summary.score_lines(scores),
        *([] if outcome.has_failed_step else errors),
        *causes,
        *summary.closing_lines(verdicts, failed, skipped, places | {"Logs": f"{logs}/"}),
    ]
    terminal.say("\n" + "\n".join(lines))
    with contextlib.suppress(OSError):
        write_text(logs / "summary.txt", "\n".join(lines) + "\n")


def _scores(outcome: Outcome) -> list[Score]:
    if "grades" not in outcome.wanted or not outcome.is_fresh(layout.GRADES):
        return []
    course = outcome.pipeline.plan.require_course()
    return list(read_scores(course.submissions, course.points).values())


def _notes(outcome: Outcome) -> list[str]:
    plan = outcome.pipeline.plan
    in_use = {place.dataset for place in outcome.receipts}
    return [
        *plan.notices,
        *summary.backup_notes({place: plan.backups_in(place) for place in outcome.receipts}),
        *summary.table_notes(outcome.receipts.values()),
        *summary.leftover_notes(find_leftovers(plan).names(in_use)),
    ]
