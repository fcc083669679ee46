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
from snakedoop.processes.running import ProcessResult, follow, kill_family, transcribed

JvmKind = Literal["hadoop", "javac"]
_END = re.compile(r"snakedoop: ended with (-?\d+)(, and is ready for more)?\n")

_places: dict[JvmKind, list[Path]] = {}
resident_bytes = [0]  # of each JVM after use, which getrusage does not count for this process


def create_slots(folder: Path, each: int) -> None:
    """Create `each` slots per kind of JVM, for this process and those that it forks."""
    for kind in get_args(JvmKind):
        _places[kind] = [folder / f"{kind}{number}" for number in range(each)]
        for place in _places[kind]:
            (place / "work").mkdir(parents=True)
            os.mkfifo(place / "said")
            os.mkfifo(place / "turns")
            os.open(place / "turns", os.O_RDWR)


@contextmanager
def turn(kind: JvmKind) -> Iterator["SharedJvm | None"]:
    """Yield a free JVM, or None if all are busy. An interrupted JVM's slot is never reused."""
    place = next(filter(_take, _places.get(kind, ())), None)
    if not place:
        yield None
        return
    standby = SharedJvm(place)
    try:
        yield standby
    finally:
        if standby.is_fit:
            with suppress(OSError):  # if its folder cannot be emptied, it stays taken
                for entry in standby.folder.iterdir():
                    remove(entry)
                (place / "taken").rmdir()


def _take(place: Path) -> bool:
    try:
        (place / "taken").mkdir()
    except FileExistsError:
        return False
    return True


class SharedJvm:
    def __init__(self, place: Path) -> None:
        self._place, self.folder = place, place / "work"
        self.is_fit = True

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
        self.is_fit, ends = False, list[re.Match[str]]()
        said = os.open(self._place / "said", os.O_RDONLY | os.O_NONBLOCK)

        def up_to_the_end() -> Iterator[str]:
            for line in transcribed(said):
                if end := _END.fullmatch(line):
                    ends.append(end)
                    return
                yield line

        try:
            process = self._started(jvm, environment, said)
            (self._place / "arguments").write_bytes(os.fsencode("\0".join(arguments)))
            (self._place / "turns").write_bytes(b"+")
            output, timed_out = follow(process, up_to_the_end(), watch, timeout, ask_where=True)
            _note_memory(process)
            if ends and (timed_out or not ends[0][2]):
                _end(process, said)
        finally:
            os.close(said)
        self.is_fit = bool(ends)  # else this request may still be in the pipe
        return ProcessResult(int(ends[0][1]) if ends else 1, output, timed_out)

    def _started(self, jvm: Sequence[str], environment: Mapping[str, str], said: int) -> int:
        """Return the JVM's process id. Start it unless it is running with this same command."""
        note, alive = self._place / "process", _has_a_writer(said)
        os.set_blocking(said, True)
        if alive:
            process, _, command = note.read_text(encoding="ascii").partition(" ")
            if command == ascii(jvm):
                return int(process)
            _end(int(process), said)
        with (self._place / "turns").open("rb") as turns, (self._place / "said").open("wb") as out:
            started = subprocess.Popen(
                jvm, cwd=self.folder, env=environment, stdin=turns, stdout=out, stderr=out
            )
        note.write_text(f"{started.pid} {jvm!a}", encoding="ascii")
        return started.pid


def _note_memory(process: int) -> None:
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


def _end(process: int, said: int) -> None:
    kill_family(process)
    while os.read(said, 1 << 16):
        pass
