"""What every engine is, and what those that run Hadoop have to supply."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import ClassVar

from msgspec import Struct

from snakedoop.engines.storage import LocalStorage
from snakedoop.model.budget import Budget
from snakedoop.processes.shared_jvms import Kind
from snakedoop.processes.workspace import Workspace


class Engine(Struct, frozen=True):
    name: ClassVar[str]


class Simulator(Engine, frozen=True):
    """Python stands in for Hadoop."""

    name: ClassVar[str] = "simulator"


class Hadoop(Engine, frozen=True):
    """They differ in where a command runs, in where files lie, and in their tuning."""

    release: ClassVar[int | None] = None  # the Java to compile for, unless a program says
    isolates_tasks: ClassVar[bool] = True  # each has a JVM of its own
    reads_uris: ClassVar[bool] = True

    @property
    def has_usual_libraries(self) -> bool:
        """Those of `hadoop classpath`, which Maven's client lacks."""
        return False

    def workspace(self) -> AbstractContextManager[Workspace]:
        raise NotImplementedError

    def trial_workspace(self) -> AbstractContextManager[Workspace]:
        return self.workspace()

    def shared_workspace(self, kind: Kind) -> AbstractContextManager[Workspace]:
        """For Hadoop's client or `javac`, where a JVM that others have used will do."""
        return self.workspace()

    def storage(self, space: Workspace, classpath: list[str], label: str) -> LocalStorage:
        raise NotImplementedError

    def tuning(self, work: "Workload") -> "Tuning":
        raise NotImplementedError


class Workload(Struct, frozen=True):
    label: str  # DATASET/JOB
    input_bytes: int
    fit_reducers: bool
    budget: Budget
    folder: Path


class Tuning(Struct, frozen=True):
    """The user's own properties win over these."""

    properties: Mapping[str, object]
    jvm_options: list[str] = []
