"""The steps that turn marks into points: for each student, and for the teacher."""

import contextlib
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from snakedoop import layout
from snakedoop.config.job_folders import declaration_in
from snakedoop.files import read_json, remove
from snakedoop.freshness.step import Step, state_folder
from snakedoop.grading.scores import Score, scored
from snakedoop.model.engine import Engine
from snakedoop.model.grading import AssignmentBrief, Mark
from snakedoop.model.jar import fill_placeholders
from snakedoop.model.plan import Plan
from snakedoop.ownership import is_ours
from snakedoop.programs.java import JavaSection
from snakedoop.steps.kinds import Context, keys, step_kind

_STUDENT_FILES = (layout.FEEDBACK, layout.GRADESCOPE)


def _templates() -> list[Path]:
    return sorted(file for file in layout.TEMPLATES.iterdir() if file.suffix in (".html", ".css"))


@step_kind("feedback/{submission}", *_STUDENT_FILES)
def feedback(plan: Plan, engine: Engine, submission: str) -> Step:
    course = plan.require_course()
    job = plan.jobs[course.job]
    arguments = (declaration_in(job.folder).java or JavaSection()).arguments(job.task)
    arguments = [fill_placeholders(argument, job.task.settings) for argument in arguments]
    brief = AssignmentBrief(job.name, arguments, job.task.output, course.points, course.hidden)
    mark, page, results = (f.format(submission=submission) for f in (layout.MARK, *_STUDENT_FILES))
    return Step(
        partial(_write_feedback, mark, brief, page, results),
        [mark],
        _templates(),
        claims_pass=True,
        settings=keys("grade.points", "grade.hidden"),
        declared_in=job.declarations,
    )


def _write_feedback(
    mark: str, brief: AssignmentBrief, page: str, results: str, context: Context
) -> None:
    from snakedoop.reports.feedback import write_feedback

    write_feedback(read_json(Path(mark), Mark), brief, Path(page), Path(results))


@step_kind("grades", layout.GRADES, layout.GRADES_PAGE)
def grades(plan: Plan, engine: Engine) -> Step:
    course = plan.require_course()
    names = list(course.submissions)
    return Step(
        partial(_write_grades, course.job, course.points, course.hidden, names),
        [file.format(submission=name) for file in (layout.MARK, *_STUDENT_FILES) for name in names],
        _templates(),
        claims_pass=True,
        settings=keys("grade"),
    )


def read_scores(names: Iterable[str], points: dict[str, float]) -> dict[str, Score]:
    marks = {name: read_json(Path(layout.MARK.format(submission=name)), Mark) for name in names}
    return {name: scored(mark, points) for name, mark in marks.items()}


def _write_grades(
    job: str, points: dict[str, float], hidden: list[str], names: list[str], context: Context
) -> None:
    from snakedoop.reports.grades import write_class_page, write_grades

    scores = read_scores(names, points)
    write_grades(Path(layout.GRADES), list(points), scores)
    write_class_page(Path(layout.GRADES_PAGE), job, hidden, scores)
    for name in {*marked_submissions()} - {*names}:
        _remove_submission_results(name)


def marked_submissions() -> list[str]:
    return [file.stem for file in Path(layout.MARK).parent.glob("[!.]*.json") if is_ours(file)]


def _remove_submission_results(submission: str) -> None:
    """Remove a withdrawn submission's results, but not files that the teacher put beside them."""
    for file in (*_STUDENT_FILES, layout.MARK):
        remove(Path(file.format(submission=submission)))
    for kind in ("mark", "feedback"):
        remove(state_folder(f"{kind}/{submission}"))
    with contextlib.suppress(OSError):
        Path(layout.FEEDBACK.format(submission=submission)).parent.rmdir()
