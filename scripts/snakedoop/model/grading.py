"""A class and its assignment, and what became of each submission."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from snakedoop.errors import UserError
from snakedoop.model.config import Grade
from snakedoop.model.finding import Finding
from snakedoop.model.limits import Resource
from snakedoop.model.schedule import Cause
from snakedoop.model.tables import Table

TRIALS = "trials"  # the part that is no dataset
OTHER_COLUMNS = ("submission", "score", "out_of", "note")

_OfItsFiles = Literal["unreadable", "no program", "unclear", "compile"]
_OfARun = Literal["crash", "format", "rows", "in trials", "ungraded"]
Kind = Literal[_OfItsFiles, _OfARun, Resource, Cause]


class SubmissionError(UserError):
    def __init__(self, kind: Kind, words: str) -> None:
        super().__init__(words)
        self.kind: Kind = kind


class Submission(Struct, frozen=True):
    name: str  # as people see it
    files: dict[str, Path]  # plain ones, by their paths within it
    links: list[str] = []  # which are left out
    obstacle: tuple[Kind, str] | None = None  # why its files cannot be listed


class Course(Struct, frozen=True):
    settings: Grade
    datasets: list[str]
    hidden: list[str]
    points: dict[str, float]  # of each part: the datasets, and then TRIALS unless there are none
    # By the name of their files in results. An error stops only the steps that ask for them.
    found: dict[str, Submission] | UserError

    @property
    def job(self) -> str:
        return self.settings.job

    @property
    def submissions(self) -> dict[str, Submission]:
        if isinstance(self.found, UserError):
            raise self.found
        return self.found


class AssignmentBrief(Struct, frozen=True):
    """What every student of the class may know."""

    job: str
    arguments: list[str]  # of a Java program
    output: Table
    points: dict[str, float]
    hidden: list[str]


class Fault(Struct):
    kinds: list[Kind]
    dataset: str = ""
    hidden: bool = False  # then its student may see only the fields up to here
    lines: list[str] = []
    differences: list[list[str]] = []  # the first few
    finding: Finding | None = None
    story: list[str] = []  # of the finding: a headline, and then what happened

    def for_its_student(self) -> "Fault":
        return Fault(self.kinds, self.dataset, hidden=True) if self.hidden else self


class Mark(Struct):
    """It has no points, so they can be changed without running anything again."""

    submission: str
    program: str = ""  # what was run, in words
    remarks: list[str] = []
    obstacle: Fault | None = None  # why nothing could be run
    right: list[str] = []  # the parts that earn their points
    faults: dict[str, Fault] = {}  # by part

    @property
    def all_faults(self) -> list[Fault]:
        return [self.obstacle] if self.obstacle else [*self.faults.values()]
