"""Running a program and streaming its output to the transcript."""

import codecs
import os
import signal
import subprocess
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from snakedoop import logs
from snakedoop.errors import MachineError

_MAX_LINES = 20_000
_STACK_DUMP_SECONDS = 1
_MAX_LINE_LENGTH = 8192  # longer lines are truncated, except in the transcript


@dataclass(frozen=True)
class ProcessResult:
    status: int
    output: str
    timed_out: bool = False

    def required(self, purpose: str) -> str:
        if self.status != 0:
            ending = "\n".join(self.output.strip().splitlines()[-12:])
            raise MachineError(f"Could not {purpose}:\n{ending}")
        return self.output


def run_logged(
    command: Sequence[str],
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    stdin: IO[bytes] | None = None,
    watch: Callable[[str], None] = lambda line: None,
    timeout: float | None = None,
    ask_where: bool = False,
) -> ProcessResult:
    """Run a command. With `ask_where`, send SIGQUIT for a stack dump before a timeout kill."""
    logs.transcript.info(f"$ {' '.join(command)}\n")
    with subprocess.Popen(
        command,
        cwd=cwd,
        env=env,
        stdin=stdin or subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        assert process.stdout is not None
        lines = transcribed(process.stdout.fileno())
        output, timed_out = follow(process.pid, lines, watch, timeout, ask_where)
    return ProcessResult(process.returncode, output, timed_out)


def follow(
    process: int,
    lines: Iterable[str],
    watch: Callable[[str], None],
    timeout: float | None,
    ask_where: bool,
) -> tuple[str, bool]:
    """Read a process's output. Return its last lines, and whether the process timed out."""
    tail: deque[str] = deque(maxlen=_MAX_LINES)
    timed_out = threading.Event()

    def time_out() -> None:
        timed_out.set()
        if ask_where:
            _signal_tree(process, signal.SIGQUIT)
            time.sleep(_STACK_DUMP_SECONDS)
        kill_process_tree(process)

    timer = threading.Timer(timeout or threading.TIMEOUT_MAX, time_out)
    timer.daemon = True
    timer.start()
    try:
        for line in lines:
            tail.append(line)
            watch(line)
    except BaseException:
        kill_process_tree(process)
        raise
    finally:
        timer.cancel()
    return "".join(tail), timed_out.is_set()


def transcribed(descriptor: int) -> Iterator[str]:
    blocks = iter(lambda: os.read(descriptor, 1 << 16), b"")
    pending = ""
    for text in codecs.iterdecode(blocks, "utf-8", errors="replace"):
        logs.transcript.info(text)
        *whole, rest = (pending + text).split("\n")
        yield from (f"{line[:_MAX_LINE_LENGTH]}\n" for line in whole)
        pending = rest[:_MAX_LINE_LENGTH]
    if pending:
        yield pending


def kill_process_tree(process: int) -> None:
    """Kill a process and its descendants, such as Streaming's tasks."""
    _signal_tree(process, signal.SIGKILL)


def _signal_tree(process: int, number: int) -> None:
    import psutil  # slow to import, and seldom needed

    try:
        tree = [psutil.Process(process), *psutil.Process(process).children(recursive=True)]
    except psutil.NoSuchProcess:
        return
    for member in tree:
        try:
            member.send_signal(number)
        except psutil.NoSuchProcess:
            continue
