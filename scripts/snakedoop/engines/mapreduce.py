"""Map, partition, sort and reduce in plain Python, in bounded memory."""

import heapq
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import Any

Row = dict[str, Any]
Pairs = Iterable[tuple[Any, Any]]
Lines = Iterable[Sequence[object]]

SPILL_PAIRS = 200_000
_BATCH_PAIRS = 500
_sort_key = itemgetter(0, 1)


def hash_partition(key: str, reducers: int) -> int:
    """Partition like Hadoop's HashPartitioner on a Text, so that the part files are the same."""
    code = 1
    for byte in key.encode():
        code = (31 * code + (byte ^ 128) - 128) & 0xFFFFFFFF
    return (code & 0x7FFFFFFF) % reducers


@dataclass(frozen=True)
class Round:
    """One MapReduce job. A later round's mapper gets the lines of the round before."""

    mapper: Callable[[Any], Pairs]
    reducer: Callable[[Any, Iterator[Any]], Lines]
    partitioner: Callable[[Any, int], int] = hash_partition
    combiner: Callable[[Any, Any], Any] | None = None  # merges two values into one
    reducers: int | None = None  # if the job fixes their number
    combine_all: Callable[[Pairs], Pairs] = iter  # for a combiner that takes all of a key's values


def add_each(first: Sequence[int], second: Sequence[int]) -> list[int]:
    return [a + b for a, b in zip(first, second, strict=True)]


def run_round(
    job: Round, records: Iterable[Any], reducers: int, scratch: Path
) -> Iterator[tuple[int, Any]]:
    """Run one MapReduce job, and yield (part number, output line) in order."""
    pairs = iter(job.combine_all(pair for record in records for pair in job.mapper(record)))
    runs = []
    for number in count():
        spill = _combined(pairs, job.combiner) if job.combiner else list(islice(pairs, SPILL_PAIRS))
        placed = [(job.partitioner(k, reducers) if reducers > 1 else 0, k, v) for k, v in spill]
        placed.sort(key=_sort_key)
        if len(placed) < SPILL_PAIRS:
            runs.append(iter(placed))
            break
        runs.append(_spilled(placed, scratch / f"spill{number}"))
    for (part, key), group in groupby(heapq.merge(*runs, key=_sort_key), _sort_key):
        for line in job.reducer(key, map(itemgetter(2), group)):
            yield part, line


def _combined(pairs: Iterator[tuple[Any, Any]], combiner: Callable[[Any, Any], Any]) -> Pairs:
    table: dict[Any, Any] = {}
    for key, value in pairs:
        table[key] = combiner(table[key], value) if key in table else value
        if len(table) == SPILL_PAIRS:
            break
    return table.items()


def _spilled(placed: list[Any], path: Path) -> Iterator[Any]:
    offsets = []
    with path.open("wb") as file:
        for start in range(0, len(placed), _BATCH_PAIRS):
            offsets.append(file.tell())
            pickle.dump(placed[start : start + _BATCH_PAIRS], file)
    return _read_back(path, offsets)


def _read_back(path: Path, offsets: list[int]) -> Iterator[Any]:
    for offset in offsets:
        with path.open("rb") as file:  # opened anew each time, since there may be many spills
            file.seek(offset)
            batch = pickle.load(file)
        yield from batch
