"""Books. A few authors write most of them, and some have no known author."""

from snakedoop.generate import authors
from snakedoop.generate.chunk import Chunk, Columns, Row, identifiers

EDGE_CASES: list[Row] = [
    ("01", -58, 'The "Same" Book, Again'),
    ("01", -58, 'The "Same" Book, Again'),
    ("1", -58, 'The "Same" Book, Again'),
    ("1", 999, 'The "Same" Book, Again'),
    ("NA", "", "Undated"),
    ("A-0", 2024, ""),
    ("", 2024, "Nobody's"),
]


def exact_books(author: int) -> list[tuple[str, int]]:
    """Return (title, year) for each book that this author has in `exact`."""
    return [(f"Volume {n + 1}", 1900 + author * n) for n in range(author % 4)]


def exact() -> list[Row]:
    return [
        (f"A-{author}", year, title)
        for author in range(authors.EXACT_COUNT + 3, 0, -1)  # the first three have no author
        for title, year in exact_books(author)
    ]


def size(scale: int) -> int:
    return max(50, scale // 10)


def rows(chunk: Chunk) -> Columns:
    known = authors.size(chunk.scale)
    return (
        authors.author_ids(chunk.first_id + chunk.skewed(known + known // 20)),
        2024 - chunk.skewed(400),
        identifiers("Book ", chunk.first_id + chunk.index),
    )
