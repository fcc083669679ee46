"""A step's output: its size-capped log, and the status feed that the console reads."""

import contextlib
import json
import logging
import os
from pathlib import Path

from snakedoop import logs
from snakedoop.layout import SCRATCH

STATUS_FEED = SCRATCH / "news"  # JSON lines: [step, is_notice, text]
KEPT_BYTES = 1 << 20  # from each end of a long log


class CappedLog(logging.Handler):
    """A log that drops its middle when too long. It is unbuffered, as a step may be killed."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        path.parent.mkdir(parents=True, exist_ok=True)
        self.descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o666)

    def emit(self, record: logging.LogRecord) -> None:
        ending = "" if record.name == logs.transcript.name else "\n"
        self.write(record.getMessage() + ending)

    def write(self, text: str) -> None:
        with contextlib.suppress(OSError):  # a full disk shows in the work itself
            os.write(self.descriptor, text.encode(errors="backslashreplace"))
            size = os.fstat(self.descriptor).st_size
            if size > 3 * KEPT_BYTES:
                end = os.pread(self.descriptor, KEPT_BYTES, size - KEPT_BYTES)
                os.ftruncate(self.descriptor, KEPT_BYTES)
                os.write(self.descriptor, b"\n[The middle of this log is left out.]\n" + end)


class _StatusFeed(logging.Handler):
    def __init__(self, step: str) -> None:
        super().__init__()
        self._step = step

    def emit(self, record: logging.LogRecord) -> None:
        line = json.dumps([self._step, record.name == logs.notices.name, record.getMessage()])
        with contextlib.suppress(OSError), STATUS_FEED.open("a", encoding="ascii") as feed:
            feed.write(f"{line}\n")


def take_over_output(step: str, path: Path) -> CappedLog:
    STATUS_FEED.parent.mkdir(parents=True, exist_ok=True)
    log = CappedLog(path)
    os.dup2(log.descriptor, 1)
    os.dup2(log.descriptor, 2)
    logging.getLogger("snakedoop").setLevel(logging.INFO)
    for logger in (logs.transcript, logs.notices):
        logger.addHandler(log)
    for logger in (logs.progress, logs.notices):
        logger.addHandler(_StatusFeed(step))
    return log
