"""Flights, each on one of the routes."""

import numpy as np

from snakedoop.generate import routes
from snakedoop.generate.chunk import (
    Chunk,
    Columns,
    Numbers,
    Row,
    Texts,
    as_rows,
    identifiers,
    times,
)

EXACT_COUNT = 120
_STATUSES = {"Scheduled": 0.78, "Delayed": 0.19, "Cancelled": 0.03}
_SECONDS_PER_KM = 4

_LEAP_DAY = ("FL-LEAP", "BA", "LHR", "JFK", "2024-02-28T23:59:59", "2024-02-29T07:00:00", "Delayed")
EDGE_CASES: list[Row] = [
    _LEAP_DAY,
    _LEAP_DAY,  # an exact repeat, which the hub drops
    ("007", "NA", "WDH", "LHR", "2024-12-31T00:00:00", "", "Diverted"),
    ("7", "", "", "", "", "", ""),
    ('FL-"Q", é', "AM", "MEX", "GRU", "2024-03-10T02:30:00", "", 'Held, "weather"'),
    # `full` has a different flight with this id, so the master has a conflict to record.
    ("FL-1000001", "QF", "SYD", "HND", "2024-06-01T12:00:00", "2024-06-01T21:45:00", "Scheduled"),
]


def flight_ids(numbers: Numbers) -> Texts:
    return identifiers("FL-", numbers)


def _flights(numbers: Numbers, route: Numbers, departure: Numbers, status: Texts) -> Columns:
    arrival = times(departure + 1800 + routes.distances_km(route) * _SECONDS_PER_KM)
    arrival[status == "Cancelled"] = ""
    return (flight_ids(numbers), *routes.codes(route), times(departure), arrival, status)


def exact() -> list[Row]:
    index = np.arange(EXACT_COUNT, dtype=np.int64)
    status = np.array(list(_STATUSES))[index % len(_STATUSES)]
    return as_rows(_flights(index + 1, index % routes.COUNT, index * 7 * 3600, status))


def size(scale: int) -> int:
    return max(10, scale // 20)


def rows(chunk: Chunk) -> Columns:
    departure = chunk.moments(busy_hours=(7, 9, 13, 18, 21)) // 300 * 300
    route = chunk.skewed(routes.COUNT)
    return _flights(chunk.first_id + chunk.index, route, departure, chunk.choose(_STATUSES))
