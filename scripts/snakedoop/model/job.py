"""A job: a task, the program that attempts it, and how its result is shown."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from snakedoop.model.inputs import Input
from snakedoop.model.program import Program
from snakedoop.model.schedule import Schedule
from snakedoop.model.tables import Table
from snakedoop.model.task import Task


class Chart(Struct, frozen=True, forbid_unknown_fields=True):
    """A picture of the result. Its query gives `label` and `value`, and perhaps `series`."""

    title: str
    kind: Literal["bars", "lines", "heat"]
    query: str
    full: float | None = None  # the value of a bar that fills the width, if not the largest


class Reference(Struct, frozen=True):
    """Another job, whose plain run says what is right."""

    folder: Path
    program: Program
    tables: list[str]
    output: Table
    reducers: int | None

    def among(self, inputs: Sequence[Input]) -> list[Input]:
        by_name = {given.table.name: given for given in inputs}
        return [by_name[table] for table in self.tables]

    def schedule(self, offered: Schedule) -> Schedule:
        """The plain run has one reducer, unless the job needs another number."""
        return Schedule(self.reducers, offered.properties)


class Job(Struct, frozen=True):
    name: str
    folder: Path
    task: Task
    program: Program | None  # none if only outputs that were made elsewhere are checked
    description: str = ""
    summary: str | None = None  # SQL for the lines of the summary
    chart: Chart | None = None
    settings_key: str | None = None  # its section of `jobs` in the configuration
    answers: Path | None = None  # Python that gives its rows on `exact`
    reducers: int | None = None  # the number that it needs
    reference: Reference | None = None

    def schedule(self, offered: Schedule) -> Schedule:
        """Where each row has its part file, only the job decides their number."""
        reducers = self.reducers or (None if self.task.rules.part else offered.reducers)
        return replace(offered, reducers=reducers)

    @property
    def declarations(self) -> list[Path]:
        """Its own, and that of its reference."""
        return [job.folder / "job.yaml" for job in (self, self.reference) if job]

    @property
    def tables(self) -> list[str]:
        return [table.name for table in self.task.inputs]

    @property
    def reference_of_trials(self) -> Reference | None:
        """They have no Spark. If only Spark can tell what is right, they go by the plain run."""
        if self.program and self.task.spark_queries and not self.task.queries:
            return Reference(
                self.folder, self.program, self.tables, self.task.output, self.reducers
            )
        return self.reference

    @property
    def programs(self) -> list[Program]:
        return [*filter(None, [self.program, self.reference.program if self.reference else None])]

    @property
    def files(self) -> list[Path]:
        """All of the user's that it is made of."""
        files = [*self.declarations, *self.task.sources]
        for program in self.programs:
            script = program.script()
            files += [*program.recipe().sources, *(script.files.values() if script else ())]
        return files
