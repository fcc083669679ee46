"""What the engines that run Hadoop have to supply."""

from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar

from msgspec import Struct

from snakedoop.build.host import JavaHost
from snakedoop.engines.storage import LocalStorage
from snakedoop.model.budget import Budget
from snakedoop.processes.workspace import Workspace


class Hadoop(JavaHost, frozen=True):
    """Hadoop engines differ in where a command runs, in where files lie, and in their tuning."""

    isolates_tasks: ClassVar[bool] = True  # each task has a JVM of its own
    reads_uris: ClassVar[bool] = True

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
