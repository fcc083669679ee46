"""The base of the engines that can build JARs, with a workspace in which Java's tools run."""

from contextlib import AbstractContextManager
from typing import ClassVar

from snakedoop.model.engine import Engine
from snakedoop.processes.shared_jvms import JvmKind
from snakedoop.processes.workspace import Workspace


class JavaHost(Engine, frozen=True):
    release: ClassVar[int | None] = None  # the Java to compile for, unless a program names one

    @property
    def has_hadoop_classpath(self) -> bool:
        """Whether the engine has the libraries of `hadoop classpath`, unlike Maven's client."""
        return False

    def workspace(self) -> AbstractContextManager[Workspace]:
        raise NotImplementedError

    def trial_workspace(self) -> AbstractContextManager[Workspace]:
        return self.workspace()

    def shared_workspace(self, kind: JvmKind) -> AbstractContextManager[Workspace]:
        """Return a workspace for Hadoop's client or `javac`, with a shared JVM if possible."""
        return self.workspace()
