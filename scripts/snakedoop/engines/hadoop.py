"""The interface of the engines that run Hadoop."""

from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar

from msgspec import Struct

from snakedoop.build.host import JavaHost
from snakedoop.engines.storage import LocalStorage
from snakedoop.model.budget import Budget
from snakedoop.processes.workspace import Workspace


class Hadoop(JavaHost, frozen=True):
    """The base of the Hadoop engines, which differ in workspace, storage and tuning."""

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
    """An engine's Hadoop properties and JVM options. The user's properties override them."""

    properties: Mapping[str, object]
    jvm_options: list[str] = []
