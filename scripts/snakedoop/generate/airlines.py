"""Airlines: the same few in every dataset."""

import numpy as np

from snakedoop.generate.chunk import Chunk, Columns, Row

AIRLINES = [
    ("DL", "Delta Air Lines, Inc.", "United States", "Atlanta"),
    ("BA", "British Airways", "United Kingdom", "London"),
    ("LH", "Lufthansa", "Germany", "Köln"),
    ("AI", "Air India", "India", "Gurugram"),
    ("AM", "Aeroméxico", "Mexico", "Ciudad de México"),
    ("NH", "All Nippon Airways", "Japan", "Tōkyō"),
    ("QF", "Qantas", "Australia", "Sydney"),
    ("EK", "Emirates", "United Arab Emirates", "Dubai"),
]
EDGE_CASES: list[Row] = [("NA", "An airline whose code reads as missing", "", "")]


def exact() -> list[Row]:
    return list(AIRLINES)


def size(scale: int) -> int:
    return len(AIRLINES)


def rows(chunk: Chunk) -> Columns:
    return list(np.array(exact())[chunk.index].T)
