"""Lookups of flights in a cache. A few flights get most of them."""

from snakedoop.generate import flights
from snakedoop.generate.chunk import Chunk, Columns, Row, identifiers, times

_STATUSES = {"Hit": 0.68, "Miss": 0.22, "Expired": 0.09, "Other": 0.01}
# The flights that `exact` looks up: all that exist, a few that do not, and the empty id.
EXACT_IDS = ["", *(f"FL-{number}" for number in range(1, flights.EXACT_COUNT + 6))]

EDGE_CASES: list[Row] = [
    ("C-E1", "FL-LEAP", "2024-02-29T00:00:00", "Hit"),
    ("C-E2", "007", "2024-12-31T23:59:59", "Miss"),
    ("C-E3", "7", "", "Expired"),
    ("C-E4", "07", "2024-05-01T10:00:00", "Hit"),
    ("C-E5", "", "2024-05-01T10:00:00", "Miss"),
    ("C-E6", 'FL-"Q", é', "2024-05-01T10:00:00", ""),
    ("C-E7", "flight_id", "2024-05-01T10:00:00", "Other"),
    ("", "FL-1000001", "2024-05-01T10:00:00", "Hit"),
]


def exact_lookups(position: int) -> dict[str, int]:
    """Return how often `exact` looks up the flight `EXACT_IDS[position]`, by outcome."""
    return {
        "Hit": position % 5,
        "Miss": (position + 1) % 3,
        "Expired": position % 2,
        "Other": position % 7 // 6,
    }


def exact() -> list[Row]:
    lookups = [
        (flight_id, "2024-01-01T12:00:00", status)
        for status in _STATUSES
        for position, flight_id in enumerate(EXACT_IDS)
        for _ in range(exact_lookups(position)[status])
    ]
    return [(f"C-{number}", *lookup) for number, lookup in enumerate(lookups, 1)]


def size(scale: int) -> int:
    return scale


def rows(chunk: Chunk) -> Columns:
    known = flights.size(chunk.scale)
    flight = chunk.skewed(known + known // 50)  # the last few do not exist
    return (
        identifiers("C-", chunk.first_id + chunk.index),
        flights.flight_ids(chunk.first_id + flight),
        times(chunk.moments(busy_hours=(9, 13, 20))),
        chunk.choose(_STATUSES),
    )
