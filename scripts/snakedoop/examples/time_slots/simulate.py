from bisect import bisect_right
from collections.abc import Iterator
from functools import reduce

from snakedoop.engines.mapreduce import Lines, Pairs, Round, Row, add_each
from snakedoop.model.task import Values


def slot_round(settings: Values, also_by: tuple[str, ...]) -> Round:
    names = [*settings["slot_names"], "Unknown"]
    starts, by_start = zip(*sorted(zip(settings["slot_starts"], names, strict=False)), strict=True)

    def mapper(record: Row) -> Pairs:
        time, status = record["check_in"], record["status"]
        # Before the first start the index is -1: the slot that spans midnight.
        slot = (
            by_start[bisect_right(starts, 60 * time.hour + time.minute) - 1] if time else "Unknown"
        )
        key = "\t".join([slot, *(record[column] or "" for column in also_by)])
        yield key, [1, int(status == "Present"), int(status == "Absent")]

    def partitioner(key: str, reducers: int) -> int:
        return names.index(key.partition("\t")[0])

    def reducer(key: str, sums: Iterator[list[int]]) -> Lines:
        yield *key.split("\t"), *reduce(add_each, sums)

    return Round(mapper, reducer, partitioner, add_each, reducers=len(names))


def rounds(settings: Values) -> list[Round]:
    return [slot_round(settings, also_by=())]
