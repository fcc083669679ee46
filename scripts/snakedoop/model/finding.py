"""What trials come to, and the few rows that show a fault."""

from msgspec import Struct

from snakedoop.model.schedule import Cause, TrialSchedule
from snakedoop.model.trace import RoundTrace

FINDING = "finding.json"  # in a counterexample's folder: all of it in one file, for the page


class TrialRun(Struct):
    """One run of a warm worker, judged."""

    schedule: TrialSchedule
    rounds: list[RoundTrace]
    parts: dict[str, bytes] = {}  # by file name
    errors: list[str] = []  # none if it is right
    crashed: bool = False
    stuck: bool = False

    @property
    def right(self) -> bool:
        return not self.errors

    @property
    def lines(self) -> list[bytes]:
        return sorted(line for part in self.parts.values() for line in part.splitlines())


class Finding(Struct):
    inputs: dict[str, bytes]  # by file name
    headers: list[str]  # the first line of each that has one
    rows: int
    expected: bytes | None  # none for a crash, which needs no oracle
    wrong: TrialRun
    right: TrialRun | None = None  # none if no schedule is known to be right
    causes: list[Cause] = []
    needs_its_combiner: bool = False  # to go wrong, although both schedules run it alike


class TrialResults(Struct):
    count: int = 0
    finding: Finding | None = None
    obstacle: str = ""  # why none could be run
    unanswered: bool = False  # the obstacle is the oracle, and not the program
