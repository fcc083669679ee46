"""Writing the teacher's reports: grades.csv and an overview page of the class."""

from collections.abc import Mapping
from pathlib import Path
from statistics import median

from snakedoop.files import write_rows
from snakedoop.formulas import guarded
from snakedoop.grading.scores import KINDS, Score, named, plain, title_of
from snakedoop.model.grading import OTHER_COLUMNS, Kind
from snakedoop.reports.flow import flows
from snakedoop.reports.html import write_html

# Shared by the templates of the class page and the feedback page.
HELPERS = {"kinds": KINDS, "named": named, "plain": plain, "title_of": title_of, "flows": flows}


def write_grades(target: Path, parts: list[str], scores: Mapping[str, Score]) -> None:
    *first, last = OTHER_COLUMNS
    rows = [
        [
            guarded(score.mark.submission),
            *map(plain, [score.total, score.out_of, *(part.score for part in score.parts)]),
            guarded(score.note),
        ]
        for score in scores.values()
    ]
    write_rows(target, [*first, *parts, last], rows)


def write_class_page(
    target: Path, job: str, hidden: list[str], scores: Mapping[str, Score]
) -> None:
    """Write the class overview. `scores` is keyed by the name of each feedback folder."""
    having: dict[Kind, list[str]] = {}
    for name, score in scores.items():
        for kind in dict.fromkeys(k for fault in score.mark.all_faults for k in fault.kinds):
            having.setdefault(kind, []).append(name)
    write_html(
        target,
        "grades.html",
        job=job,
        hidden=hidden,
        scores=scores,
        median=median(score.total for score in scores.values()),
        commonest=sorted(having.items(), key=lambda found: -len(found[1])),
        **HELPERS,
    )
