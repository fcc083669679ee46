"""A user's Python job, as the simulator and Hadoop Streaming both call it.

This file travels to the workers alone, and runs there as `python3 FILE map|reduce`. So it imports
only the standard library, and keeps to Python 3.8.
"""

from __future__ import annotations

import csv
import faulthandler
import functools
import json
import os
import pickle
import runpy
import signal
import sys
import sysconfig
import traceback
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from itertools import chain, groupby, islice
from operator import itemgetter, methodcaller
from pathlib import Path
from typing import Any

DESCRIPTION = "job.json"
IMPORTS_NOTE = "imported-"
START = os.getcwd()  # the job may change directory
_COMBINED_PAIRS = 100_000
_key, _value = itemgetter(0), itemgetter(1)
_READERS: dict[str, Callable[[str], object]] = {
    "text": str,
    "line": str,
    "integer": int,
    "decimal": Decimal,
    "double": float,
    "boolean": lambda cell: cell == "true",
    "date": date.fromisoformat,
    "timestamp": datetime.fromisoformat,
}

csv.field_size_limit(1 << 30)


def row_reader(types: dict[str, str]) -> Callable[[list[str]], dict[str, Any]]:
    readers = [(name, _READERS[kind]) for name, kind in types.items()]
    empty = {name: "" if kind == "line" else None for name, kind in types.items()}
    return lambda cells: {n: read(c) if c else empty[n] for (n, read), c in zip(readers, cells)}


def format_line(cells: Iterable[object]) -> str:
    return "\t".join(map(_format_cell, cells))


def _format_cell(cell: object) -> str:
    if cell is None:
        return ""
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, (date, time)):
        return cell.isoformat()
    text = f"{cell:f}" if isinstance(cell, Decimal) else str(cell)
    if "\t" in text or "\n" in text or "\r" in text:
        raise ValueError(f"an output cell cannot hold a tab or a line break: {text[:80]!r}")
    return text


def _key_text(key: object) -> str:
    """Encode a key so that equal keys give equal text, since Hadoop groups by the text."""
    if key is None or isinstance(key, (str, bytes, date, time)):
        return ascii(key)
    if isinstance(key, (tuple, list)):
        return f"({','.join(map(_key_text, key))})"
    if isinstance(key, (int, float, Decimal)):
        return "{}/{}".format(*key.as_integer_ratio())
    raise TypeError(f"a key is text, a number, a time, None or a tuple of them, not {key!r}")


def load(program: Path, **given: Any) -> dict[str, Any]:
    sys.path.insert(0, str(program.parent))
    return runpy.run_path(str(program), given, run_name=program.stem)


def outside_modules(names: Iterable[str]) -> list[str]:
    """Return the files of the named modules, except those of the standard library."""
    files = (getattr(sys.modules[name], "__dict__", {}).get("__file__") for name in names)
    return [os.path.abspath(f) for f in files if isinstance(f, str) and _is_outside(f)]


@functools.lru_cache(None)
def _is_outside(file: str) -> bool:
    standard = os.path.join(os.path.realpath(sysconfig.get_path("stdlib")), "")
    return os.path.isfile(file) and (
        "-packages" in file or not os.path.realpath(file).startswith(standard)
    )


def note_imports(but: Iterable[str] = ()) -> None:
    """Record the files of the modules imported from outside the job, so they are tracked."""
    own = os.path.join(os.path.realpath(START), "")
    files = [
        f
        for f in outside_modules({*sys.modules}.difference(but))
        if not os.path.realpath(f).startswith(own)
    ]
    Path(START, f"{IMPORTS_NOTE}{os.getpid()}").write_text(json.dumps(files), encoding="ascii")


def _packed(function: str, pairs: Iterable[Any] | None) -> Iterator[tuple[str, str]]:
    for pair in pairs or ():
        if not isinstance(pair, (tuple, list)) or len(pair) != 2:
            raise TypeError(f"{function} must yield (key, value), not {pair!r}")
        yield _key_text(pair[0]), b2a_base64(pickle.dumps(pair, 4), newline=False).decode()


def unpacked(text: str) -> Any:
    return pickle.loads(a2b_base64(text))


def _key_and_values(packed: Iterable[str]) -> tuple[Any, list[Any]]:
    pairs = map(pickle.loads, map(a2b_base64, packed))
    key, first = next(pairs)
    return key, [first, *map(_value, pairs)]


class PythonJob:
    """A user's job. Pairs are serialized when yielded, so its code cannot change them later."""

    def __init__(self, program: Path, settings: dict[str, Any]) -> None:
        defined = load(program, settings=settings)
        for function in ("mapper", "reducer"):
            if not callable(defined.get(function)):
                raise NameError(f"{program.name} must define a function `{function}`")
        self._mapper, self._reducer = defined["mapper"], defined["reducer"]
        self._combiner: Any = defined.get("combiner")
        self.has_combiner = callable(self._combiner)

    def mapper(self, row: dict[str, Any]) -> Iterator[tuple[str, str]]:
        return _packed("mapper", self._mapper(row))

    def combiner(self, key_text: str, packed: Iterable[str]) -> Iterator[tuple[str, str]]:
        return _packed("combiner", self._combiner(*_key_and_values(packed)))

    def combined(self, pairs: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
        """Yield the pairs after the combiner, which sees a bounded number at a time."""
        rest = iter(pairs)
        while self.has_combiner and (held := sorted(islice(rest, _COMBINED_PAIRS), key=_key)):
            for key, group in groupby(held, _key):
                yield from self.combiner(key, map(_value, group))
        yield from rest

    def reducer(self, key_text: str, packed: Iterator[str]) -> Iterator[Sequence[object]]:
        for row in self._reducer(*_key_and_values(packed)) or ():
            if isinstance(row, dict):
                raise TypeError("reducer must yield a tuple of cells, in the order of `output`")
            yield row if isinstance(row, (tuple, list)) else (row,)


def describe_failure(error: BaseException, folder: Path) -> str:
    """Describe the exception and the innermost frame in the user's own files."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [(f.filename, f.lineno, f.name, f.line) for f in frames if f.filename != __file__]
    message = str(error)[:1000]
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno, "", error.text))
        message = error.msg
    own = [place for place in places if folder.resolve() in Path(place[0]).resolve().parents]
    summary = f"{type(error).__name__}: {message}"
    if isinstance(error, (ModuleNotFoundError, FileNotFoundError)):
        summary += ". A job has the .py files of its folder, and its `resources` beside `__file__`."
    if not own:
        return summary
    file, line, function, source = own[-1]
    return (
        f"{summary}\n  at {function}({Path(file).name}:{line})"
        f"\n  line {line}: {(source or '').strip()[:200]}"
    )


def _rows(inputs: dict[str, Any], lines: Iterable[str]) -> Iterator[dict[str, Any]]:
    types = inputs[Path(os.environ["mapreduce_map_input_file"]).stem]  # noqa: SIM112
    read = row_reader(types) if types else None
    for record in lines:
        offset, _, line = record[:-1].partition("\t")
        if read is None:
            yield {"line": line}
        elif offset != "0":  # a table's first line is its header
            yield read(next(csv.reader([line])) if '"' in line else line.split(","))


def _map(job: PythonJob, inputs: dict[str, Any], lines: Iterable[str]) -> Iterator[str]:
    pairs = chain.from_iterable(map(job.mapper, _rows(inputs, lines)))
    return map("\t".join, job.combined(pairs))


def _reduce(job: PythonJob, lines: Iterable[str]) -> Iterator[str]:
    """Reduce sorted lines. Base64 decoding ignores each value's trailing line break."""
    for key, group in groupby(map(methodcaller("split", "\t"), lines), _key):
        yield from map(format_line, job.reducer(key, map(_value, group)))


def main() -> None:
    folder = Path(__file__).absolute().parent
    # Move Hadoop's streams to new descriptors, so that a job's `print` goes to the task's log.
    source = open(os.dup(0), encoding="utf-8", newline="\n")  # noqa: SIM115
    sink = open(os.dup(1), "w", encoding="utf-8", newline="\n")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    faulthandler.register(signal.SIGQUIT)  # print the stack on a timeout
    try:
        description = json.loads((folder / DESCRIPTION).read_text(encoding="utf-8"))
        job = PythonJob(folder / "job" / description["main"], description["settings"])
        maps = sys.argv[1] == "map"
        output = _map(job, description["inputs"], source) if maps else _reduce(job, source)
        sink.writelines(f"{line}\n" for line in output)
        sink.close()
        note_imports()
    except (Exception, SystemExit) as error:
        # The task's Java side puts this into its own exception, which reaches the client.
        failure = Path(START, f"failure-{os.environ['mapreduce_task_attempt_id']}")  # noqa: SIM112
        failure.write_text(describe_failure(error, folder), "utf-8", errors="backslashreplace")
        traceback.print_exc()
        sys.exit(1)


if __name__ == "__main__":
    main()
