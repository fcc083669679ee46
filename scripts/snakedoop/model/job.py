"""A job: a task, the program that attempts it, and how its result is shown."""

from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from snakedoop.model.program import Program
from snakedoop.model.settings import RunSettings
from snakedoop.model.task import Task


class Chart(Struct, frozen=True, forbid_unknown_fields=True):
    """A chart of the result. The query returns `label`, `value` and optionally `series`."""

    title: str
    kind: Literal["bars", "lines", "heat"]
    query: str
    full: float | None = None  # the value of a bar that fills the width, if not the largest


class Job(Struct, frozen=True):
    name: str
    folder: Path
    task: Task
    program: Program | None  # none if only outputs that were made elsewhere are checked
    description: str = ""
    summary: str | None = None  # SQL for the lines of the summary
    chart: Chart | None = None
    settings_key: str | None = None  # its section of `jobs` in the configuration
    answers: Path | None = None  # a Python file that gives the expected rows for `exact`
    reducers: int | None = None  # the number of reducers that the job requires

    def run_settings(self, configured: RunSettings) -> RunSettings:
        """Apply the job's number of reducers. A `part` rule disables the configured number."""
        reducers = self.reducers or (None if self.task.rules.part else configured.reducers)
        return replace(configured, reducers=reducers)

    @property
    def declarations(self) -> list[Path]:
        """The job's job.yaml, and that of its reference job."""
        return [folder / "job.yaml" for folder in (self.folder, *self.task.oracle.job_folders)]

    @property
    def tables(self) -> list[str]:
        return [table.name for table in self.task.inputs]

    @property
    def programs(self) -> list[Program]:
        return [*filter(None, [self.program]), *self.task.oracle.programs]

    @property
    def files(self) -> list[Path]:
        """Every file that the job is made of."""
        program_files = (file for program in self.programs for file in program.files)
        return [*self.declarations, *self.task.sources, *program_files]
