"""The dependencies between kinds of step, and each step's time and memory in its last run."""

from msgspec import Struct


class StepTime(Struct):
    kind: str
    subject: str
    failed: bool
    seconds: float | None = None  # none if it has not finished
    peak_mb: int = 0


class StepGraph(Struct):
    steps: list[StepTime]
    edges: list[tuple[str, str]]  # between kinds
