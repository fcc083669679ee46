"""Writing to the terminal and to the run's pipeline.log."""

import contextlib
import os
import time

from snakedoop.layout import PIPELINE_LOG

_TERMINAL = 2
_CLEAR_LINE = "\r\x1b[K"
IS_LIVE = os.isatty(_TERMINAL) and os.environ.get("TERM") != "dumb"


def say(text: str) -> None:
    show(text)
    note(text)


def note(text: str) -> None:
    """Write a line to the log only."""
    with contextlib.suppress(OSError), PIPELINE_LOG.open("a", encoding="utf-8") as log:
        log.write(f"{time.strftime('%H:%M:%S')} {text}\n")


def show(text: str) -> None:
    """Write a line to the terminal only, as when there is no run and so no log."""
    _write(f"{_CLEAR_LINE if IS_LIVE else ''}{text}\n")


def status(text: str) -> None:
    """Show a status line, which the next line overwrites."""
    _write(_CLEAR_LINE + text[: (os.get_terminal_size(_TERMINAL).columns or 80) - 1])


def _write(text: str) -> None:
    with contextlib.suppress(OSError):
        os.write(_TERMINAL, text.encode(errors="backslashreplace"))
