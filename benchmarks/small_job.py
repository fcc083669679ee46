"""A user's small Java job, which the benchmark repeatedly edits and validates."""

import json
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks.contenders import HERE, Snakedoop, Textbook, timed
from snakedoop.files import remove
from snakedoop.layout import REPORT

_DECLARATION = """\
inputs:
  trips: {carrier: text, minutes: integer}
output: {carrier: text, mean: decimal(4)}
key: [carrier]
"""
SOURCE = HERE / "MeanMinutes.java"


def write_task(folder: Path, program: str = "") -> None:
    folder.mkdir(exist_ok=True)
    (folder / "job.yaml").write_text(_DECLARATION + program)
    query = "select carrier, avg(minutes) as mean from trips group by carrier"
    (folder / "expected.sql").write_text(query)


class SmallJob:
    def __init__(self, folder: Path, trips: Path) -> None:
        self.ours = Snakedoop(folder, {"trips": trips}, job_folders=["mean"])
        self._trips, self._edits = trips, count()
        self._source = folder / "mean/src/MeanMinutes.java"
        self._source.parent.mkdir(parents=True)
        write_task(folder / "mean", "java: {main: MeanMinutes}")
        self._edit("")

    def prove(self) -> float:
        self._edit("")
        seconds = self.ours.run("validate")
        assert self._check()["trials"] >= 12
        return seconds

    def find_fault(self) -> float:
        self._edit("job.setCombinerClass(Mean.class);")
        seconds = self.ours.run("validate", status=1)
        assert self._check()["counterexample"]["rows"] == 3
        return seconds

    def compile_and_run(self, textbook: Textbook) -> float:
        """Time compiling and running the job with plain javac and java."""
        self._edit("")
        folder, classpath = textbook.output.parent, textbook.classpath
        remove(textbook.output)
        compiling = timed("javac", "-proc:none", "-cp", classpath, "-d", folder, self._source)
        return compiling + timed(
            "java", "-cp", classpath, "MeanMinutes", self._trips, textbook.output, cwd=folder
        )

    def _edit(self, line: str) -> None:
        line += f'job.setJobName("edit {next(self._edits)}");'
        self._source.write_text(SOURCE.read_text().replace("// marked", line))

    def _check(self) -> dict[str, Any]:
        (check,) = json.loads((self.ours.folder / REPORT).read_bytes())["checks"]
        return dict(check)
