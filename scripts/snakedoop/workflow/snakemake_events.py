"""Following a run through the events that Snakemake logs for its logger plugins."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

from snakemake.logging import DefaultFormatter, logger
from snakemake_interface_logger_plugins.common import LogEvent

from snakedoop.layout import STEP_LOGS
from snakedoop.workflow.console import Console


class Events(logging.Filter):
    """A log filter that tracks jobs and, if `quiet`, hides Snakemake's progress messages."""

    def __init__(
        self,
        console: Console,
        when_steps_begin: Callable[[], None],
        explain: Callable[[str], str | None],
        quiet: bool,
    ) -> None:
        super().__init__()
        self._console, self._when_steps_begin, self._explain = console, when_steps_begin, explain
        self._quiet = quiet
        self._names: dict[int, str] = {}
        self._formatter, self._copy = DefaultFormatter(set()), Path()
        self.began = False
        self.listed: list[str] = []  # our steps, as they were started or shown
        self.failed: list[str] = []
        self.errors: list[str] = []  # Snakemake's errors. Most only repeat a step's cause.
        self.refusal: str | None = None  # our error, which Snakemake would wrap in a traceback
        logger.addFilter(self)

    def copy_to(self, file: Path) -> None:
        self._copy = file

    def filter(self, record: logging.LogRecord) -> bool:
        event, details = getattr(record, "event", None), vars(record)
        if event in (LogEvent.JOB_STARTED, LogEvent.RUN_INFO) and not self.began:
            self.began = True
            self._when_steps_begin()
        if event == LogEvent.JOB_INFO:
            self._begin(details)
        elif event == LogEvent.JOB_FINISHED:
            self._console.end(self._names.get(details["job_id"]), failed=False)
        elif event == LogEvent.JOB_ERROR and (name := _step_of(details)):
            self.failed.append(name)
            self._console.end(name, failed=True)
        is_error = record.levelno >= logging.ERROR
        if is_error and self.refusal and not self.began:
            return False
        if is_error:
            self.errors.append(self._formatter.format(record))
        if self._copy.name and record.levelno >= logging.INFO:
            self._write_copy(record)
        return not self._quiet or record.levelno == logging.WARNING or (is_error and not self.began)

    def _begin(self, job: dict[str, Any]) -> None:
        if name := _step_of(job):
            self._names[job["jobid"]] = name
            self.listed.append(name)
            job["reason"] = self._explain(name) or job["reason"]  # not just the trigger's name
            self._console.begin(name)

    def _write_copy(self, record: logging.LogRecord) -> None:
        try:
            with self._copy.open("a", encoding="utf-8", errors="backslashreplace") as copy:
                copy.write(f"{self._formatter.format(record)}\n")
        except OSError:
            self._copy = Path()


def _step_of(job: dict[str, Any]) -> str | None:
    """Return a job's step from its log path, since a host workflow may rename the rule."""
    logs = (log for log in job["log"] if log.startswith(f"{STEP_LOGS}/"))
    return next((log.removeprefix(f"{STEP_LOGS}/").removesuffix(".log") for log in logs), None)
