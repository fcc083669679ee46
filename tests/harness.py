"""Running the real command in a working directory, and reading what it leaves."""

import csv
import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml

from forked import run_forked
from snakedoop.starters import write_job

CHECKOUT = Path(__file__).resolve().parents[1]
REPORT = "results/VALIDATION_REPORT.json"
ENGINES = ["simulator", pytest.param("local", marks=pytest.mark.slow)]
LONGEST_RUN = 900  # seconds

NO_ROWS = dict.fromkeys(
    ["read", "kept", "rejected", "blank", "repeated", "filtered", "title_rows"], 0
)

ATTENDANCE = """\
emp_id,check_in,check_out,status,department
E1,2024-02-28T05:59:59,2024-02-28T14:00:00,Present,Qualité
E2,2024-02-28T06:00:00,2024-02-28T14:00:00,Present,Sales
E3,2024-02-29T11:59:59,2024-02-29T16:00:00,Half-Day,"Sales, East"
007,2024-03-01T12:00:00,,Absent,Büro – Süd
E5,2024-03-01T18:00:00,2024-03-02T02:00:00,Present,NA
E6,,,Absent,Sales
"""
TIME_SLOTS = [
    ["Morning", "2", "1", "0"],
    ["Afternoon", "1", "0", "1"],
    ["Night", "2", "2", "0"],
    ["Unknown", "1", "0", "1"],
]
FLIGHTS = """\
flight_id,airline,origin,destination,departure_time,arrival_time,status
FL-1,DL,JFK,LAX,2024-05-01T08:00:00,2024-05-01T11:30:00,Scheduled
007,=1+1,WDH,JNB,2024-05-23T10:00:00,,Diverted
"""
CACHE = """\
cache_id,flight_id,query_time,cache_status
C1,FL-1,2024-04-30T10:00:00,Hit
C2,FL-1,2024-04-30T10:01:00,Miss
C3,007,2024-04-30T10:02:00,Expired
C4,FL-9,2024-04-30T10:03:00,Hit
"""


def read_rows(path):
    """Return a CSV file's rows, without its header."""
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))[1:]


def copy_of_checkout(target):
    """Copy the workflow, for tests that edit its own code."""
    for name in ("rules", "scripts", "java", "envs", "profiles"):
        unwanted = shutil.ignore_patterns("target")  # with its bytecode, or each step compiles it
        shutil.copytree(CHECKOUT / name, target / name, ignore=unwanted)
    for name in ("Snakefile", "config.yaml"):
        shutil.copy(CHECKOUT / name, target)
    return target


class Saved:
    """A folder as it is now. It is put back in its place, since seals may name whole paths."""

    def __init__(self, folder):
        self._folder, self._copy = folder, folder.with_name(f"{folder.name} saved")
        shutil.copytree(folder, self._copy, symlinks=True)

    def restore(self):
        shutil.rmtree(self._folder)
        shutil.copytree(self._copy, self._folder, symlinks=True)


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.1)
    return result


@dataclass
class Run:
    status: int
    output: str
    stdout: str
    steps: set[str]  # those that did their work, such as ingest.mine.attendance


class Project:
    def __init__(self, folder, workflow=CHECKOUT):
        self.folder, self.workflow = folder, workflow
        self.environment = {}
        self.prefix = []
        self.module = "snakedoop"  # or snakemake, for the plain command
        self.libraries = []  # ahead of the installed ones
        folder.mkdir(parents=True, exist_ok=True)

    def __truediv__(self, name):
        return self.folder / name

    def write(self, name, content):
        (self / name).parent.mkdir(parents=True, exist_ok=True)
        (self / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    def configure(self, **settings):
        self.write("config.yaml", yaml.safe_dump(settings, allow_unicode=True, sort_keys=False))

    def supply(self, engine="local", settings=None, **tables):
        """Write each table's file, and configure them as the dataset `mine`."""
        for table, content in tables.items():
            self.write(f"{table}.csv", content)
        datasets = {"mine": {table: f"{table}.csv" for table in tables}}
        self.configure(engine=engine, datasets=datasets, **settings or {})

    def _whole_environment(self):
        ours = [self.workflow / "scripts"] if self.module == "snakedoop" else []
        path = os.pathsep.join(map(str, [*self.libraries, *ours])) or None
        environment = os.environ | {"PYTHONPATH": path} | self.environment
        return {name: value for name, value in environment.items() if value is not None}

    def start(self, *arguments):
        return subprocess.Popen(
            [*self.prefix, sys.executable, "-B", "-P", "-m", self.module, *arguments],
            cwd=self.folder,
            env=self._whole_environment(),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            start_new_session=True,
        )

    def finish(self, process):
        try:
            stdout, stderr = process.communicate(timeout=LONGEST_RUN)
        finally:
            process.kill()
        return self._ended(process.returncode, stdout, stderr)

    def _ended(self, status, stdout, stderr):
        folder = self / "results/logs/latest/steps"
        # A step that finds its seal holding writes nothing.
        logs = [log.relative_to(folder) for log in folder.rglob("*.log") if log.stat().st_size]
        steps = {".".join(log.with_suffix("").parts) for log in logs}
        return Run(status, stdout + stderr, stdout, steps)

    def run(self, *arguments):
        if self.prefix or "LC_ALL" in self.environment:  # Python reads the locale as it starts
            return self.finish(self.start(*arguments))
        where = self.folder, self._whole_environment()
        return self._ended(*run_forked(self.module, self.libraries, arguments, *where, LONGEST_RUN))

    def passes(self, *arguments):
        run = self.run(*arguments or ["validate"])
        assert run.status == 0, run.output
        return run

    def fails(self, *arguments):
        """Require that the command fails without a traceback, and leaves no pass."""
        run = self.run(*arguments or ["validate"])
        assert run.status != 0, run.output
        assert "Traceback" not in run.output
        assert self.report()["passed"] is False
        return run

    def fails_twice(self, *arguments):
        """Snakemake records a failed step as finished, which must not let the next run pass."""
        self.fails(*arguments)
        return self.fails(*arguments)

    def with_totals(self, engine="simulator", **settings):
        """Add the job of `new-job totals --python`, with its sample as `mine` and no trials."""
        write_job(self.folder, "totals", python=True)
        datasets = {"mine": {"trips": "totals/trips.csv"}}
        usual = {"engine": engine, "job_folders": ["totals"], "datasets": datasets}
        self.configure(**usual | {"trials": "none"} | settings)
        return self

    def claims_a_pass(self):
        return (self / REPORT).exists() and self.report()["passed"]

    def report(self):
        return json.loads((self / REPORT).read_text(encoding="utf-8"))

    def check(self, job, dataset="mine"):
        return next(
            c for c in self.report()["checks"] if (c["dataset"], c["job"]) == (dataset, job)
        )

    def table(self, job, dataset="mine"):
        return read_rows(self / f"results/tables/{dataset}/{job}.csv")

    def record(self, job, dataset="mine"):
        return json.loads((self / f"results/output/{dataset}/{job}/_job.json").read_text())

    def log(self, step):
        file = self / f"results/logs/latest/steps/{step.replace('.', '/')}.log"
        return file.read_text(encoding="utf-8") if file.exists() else ""

    def snapshot(self):
        """Every file under data/ and results/, with its time, but for the lists of our files."""
        files = (file for top in ("data", "results") for file in (self / top).rglob("*"))
        files = (file for file in files if file.name != ".snakedoop-files")
        return {file: file.lstat().st_mtime_ns for file in files if not file.is_dir()}
