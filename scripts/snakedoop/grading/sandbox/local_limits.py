"""Limits without a container. They stop mistakes, but not a malicious program."""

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

_POLL_SECONDS = 0.1


class LocalLimits(LimitedEngine, frozen=True):
    jdk: Jdk

    def tuning(self, work: Workload) -> Tuning:
        return embedded_tuning(work, sys.executable)

    def _workspace_in(self, folder: Path) -> LimitedWorkspace:
        return _LocalLimitsWorkspace(folder, self.jdk, self.limits)


class _LocalLimitsWorkspace(LimitedWorkspace, LocalWorkspace):
    def __init__(self, folder: Path, jdk: Jdk, limits: Limits) -> None:
        super().__init__(folder, jdk, limits)
        self._exceeded: Resource | None = None
        self._max_bytes, self._closed = 0, threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._preexisting = set(psutil.process_iter())

    def receive(self, name: str) -> Path:
        """Return the folder, keeping only its regular files and folders, as a container does."""
        if (folder := self.folder / name).is_symlink():
            folder.unlink()
        for path, status in _walk(folder):
            if not stat.S_ISREG(status.st_mode) and not stat.S_ISDIR(status.st_mode):
                os.unlink(path)
        return folder

    def close(self) -> None:
        self._closed.set()
        self._kill_all()

    def _wrap_command(self, command: Sequence[str], with_input: bool) -> Sequence[str]:
        if not self._max_bytes:
            self._max_bytes = _size_of(self.folder) + (self.limits.output_mb << 20)
            self._watcher.start()
        return command

    def _exceeded_resource(self) -> Resource | None:
        self._enforce_limits()
        return self._exceeded

    def _watch(self) -> None:
        while not self._closed.wait(_POLL_SECONDS):
            self._enforce_limits()

    def _enforce_limits(self) -> None:
        memory, threads, parents = 0, 0, {}
        for process in self._processes():
            with contextlib.suppress(psutil.Error), process.oneshot():
                used = process.memory_info()
                memory += used.rss - getattr(used, "shared", 0)
                threads += process.num_threads()
                parents[process] = process.ppid()
        if threads > self.limits.processes:
            self._exceeded = self._exceeded or "processes"
        if memory > self.limits.memory_mb << 20:
            self._exceeded = self._exceeded or "memory"
        if self._max_bytes and _size_of(self.folder) > self._max_bytes:
            self._exceeded = self._exceeded or "output"
        if self._exceeded:
            self._kill_all()
        elif os.getpid() not in parents.values():  # orphans would keep the program's pipes open
            for process in parents:
                with contextlib.suppress(psutil.Error):
                    process.kill()

    def _processes(self) -> set[psutil.Process]:
        """Return the new processes whose working directory is in the folder, and their children."""
        found, children = [], dict[int, list[psutil.Process]]()
        for process in set(psutil.process_iter()) - self._preexisting:
            with contextlib.suppress(psutil.Error):
                children.setdefault(process.ppid(), []).append(process)
                if Path(process.cwd()).is_relative_to(self.folder.resolve()):
                    found.append(process)
        for process in found:
            found += children.pop(process.pid, [])
        return set(found)

    def _kill_all(self) -> None:
        """Kill the processes, suspending them all first so that none can fork meanwhile."""
        stopped: set[psutil.Process] = set()
        while running := self._processes() - stopped:
            stopped |= running
            for process in running:
                with contextlib.suppress(psutil.Error):
                    process.suspend()
        for process in stopped:
            with contextlib.suppress(psutil.Error):
                process.kill()


def _walk(folder: Path) -> Iterator[tuple[str, os.stat_result]]:
    for parent, folders, files in os.walk(folder):
        for name in (*folders, *files):
            with contextlib.suppress(OSError):  # it is gone already
                yield (path := os.path.join(parent, name)), os.lstat(path)


def _size_of(folder: Path) -> int:
    return sum(max(status.st_size, MIN_FILE_BYTES) for _, status in _walk(folder))
