"""The verdict of one check, and the validation report that lists all verdicts."""

from msgspec import Struct

from snakedoop.errors import UserError
from snakedoop.model.finding import Finding, TrialResults
from snakedoop.model.schedule import Cause

REPORT_FORMAT = 1
MAX_ERRORS = 20
NO_ROWS = "no row to compare: the job wrote none, and none was expected"


class Counterexample(Struct):
    causes: list[Cause]  # none if the job is wrong under every schedule that was tried
    rows: int
    folder: str
    story: list[str]  # a headline, and then what happened


class Verdict(Struct):
    dataset: str
    job: str
    engine: str
    passed: bool = False
    expected_rows: int = 0
    actual_rows: int = 0
    matching_rows: int = 0
    mismatching_rows: int = 0
    rejected_rows: int = 0  # input rows that ingest set aside
    cause: str = ""  # why it failed, in one line
    errors: list[str] = []
    trials: int = 0  # the number of trials that ran
    untried: str = ""  # why no trial could run, although trials were enabled
    counterexample: Counterexample | None = None
    oracle: str = "duckdb"  # or spark, expected.py or reference
    output_at: str = ""  # the URI of an output that was not brought to this machine
    changed_cells: int = 0  # input cells that the hub writes differently from their source

    @property
    def compared(self) -> bool:
        """Whether the expected or the actual output had any row."""
        return self.expected_rows > 0 or self.actual_rows > 0


class DetailedVerdict(Verdict):
    """A verdict with the evidence behind it, which the validation report does not store."""

    finding: Finding | None = None  # the rows and traces of the counterexample
    crash: UserError | None = None  # why the plain run failed, if it did
    trial_results: TrialResults | None = None
    wrong_format: bool = False  # most lines of the output do not split into its columns
    student_errors: list[str] = []  # `errors`, without the advice to change job.yaml

    def for_report(self) -> Verdict:
        return Verdict(*(getattr(self, field) for field in Verdict.__struct_fields__))


class Report(Struct):
    format: int
    passed: bool
    checks: list[Verdict]
    errors: list[str] = []  # what failed outside any check


def build_report(checks: list[Verdict], errors: list[str]) -> Report:
    passed = bool(checks) and not errors and all(check.passed for check in checks)
    return Report(REPORT_FORMAT, passed, checks, errors)
