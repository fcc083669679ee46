"""The simulator's process, which writes the part files that Hadoop would.

It finds its `order` and the `job` in its folder, and leaves `records` or `failure` there.
"""

import csv
import faulthandler
import pickle
import signal
import sys
import traceback
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from snakedoop.engines.mapreduce import Round, Row, run_round
from snakedoop.model.inputs import Input
from snakedoop.model.program import Script
from snakedoop.model.schedule import Schedule
from snakedoop.worker_scripts import python_task

_HOME = Path.cwd()


def _simulate(script: Script, inputs: list[Input], schedule: Schedule, folder: Path) -> int:
    """Returns the number of rows that were mapped."""
    rows = {given.table.name: _rows(given) for given in inputs}
    rounds = _rounds(script, {name: rows.pop(name) for name in script.cached})
    count = 0

    def mapped() -> Iterator[Row]:
        nonlocal count
        for table in rows.values():
            for row in table:
                count += 1
                yield row

    records: Iterable[Any] = mapped()
    for number, job in enumerate(rounds):
        (spills := _HOME / f"round{number}").mkdir()
        reducers = job.reducers or schedule.reducers or 1
        lines = run_round(job, records, reducers, spills)
        records = map(itemgetter(1), lines)
    _write_parts(lines, reducers, folder)
    (folder / "_SUCCESS").touch()
    return count


def _rounds(script: Script, cached: dict[str, Iterator[Row]]) -> list[Round]:
    main = _HOME / "job" / script.main
    if script.defines == "rounds":
        return list(python_task.load(main)["rounds"](script.settings, **cached))
    job = python_task.PythonJob(main, script.settings)
    return [Round(job.mapper, job.reducer, combine_all=job.combined)]


def _rows(given: Input) -> Iterator[Row]:
    types = given.table.cell_types
    with given.file.open(encoding="utf-8", newline="" if types else None) as text:
        if types:
            next(text)
            yield from map(python_task.row_reader(types), csv.reader(text))
        else:
            yield from ({"line": line.removesuffix("\n")} for line in text)


def _write_parts(lines: Iterator[tuple[int, Any]], reducers: int, folder: Path) -> None:
    parts = [folder / f"part-r-{part:05}" for part in range(reducers)]
    for file in parts:
        file.touch()
    for part, group in groupby(lines, itemgetter(0)):
        with parts[part].open("w", encoding="utf-8", newline="") as text:
            text.writelines(f"{python_task.format_line(line)}\n" for _, line in group)


def main() -> None:
    faulthandler.register(signal.SIGQUIT)
    try:
        records = _simulate(*pickle.loads((_HOME / "order").read_bytes()))
    except (Exception, SystemExit) as error:
        cause = python_task.describe_failure(error, _HOME / "job")
        (_HOME / "failure").write_text(cause, encoding="utf-8", errors="backslashreplace")
        traceback.print_exc()
        sys.exit(1)
    python_task.note_imports()
    (_HOME / "records").write_text(str(records), encoding="ascii")


if __name__ == "__main__":
    main()
