"""JVMs that live as long as a run, and are reused by small jobs and by `javac`.

Each has a slot: a folder with its working directory and two named pipes. The Java side is
snakedoop.launch.SharedJvm, which exits when its input pipe has no writer left.
"""

import os
import re
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, get_args

from snakedoop import logs
from snakedoop.files import remove
from snakedoop.processes.running import ProcessResult, follow, kill_process_tree, transcribed

JvmKind = Literal["hadoop", "javac"]
_END = re.compile(r"snakedoop: ended with (-?\d+)(, and is ready for more)?\n")

_slots: dict[JvmKind, list[Path]] = {}
resident_bytes = [0]  # of each JVM after use, which getrusage does not count for this process


def create_slots(folder: Path, each: int) -> None:
    """Create `each` slots per kind of JVM, for this process and those that it forks."""
    for kind in get_args(JvmKind):
        _slots[kind] = [folder / f"{kind}{number}" for number in range(each)]
        for slot in _slots[kind]:
            (slot / "work").mkdir(parents=True)
            os.mkfifo(slot / "said")
            os.mkfifo(slot / "turns")
            os.open(slot / "turns", os.O_RDWR)


@contextmanager
def turn(kind: JvmKind) -> Iterator["SharedJvm | None"]:
    """Yield a free JVM, or None if all are busy. An interrupted JVM's slot is never reused."""
    slot = next(filter(_take, _slots.get(kind, ())), None)
    if not slot:
        yield None
        return
    jvm = SharedJvm(slot)
    try:
        yield jvm
    finally:
        if jvm.is_reusable:
            with suppress(OSError):  # if its folder cannot be emptied, it stays taken
                for entry in jvm.folder.iterdir():
                    remove(entry)
                (slot / "taken").rmdir()


def _take(slot: Path) -> bool:
    try:
        (slot / "taken").mkdir()
    except FileExistsError:
        return False
    return True


class SharedJvm:
    def __init__(self, slot: Path) -> None:
        self._slot, self.folder = slot, slot / "work"
        self.is_reusable = True

    def run(
        self,
        jvm: Sequence[str],
        arguments: Sequence[str],
        environment: Mapping[str, str],
        watch: Callable[[str], None],
        timeout: float | None,
    ) -> ProcessResult:
        """Run the arguments in the JVM. Start it with the command `jvm` first, if necessary."""
        logs.transcript.info(f"$ {' '.join([*jvm, *arguments])}\n")
        self.is_reusable, ends = False, list[re.Match[str]]()
        pipe = os.open(self._slot / "said", os.O_RDONLY | os.O_NONBLOCK)

        def until_end_marker() -> Iterator[str]:
            for line in transcribed(pipe):
                if end := _END.fullmatch(line):
                    ends.append(end)
                    return
                yield line

        try:
            process = self._ensure_started(jvm, environment, pipe)
            (self._slot / "arguments").write_bytes(os.fsencode("\0".join(arguments)))
            (self._slot / "turns").write_bytes(b"+")
            output, timed_out = follow(process, until_end_marker(), watch, timeout, ask_where=True)
            _record_memory(process)
            if ends and (timed_out or not ends[0][2]):
                _kill_and_drain(process, pipe)
        finally:
            os.close(pipe)
        self.is_reusable = bool(ends)  # else this request may still be in the pipe
        return ProcessResult(int(ends[0][1]) if ends else 1, output, timed_out)

    def _ensure_started(self, jvm: Sequence[str], environment: Mapping[str, str], pipe: int) -> int:
        """Return the JVM's process id. Start it unless it is running with this same command."""
        pid_file, alive = self._slot / "process", _has_a_writer(pipe)
        os.set_blocking(pipe, True)
        if alive:
            process, _, command = pid_file.read_text(encoding="ascii").partition(" ")
            if command == ascii(jvm):
                return int(process)
            _kill_and_drain(int(process), pipe)
        with (self._slot / "turns").open("rb") as turns, (self._slot / "said").open("wb") as out:
            started = subprocess.Popen(
                jvm, cwd=self.folder, env=environment, stdin=turns, stdout=out, stderr=out
            )
        pid_file.write_text(f"{started.pid} {jvm!a}", encoding="ascii")
        return started.pid


def _record_memory(process: int) -> None:
    import psutil  # slow to import, but the fork server has preloaded it

    with suppress(psutil.Error):
        resident_bytes.append(psutil.Process(process).memory_info().rss)


def _has_a_writer(pipe: int) -> bool:
    """Drain a non-blocking pipe, and return whether it still has a writer."""
    try:
        while os.read(pipe, 1 << 16):
            pass
    except BlockingIOError:
        return True
    return False


def _kill_and_drain(process: int, pipe: int) -> None:
    kill_process_tree(process)
    while os.read(pipe, 1 << 16):
        pass
