"""The task, datasets and settings that every submission is graded against."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from snakedoop.config.job_yaml import Declaration
from snakedoop.model.inputs import Input
from snakedoop.model.settings import RunSettings
from snakedoop.model.task import Task


class Dataset(Struct, frozen=True):
    name: str
    hidden: bool
    inputs: Sequence[Input]
    expected: Path  # the right answer's rows


class Assignment(Struct, frozen=True):
    name: str
    folder: Path
    declared: Declaration  # only the way its program is called is used
    task: Task
    settings: RunSettings
    datasets: Sequence[Dataset]
    has_trials: bool
