"""Forty small Java submissions, a third of them faulty, on two datasets."""

import csv
from pathlib import Path

from benchmarks.contenders import Snakedoop
from benchmarks.small_job import SOURCE, write_task
from snakedoop.layout import GRADES

STUDENTS = 40
# (text in the correct program, its replacement, the expected score)
_FAULTS = (
    ("// marked", "job.setCombinerClass(Mean.class);", "2"),
    ("offset.get() > 0", "offset.get() > 30", "0"),
    ("offset.get() > 0", "offset.get() >= 0", "0"),
    ("sum / count", "sum / total", "0"),
)


def grade(folder: Path, sample: Path, final: Path, trusted: bool) -> tuple[float, bool]:
    """Grade the class from scratch. Return the seconds, and whether all scores are as expected."""
    ours = Snakedoop(
        folder,
        {},
        job_folders=["mean"],
        datasets={"sample": {"trips": str(sample)}, "final": {"trips": str(final)}},
        grade={"job": "mean", "submissions": "handins", "hidden": ["final"], "trusted": trusted},
    )
    write_task(folder / "mean")
    wanted = {}
    for number in range(STUDENTS):
        old, new, score = _FAULTS[number // 3 % 4] if number % 3 == 2 else ("", "", "3")
        (own := folder / "handins" / f"student {number:02}").mkdir(parents=True)
        (own / SOURCE.name).write_text(f"// {own.name}\n{SOURCE.read_text().replace(old, new)}")
        wanted[own.name] = score
    seconds = ours.run("grade")
    with (folder / GRADES).open(encoding="utf-8") as file:
        return seconds, wanted == {row["submission"]: row["score"] for row in csv.DictReader(file)}
