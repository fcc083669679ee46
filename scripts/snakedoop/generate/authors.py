"""Authors, named by number."""

import numpy as np

from snakedoop.generate.chunk import Chunk, Columns, Numbers, Row, Texts, as_rows, identifiers

EXACT_COUNT = 24
EDGE_CASES: list[Row] = [
    ("01", "Anonymous, the Elder"),
    ("1", "Anonymous, the Elder"),
    ("NA", "Ανώνυμος"),
    ("A-0", ""),
    ("A-IDLE", "Wrote nothing"),
]


def author_ids(numbers: Numbers) -> Texts:
    return identifiers("A-", numbers)


def _authors(numbers: Numbers) -> Columns:
    return (author_ids(numbers), identifiers("Author ", numbers))


def exact() -> list[Row]:
    return as_rows(_authors(np.arange(1, EXACT_COUNT + 1, dtype=np.int64)))


def size(scale: int) -> int:
    return max(10, scale // 200)


def rows(chunk: Chunk) -> Columns:
    return _authors(chunk.first_id + chunk.index)
