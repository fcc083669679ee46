"""The trial worker for Python: it runs one job many times, each under a requested schedule.

This file is copied with python_task.py and messages.py, and must run on Python 3.8. The worker
never loads the job: two helper processes do, in a new fork each time, so every task starts afresh.
The helpers have different string hash seeds, like any two processes on a cluster.
"""

from __future__ import annotations

import contextlib
import csv
import functools
import importlib
import io
import json
import os
import pickle
import random
import signal
import subprocess
import sys
import zlib
from collections.abc import Callable, Iterator
from itertools import cycle, groupby
from operator import itemgetter
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

if TYPE_CHECKING or __package__:
    from snakedoop.worker_scripts import python_task
    from snakedoop.worker_scripts.messages import read_message, write_message
else:
    import python_task
    from messages import read_message, write_message

_HERE = Path(__file__).absolute().parent
_key = itemgetter(0)


class FailedError(Exception):
    """A failed task. The arguments are the cause, and the task's name if it timed out."""


class _TaskTimeout(BaseException):
    """A task's timeout. A job's own `except Exception` does not catch a BaseException."""


def _by_checksum(key: str, reducers: int) -> int:
    return zlib.crc32(key.encode()) % reducers


class _Round:
    """One MapReduce job, whichever way its script defines it."""

    def __init__(self, job: Any) -> None:
        self.mapper, self.reducer = job.mapper, job.reducer
        self.packed = isinstance(job, python_task.PythonJob)  # else it is one of `rounds`
        self.reducers = None if self.packed else job.reducers
        self.partitioner: Any = _by_checksum if self.packed else job.partitioner
        self.combiner: Any = job.combiner if not self.packed or job.has_combiner else None
        if self.combiner and not self.packed:
            self.combiner = lambda key, values: [(key, functools.reduce(job.combiner, values))]

    def shown(self, pairs: list[Any]) -> list[Any]:
        groups = ([*group] for _, group in groupby(pairs, _key))
        plain = ([python_task.unpacked(p[1]) for p in g] if self.packed else g for g in groups)
        return [[str(group[0][0])[:200], [str(v)[:200] for _, v in group]] for group in plain]


class _Tasks:
    """The operations that need the job's code, which is loaded on first use."""

    def __init__(self, schedule: dict[str, Any], cached: dict[str, list[Any]]) -> None:
        self.schedule, self.cached = schedule, cached

    @functools.cached_property
    def rounds(self) -> list[_Round]:
        description = _description()
        main, settings = _HERE / "job" / description["main"], description["settings"]
        if description["defines"] != "rounds":
            return [_Round(python_task.PythonJob(main, settings))]
        cached = {name: iter(rows) for name, rows in self.cached.items()}
        return [_Round(job) for job in python_task.load(main)["rounds"](settings, **cached)]

    def describe(self) -> list[tuple[int | None, bool]]:
        return [(job.reducers, job.combiner is not None) for job in self.rounds]

    def map(self, number: int, records: list[Any], reducers: int) -> tuple[Any, list[Any]]:
        """Return the pairs for each reducer, and the combiner's traced inputs and outputs."""
        job, combinations = self.rounds[number], []
        sent: dict[int, list[Any]] = {}
        for record in records:
            for key, value in job.mapper(record):
                reducer = job.partitioner(key, reducers) if reducers > 1 else 0
                sent.setdefault(reducer, []).append((key, value))

        def combine(pairs: list[Any]) -> list[Any]:
            made = [p for k, g in groupby(pairs, _key) for p in job.combiner(k, (v for _, v in g))]
            if self.schedule["traced"] and pairs:
                combinations.append([job.shown(pairs), job.shown(made)])
            return sorted(made, key=_key)

        if job.combiner and self.schedule["combining"] != "never":
            mode = self.schedule["combining"]
            sent = {r: _combined(self._in_order(job, p), combine, mode) for r, p in sent.items()}
        return sent, combinations

    def reduce(self, number: int, pairs: list[Any], last: bool) -> tuple[list[Any], list[Any]]:
        job = self.rounds[number]
        pairs = self._in_order(job, pairs)
        got = job.shown(pairs) if self.schedule["traced"] else []
        groups = groupby(pairs, _key)
        lines = [line for k, g in groups for line in job.reducer(k, (v for _, v in g))]
        return [*map(python_task.format_line, lines)] if last else lines, got

    def _in_order(self, job: _Round, pairs: list[Any]) -> list[Any]:
        order, pairs = self.schedule["order"], list(pairs)
        if order == "reversed":
            pairs.reverse()
        elif order == "shuffled":
            random.Random(self.schedule["seed"]).shuffle(pairs)
        elif order in ("ascending", "descending"):
            pairs.sort(key=lambda pair: str(pair[1]), reverse=order == "descending")
        return sorted(pairs, key=_key)

    def call(self, label: str, task: str, *arguments: Any) -> Any:
        def on_timeout(*_: object) -> None:
            raise _TaskTimeout(f"It was stuck in {label}")

        signal.signal(signal.SIGALRM, on_timeout)
        signal.setitimer(signal.ITIMER_REAL, self.schedule["timeout_ms"] / 1000)
        try:
            return getattr(self, task)(*arguments)
        except (Exception, SystemExit, _TaskTimeout) as error:
            stuck = label if isinstance(error, _TaskTimeout) else ""
            cause = python_task.describe_failure(error, _HERE / "job")
            raise FailedError(cause.partition(": ")[2] if stuck else cause, stuck) from None
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)

    def whole(self, tables: list[Any]) -> dict[str, bytes]:
        return _trial(self.call, self.schedule, tables)


def _combined(pairs: list[Any], combine: Callable[[list[Any]], list[Any]], mode: str) -> list[Any]:
    if mode in ("once", "twice"):
        return combine(combine(pairs)) if mode == "twice" else combine(pairs)
    first, second = [], []
    for group in ([*group] for _, group in groupby(pairs, _key)):
        cut = max(1, len(group) * 2 // 3)
        first += group[:cut]
        second += group[cut:]
    merged = sorted(combine(first) + (second if mode == "partly" else combine(second)), key=_key)
    return combine(merged) if mode == "in parts and again" else merged


@functools.lru_cache(None)
def _description() -> Any:
    return json.loads((_HERE / python_task.DESCRIPTION).read_text(encoding="utf-8"))


def _records(types: dict[str, str] | None, content: bytes) -> list[tuple[str, Any]]:
    """Return each line with the row that a mapper gets for it."""
    lines = [
        line.rstrip("\n") for line in io.StringIO(content.decode(), None if not types else "\n")
    ]
    if not types:
        return [(line, {"line": line}) for line in lines]
    read = python_task.row_reader(types)
    return [(line, read(next(csv.reader([line])))) for line in lines[1:]]


def _splits(files: list[Any], mappers: int) -> Iterator[list[Any]]:
    for records in files:
        count = min(abs(mappers), len(records)) or 1
        for number in range(count):
            yield records[len(records) * number // count : len(records) * (number + 1) // count]


def _trial(
    call: Callable[..., Any], schedule: dict[str, Any], files: list[Any]
) -> dict[str, bytes]:
    events: list[Any] = []
    reply = {"failure": b"", "stuck": b"", "last": b""}
    try:
        rounds = call("loading the job", "describe")
        for number, (fixed, has_combiner) in enumerate(rounds):
            reducers = fixed or schedule["reducers"] or schedule["default_reducers"]
            splits = list(_splits(files, schedule["mappers"]))
            events.append(["round", len(splits), reducers, has_combiner])
            sent: list[list[Any]] = [[] for _ in range(reducers)]
            details = events if schedule["traced"] else []
            for mapper, split in enumerate(splits):
                details.append(["map", mapper, [line for line, _ in split]])
                rows = [row for _, row in split]
                pairs, combinations = call(f"mapper {mapper + 1}", "map", number, rows, reducers)
                details += [["combine", mapper, *combination] for combination in combinations]
                for reducer in sorted(pairs):
                    details.append(["send", mapper, reducer])
                    sent[reducer] += pairs[reducer]
            files, last = [], number == len(rounds) - 1
            for reducer, pairs in enumerate(sent):
                lines, got = call(f"reducer {reducer + 1}", "reduce", number, pairs, last)
                details.append(["reduce", reducer, got])
                files.append([(str(line), line) for line in lines])
        for reducer, lines in enumerate(files):
            reply[f"output/part-r-{reducer:05}"] = "".join(f"{t}\n" for t, _ in lines).encode()
        reply["output/_SUCCESS"] = b""
    except FailedError as failure:
        cause, stuck = (text.encode(errors="backslashreplace") for text in failure.args)
        reply.update(failure=cause, stuck=stuck)
    return {**reply, "trace": "".join(f"{json.dumps(event)}\n" for event in events).encode()}


def _run_helper(requests: IO[bytes], replies: IO[bytes]) -> None:
    """Run each call in a forked process. Preload the libraries that earlier calls imported."""
    with contextlib.suppress(EOFError):
        while True:
            tasks, method, arguments = pickle.load(requests)
            python_task.outside_modules([*sys.modules])  # fill the cache before forking
            reading, writing = os.pipe()
            if (child := os.fork()) == 0:
                try:
                    _answer(getattr(_Tasks(*tasks), method), arguments, writing)
                finally:
                    os._exit(0)
            os.close(writing)
            with open(reading, "rb") as pipe:
                answer = pipe.read()
            os.waitpid(child, 0)
            lost = pickle.dumps(FailedError("its process ended early", ""))
            result, libraries = pickle.loads(answer) if answer else (lost, ())
            pickle.dump(result, replies)
            replies.flush()
            for library in set(libraries) - set(sys.modules):
                with contextlib.suppress(Exception):
                    importlib.import_module(library)


def _answer(method: Callable[..., Any], arguments: Any, descriptor: int) -> None:
    try:
        result = method(*arguments)
    except FailedError as failure:
        result = failure
    python_task.note_imports()
    outside = ((name, python_task.outside_modules([name])) for name in [*sys.modules])
    libraries = [name for name, files in outside if "." not in name and "-packages" in str(files)]
    with open(descriptor, "wb") as pipe:
        pickle.dump((pickle.dumps(result), libraries), pipe)


def _serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    command = [sys.executable, "-B", "-X", "utf8", __file__, "help"]
    helpers = [
        subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONHASHSEED": seed},
        )
        for seed in ("1", "2")
    ]
    while (request := read_message(requests)) is not None:
        write_message(replies, _reply(request, helpers))


def _reply(request: dict[str, bytes], helpers: list[subprocess.Popen[bytes]]) -> dict[str, bytes]:
    schedule, description = json.loads(request["schedule"]), _description()
    files = {name: _records(t, request[f"input/{f}"]) for name, f, t in description["inputs"]}
    cached = {name: [row for _, row in files.pop(name)] for name in description["cached"]}
    rotation = cycle(helpers)

    def call_in_fork(method: str, *arguments: Any) -> Any:
        helper = next(rotation)
        assert helper.stdin
        assert helper.stdout
        pickle.dump(((schedule, cached), method, arguments), helper.stdin)
        helper.stdin.flush()
        result = pickle.loads(pickle.load(helper.stdout))
        if isinstance(result, FailedError):
            raise result
        return result

    if schedule["isolated"]:
        return _trial(functools.partial(call_in_fork, "call"), schedule, [*files.values()])
    try:
        return dict(call_in_fork("whole", [*files.values()]))
    except FailedError as failure:
        return {"failure": failure.args[0].encode(), "stuck": b"", "last": b"", "trace": b""}


def main() -> None:
    # Move the protocol to new descriptors, so that a job's `print` goes to the log.
    requests, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    (_run_helper if sys.argv[1:] else _serve)(requests, replies)


if __name__ == "__main__":
    main()
