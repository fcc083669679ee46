from collections import Counter
from collections.abc import Iterator

from snakedoop.engines.mapreduce import Lines, Pairs, Round, Row
from snakedoop.model.task import Values


def _mapper(sale: Row) -> Pairs:
    time = sale["timestamp"]
    yield f"{time.date()}\t{sale['department'] or ''}\t{sale['product'] or ''}", time.hour


def _reducer(key: str, hours: Iterator[int]) -> Lines:
    sales = Counter(hours)
    peak = max(sorted(sales), key=sales.__getitem__)  # the earliest hour wins a tie
    yield *key.split("\t"), peak, sales[peak]


def rounds(settings: Values) -> list[Round]:
    return [Round(_mapper, _reducer)]
