from collections.abc import Iterator

from snakedoop.engines.mapreduce import Lines, Pairs, Round, Row
from snakedoop.model.task import Values


def _mapper(row: Row) -> Pairs:
    if row["author_id"]:
        yield row["author_id"], row


def _reducer(author_id: str, rows: Iterator[Row]) -> Lines:
    author, waiting = None, []
    for row in rows:  # books are buffered only until their author arrives, which is usually first
        if "name" in row:
            author = row
        else:
            waiting.append(row)
        while author and waiting:
            book = waiting.pop()
            yield author["name"], book["title"], book["year"]


def rounds(settings: Values) -> list[Round]:
    return [Round(_mapper, _reducer)]
