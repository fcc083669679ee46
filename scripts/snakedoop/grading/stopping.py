"""Interrupting the work on a submission, at a deadline or at the user's signal."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

from snakedoop.model.limits import LimitError


class _TimeIsUp(BaseException):
    """The alarm. It derives from BaseException so that no `except Exception` swallows it."""


@contextmanager
def deadline(minutes: float, work: str) -> Iterator[None]:
    """Raise LimitError if the block takes too long. This works only in the main thread."""
    timed_out = False

    def on_alarm(*_: object) -> None:
        nonlocal timed_out
        timed_out = True
        raise _TimeIsUp

    before = signal.signal(signal.SIGALRM, on_alarm)
    try:
        signal.setitimer(signal.ITIMER_REAL, 60 * minutes)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    except (_TimeIsUp, Exception):  # DuckDB replaces _TimeIsUp with its own error
        if not timed_out:
            raise
        raise LimitError("time", f"{work} took more than {60 * minutes:g} seconds.") from None
    finally:
        signal.signal(signal.SIGALRM, before)


@contextmanager
def honouring_interrupts() -> Iterator[None]:
    """Raise KeyboardInterrupt after Ctrl-C, even if the block caught it as a submission's fault."""
    stopped = False

    def stop(*_: object) -> None:
        nonlocal stopped
        stopped = True
        raise KeyboardInterrupt

    numbers = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    before = {number: signal.signal(number, stop) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    if stopped:
        raise KeyboardInterrupt
