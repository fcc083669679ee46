"""Limits without a container. They stop a mistake, and not a program that means harm."""

import contextlib
import os
import stat
import sys
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

import psutil

from snakedoop.engines.hadoop import Tuning, Workload
from snakedoop.engines.local import LocalWorkspace, embedded_tuning
from snakedoop.grading.sandbox.limited import MIN_FILE_BYTES, LimitedEngine, LimitedWorkspace
from snakedoop.model.limits import Limits, Resource
from snakedoop.processes.workspace import Jdk

_SECONDS_BETWEEN_LOOKS = 0.1


class LocalLimits(LimitedEngine, frozen=True):
    jdk: Jdk

    def tuning(self, work: Workload) -> Tuning:
        return embedded_tuning(work, sys.executable)

    def _workspace_in(self, folder: Path) -> LimitedWorkspace:
        return _LocalLimitsWorkspace(folder, self.jdk, self.limits)


class _LocalLimitsWorkspace(LimitedWorkspace, LocalWorkspace):
    def __init__(self, folder: Path, jdk: Jdk, limits: Limits) -> None:
        super().__init__(folder, jdk, limits)
        self._passed: Resource | None = None
        self._most_bytes, self._closed = 0, threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._older = set(psutil.process_iter())

    def receive(self, name: str) -> Path:
        """Only plain files count, as in a container."""
        if (folder := self.folder / name).is_symlink():
            folder.unlink()
        for path, status in _below(folder):
            if not stat.S_ISREG(status.st_mode) and not stat.S_ISDIR(status.st_mode):
                os.unlink(path)
        return folder

    def close(self) -> None:
        self._closed.set()
        self._end_all()

    def _placed(self, command: Sequence[str], with_input: bool) -> Sequence[str]:
        if not self._most_bytes:
            self._most_bytes = _size_of(self.folder) + (self.limits.output_mb << 20)
            self._watcher.start()
        return command

    def _used_up(self) -> Resource | None:
        self._look()
        return self._passed

    def _watch(self) -> None:
        while not self._closed.wait(_SECONDS_BETWEEN_LOOKS):
            self._look()

    def _look(self) -> None:
        memory, threads, parents = 0, 0, {}
        for member in self._members():
            with contextlib.suppress(psutil.Error), member.oneshot():
                used = member.memory_info()
                memory += used.rss - getattr(used, "shared", 0)
                threads += member.num_threads()
                parents[member] = member.ppid()
        if threads > self.limits.processes:
            self._passed = self._passed or "processes"
        if memory > self.limits.memory_mb << 20:
            self._passed = self._passed or "memory"
        if self._most_bytes and _size_of(self.folder) > self._most_bytes:
            self._passed = self._passed or "output"
        if self._passed:
            self._end_all()
        elif os.getpid() not in parents.values():  # what is left would hold its streams open
            for member in parents:
                with contextlib.suppress(psutil.Error):
                    member.kill()

    def _members(self) -> set[psutil.Process]:
        """Those that work in the folder, whoever their parent is by now, and their children."""
        found, children = [], dict[int, list[psutil.Process]]()
        for process in set(psutil.process_iter()) - self._older:
            with contextlib.suppress(psutil.Error):
                children.setdefault(process.ppid(), []).append(process)
                if Path(process.cwd()).is_relative_to(self.folder.resolve()):
                    found.append(process)
        for process in found:
            found += children.pop(process.pid, [])
        return set(found)

    def _end_all(self) -> None:
        """They are stopped first, so that none starts another meanwhile."""
        stopped: set[psutil.Process] = set()
        while running := self._members() - stopped:
            stopped |= running
            for member in running:
                with contextlib.suppress(psutil.Error):
                    member.suspend()
        for member in stopped:
            with contextlib.suppress(psutil.Error):
                member.kill()


def _below(folder: Path) -> Iterator[tuple[str, os.stat_result]]:
    for parent, folders, files in os.walk(folder):
        for name in (*folders, *files):
            with contextlib.suppress(OSError):  # it is gone already
                yield (path := os.path.join(parent, name)), os.lstat(path)


def _size_of(folder: Path) -> int:
    return sum(max(status.st_size, MIN_FILE_BYTES) for _, status in _below(folder))
