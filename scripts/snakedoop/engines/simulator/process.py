"""The simulator's process, which writes the part files that Hadoop would."""

import csv
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from snakedoop.engines.mapreduce import Round, Row, run_round
from snakedoop.model.inputs import Input
from snakedoop.model.script import Script
from snakedoop.processes.python_process import ANSWER_FILE, run_as_child
from snakedoop.worker_scripts import python_task

_HOME = Path.cwd()


def _simulate(script: Script, inputs: list[Input], reducers: int | None, folder: Path) -> None:
    """Write the part files, and write the number of mapped rows to the answer file."""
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
        parts = job.reducers or reducers or 1
        lines = run_round(job, records, parts, spills)
        records = map(itemgetter(1), lines)
    _write_parts(lines, parts, folder)
    (folder / "_SUCCESS").touch()
    (_HOME / ANSWER_FILE).write_text(str(count), encoding="ascii")
    python_task.note_imports()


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


if __name__ == "__main__":
    run_as_child(_simulate)
