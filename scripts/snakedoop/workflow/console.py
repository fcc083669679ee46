"""The status line of running steps: live on a terminal, and printed periodically elsewhere."""

import contextlib
import json
import threading
import time

from snakedoop.freshness.step import label
from snakedoop.steps.step_log import STATUS_FEED
from snakedoop.workflow import terminal

_REMINDER_SECONDS = 30
_FRAME_SECONDS = 0.2


class Console:
    def __init__(self) -> None:
        self._running: dict[str, float] = {}  # each step's start time
        self._progress: dict[str, str] = {}
        self._total = self._finished = self._failed = self._feed_offset = 0
        self._stopped = threading.Event()
        self._follower: threading.Thread | None = None

    def follow(self, total: int, shows_progress: bool) -> None:
        self._total = total
        self._follower = threading.Thread(target=self._follow, args=[shows_progress], daemon=True)
        self._follower.start()

    def stop(self) -> None:
        self._stopped.set()
        if self._follower:
            self._follower.join()
            self._read_status_feed()

    def begin(self, step: str) -> None:
        if self._follower:
            self._running[step] = time.monotonic()
            terminal.note(label(step))

    def end(self, step: str | None, failed: bool) -> None:
        """Count a finished job. `step` is None for a rule with no step, such as a named target."""
        self._finished += not failed
        self._failed += failed
        if step in self._running:
            seconds = time.monotonic() - self._running.pop(step)
            terminal.note(f"{label(step)}: {'FAILED' if failed else 'done'} after {seconds:.2f} s")

    def _follow(self, shows_progress: bool) -> None:
        reminded = time.monotonic()
        while not self._stopped.wait(_FRAME_SECONDS):
            self._read_status_feed()
            if shows_progress and terminal.IS_LIVE:
                terminal.status(self._line())
            elif shows_progress and time.monotonic() - reminded > _REMINDER_SECONDS:
                reminded = time.monotonic()
                terminal.show(self._line())

    def _read_status_feed(self) -> None:
        with contextlib.suppress(OSError), STATUS_FEED.open("rb") as feed:
            feed.seek(self._feed_offset)
            while (line := feed.readline()).endswith(b"\n"):
                self._feed_offset += len(line)
                with contextlib.suppress(ValueError):
                    step, is_notice, text = json.loads(line)
                    if is_notice:
                        terminal.say(text)
                    else:
                        self._progress[step] = text

    def _line(self) -> str:
        failures = f", {self._failed} failed" if self._failed else ""
        steps = [self._state(step, began) for step, began in list(self._running.items())]
        return f"[{self._finished}/{self._total}{failures}] {', '.join(steps)}"

    def _state(self, step: str, began: float) -> str:
        age = time.monotonic() - began
        details = [*filter(None, [self._progress.get(step)]), f"{age:.0f} s"]
        return f"{label(step)} ({', '.join(details)})" if age > 2 else label(step)
