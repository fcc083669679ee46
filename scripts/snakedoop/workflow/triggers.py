"""Making Snakemake start exactly the stale steps and those downstream of them.

Each rule has one more input, its trigger file. It is dated 1970 while the step is fresh, and is
rewritten when it is stale. A newer, changed input causes a rerun under any --rerun-triggers.
"""

import os
import time
from functools import cache
from pathlib import Path

from snakedoop.freshness import held_outputs
from snakedoop.freshness.checker import Change, FreshnessChecker
from snakedoop.freshness.step import label, trigger_file
from snakedoop.layout import DATABASE
from snakedoop.workflow.last_database import back_up_database


class Triggers:
    def __init__(self, checker: FreshnessChecker) -> None:
        self._pipeline, self._checker = checker.steps, checker
        self.reason = cache(self._reason)
        self.is_due = cache(self._is_due)
        self.write = cache(self._write)
        self.hold_outputs = cache(self._hold_outputs)

    def _reason(self, name: str) -> Change | None:
        """Return why this step must run, regardless of upstream steps."""
        if change := self._checker.change(name):
            return change
        step = self._pipeline.step(name)
        oldest = min(map(_mtime, step.outputs), default=0)
        newer = next((path for path in step.inputs if _mtime(path) > oldest), None)
        return Change(f"{newer} is newer, with the same bytes", in_an_input=True) if newer else None

    def _is_due(self, name: str) -> bool:
        return bool(self.reason(name)) or any(map(self.is_due, self._pipeline.before(name)))

    def explanation(self, name: str) -> str | None:
        if reason := self.reason(name):
            return reason.words
        awaited = next(filter(self.is_due, self._pipeline.before(name)), None)
        return awaited and f"it follows {label(awaited)}, and runs only if that gives other bytes"

    def _write(self, name: str) -> str:
        file, reason = trigger_file(name), self.reason(name)
        if reason or _mtime(str(file)) != 0:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(str(time.time_ns()), encoding="ascii")
            if reason:
                _touch_after(file, max(map(_mtime, self._pipeline.step(name).outputs), default=0))
            else:
                os.utime(file, (0, 0))
        return str(file)

    def _hold_outputs(self, name: str, forced: bool) -> None:
        """Hold the outputs of a step that may turn out to be fresh. A forced step holds none."""
        outputs, reason = self._pipeline.step(name).outputs, self.reason(name)
        if DATABASE in outputs and (forced or self.is_due(name)):
            back_up_database()
        if outputs and not forced and self.is_due(name) and (not reason or reason.in_an_input):
            held_outputs.hold(name, outputs)


def _touch_after(file: Path, moment: float) -> None:
    """Date a file just after `moment`. Snakemake fails a step that ends before an input's date."""
    for margin in (0.001, 2):  # some file systems keep only even seconds
        date = max(time.time(), moment + margin)
        os.utime(file, (date, date))
        if _mtime(str(file)) > moment:
            return


def _mtime(path: str) -> float:
    """Return the mtime as Snakemake sees it, or -1 for a missing file."""
    for file in (os.path.join(path, ".snakemake_timestamp"), path):
        try:
            return os.lstat(file).st_mtime
        except OSError:
            continue
    return -1
