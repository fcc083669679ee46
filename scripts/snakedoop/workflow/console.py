"""A quiet terminal: Snakemake's chatter goes to a log, and one line says what is running."""

import logging
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from snakemake.dag import DAG
from snakemake.logging import DefaultFormatter, LogEvent, logger

from snakedoop import terminal

_REMINDER_SECONDS = 30
# What Snakemake adds to a failed step, whose own cause is shown at the end.
_ECHOES = (
    "CalledProcessError",
    "Exiting because a job execution failed",
    "At least one job did not complete successfully",
    "were not present when the DAG was created",
)


def step_label(rule: str, wildcards: dict[str, str]) -> str:
    return " ".join([rule, "/".join(wildcards.values())]).strip()


class Console(logging.Filter):
    def __init__(self, when_nothing_to_do: Callable[[], None], verbose: bool, quiet: bool) -> None:
        super().__init__()
        self._when_nothing_to_do = when_nothing_to_do
        self._verbose, self._quiet = verbose, quiet
        self._running: dict[int, tuple[str, float]] = {}
        self._started = 0
        self._dag: DAG | None = None
        self._stopped = threading.Event()
        self._reminder = threading.Thread(target=self._remind, daemon=True)
        for handler in logger.handlers:
            if handler.name == "DefaultStreamHandler":
                handler.filters.insert(0, self)

    def follow(self, dag: DAG, log_folder: Path) -> None:
        self._dag = dag
        copy = logging.FileHandler(log_folder / "snakemake.log", encoding="utf-8")
        copy.setFormatter(DefaultFormatter())
        logger.addHandler(copy)
        if not self._quiet and not self._verbose:
            self._reminder.start()

    def stop(self) -> None:
        self._stopped.set()
        if self._reminder.is_alive():
            self._reminder.join()

    def filter(self, record: logging.LogRecord) -> bool:
        event, details, message = getattr(record, "event", None), vars(record), str(record.msg)
        if event == LogEvent.JOB_INFO:
            self._begin(details)
        elif event == LogEvent.JOB_FINISHED:
            self._end(details["job_id"], "done")
        elif event == LogEvent.JOB_ERROR:
            self._end(details["jobid"], "FAILED")
        elif message.startswith("Nothing to be done"):
            self._when_nothing_to_do()
        echo = event in (LogEvent.JOB_ERROR, LogEvent.JOB_INFO) or any(
            e in message for e in _ECHOES
        )
        return self._verbose or (record.levelno >= logging.WARNING and not echo)

    def _progress(self) -> str:
        return f"[{self._started}/{len(self._dag or ())}]"

    def _begin(self, job: dict[str, Any]) -> None:
        self._started += 1
        if job["log"]:  # the named targets have none, and do nothing
            label = step_label(job["rule_name"], job["wildcards"])
            self._running[job["jobid"]] = label, time.monotonic()
            silent = self._quiet or self._verbose or terminal.IS_LIVE
            (terminal.note if silent else terminal.say)(f"{self._progress()} {label}")

    def _end(self, job_id: int, outcome: str) -> None:
        if job_id in self._running:
            label, began = self._running.pop(job_id)
            line = f"      {label}: {outcome} after {time.monotonic() - began:.2f} s"
            (terminal.note if outcome == "done" else terminal.say)(line)

    def _remind(self) -> None:
        while not self._stopped.wait(0.2 if terminal.IS_LIVE else _REMINDER_SECONDS):
            ages = {
                label: time.monotonic() - began for label, began in list(self._running.values())
            }
            if terminal.IS_LIVE:
                steps = (
                    f"{label} ({age:.0f} s)" if age > 2 else label for label, age in ages.items()
                )
                terminal.status(f"{self._progress()} {', '.join(steps)}")
            for label, age in () if terminal.IS_LIVE else ages.items():
                if age > _REMINDER_SECONDS:
                    terminal.say(f"      {label}: still running after {age:.0f} s")
