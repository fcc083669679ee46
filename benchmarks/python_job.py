"""The same job in two forms: Python `mapper` and `reducer` functions, and Streaming scripts."""

from pathlib import Path

from benchmarks.contenders import Snakedoop
from benchmarks.small_job import write_task

_JOB = """\
def mapper(row):
    yield row["carrier"], row["minutes"]

def reducer(carrier, minutes):
    yield carrier, sum(minutes) / len(minutes)
"""
_MAPPER = """\
import sys
for line in sys.stdin:
    carrier, minutes = line.rstrip("\\n").split(",")
    if minutes != "minutes":
        sys.stdout.write(f"{carrier}\\t{minutes}\\n")
"""
_REDUCER = """\
import sys
from itertools import groupby
for name, rows in groupby((line.split("\\t") for line in sys.stdin), lambda row: row[0]):
    minutes = [int(row[1]) for row in rows]
    print(name, sum(minutes) / len(minutes), sep="\\t")
"""


def both_forms(folder: Path, trips: Path) -> Snakedoop:
    """Set up the two forms as the jobs `ours` and `plain`, and validate each once."""
    both = Snakedoop(folder, {"trips": trips}, job_folders=["ours", "plain"], trials="none")
    write_task(folder / "ours", "python: job.py")
    write_task(folder / "plain", "streaming: {mapper: mapper.py, reducer: reducer.py}")
    files = {"ours/job.py": _JOB, "plain/mapper.py": _MAPPER, "plain/reducer.py": _REDUCER}
    for name, text in files.items():
        (folder / name).write_text(text)
    both.run("validate")
    return both
