"""What every submission of a class is held to."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from snakedoop.config.job_yaml import Declaration
from snakedoop.model.settings import RunSettings
from snakedoop.model.task import Expected, Task


class Dataset(Struct, frozen=True):
    name: str
    hidden: bool
    expected: Expected


class Assignment(Struct, frozen=True):
    name: str
    folder: Path
    declared: Declaration  # of its program, only how it is called counts
    task: Task
    settings: RunSettings
    datasets: Sequence[Dataset]
    has_trials: bool
