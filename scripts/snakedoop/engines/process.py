"""Running a program, with its output going to the step's log as it comes."""

import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from snakedoop.errors import UserError

_KEPT_LINES = 20_000


@dataclass(frozen=True)
class Finished:
    status: int
    output: str
    timed_out: bool = False

    def required(self, purpose: str) -> str:
        if self.status != 0:
            ending = "\n".join(self.output.strip().splitlines()[-12:])
            raise UserError(f"Could not {purpose}:\n{ending}")
        return self.output


def run_logged(
    command: Sequence[str],
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    stdin: IO[bytes] | None = None,
    watch: Callable[[str], None] = lambda line: None,
    timeout: float | None = None,
) -> Finished:
    print("$", *command, flush=True)
    lines: deque[str] = deque(maxlen=_KEPT_LINES)
    timed_out = threading.Event()
    with subprocess.Popen(
        command,
        cwd=cwd,
        env=env,
        stdin=stdin or subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        assert process.stdout is not None

        def time_out() -> None:
            timed_out.set()
            _kill(process)

        timer = threading.Timer(timeout or threading.TIMEOUT_MAX, time_out)
        timer.daemon = True
        timer.start()
        try:
            for raw in process.stdout:
                sys.stdout.buffer.write(raw)
                sys.stdout.buffer.flush()
                lines.append(raw.decode(errors="replace"))
                watch(lines[-1])
        except BaseException:
            _kill(process)
            raise
        finally:
            timer.cancel()
    return Finished(process.returncode, "".join(lines), timed_out.is_set())


def _kill(process: "subprocess.Popen[bytes]") -> None:
    """With the programs that it started, such as Streaming's tasks."""
    import psutil  # slow to import, and seldom needed

    try:
        family = [
            psutil.Process(process.pid),
            *psutil.Process(process.pid).children(recursive=True),
        ]
    except psutil.NoSuchProcess:
        return
    for member in family:
        try:
            member.kill()
        except psutil.NoSuchProcess:
            continue
