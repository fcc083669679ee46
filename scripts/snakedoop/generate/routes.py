"""Routes: each airline flies from each airport to three others, in every dataset."""

import numpy as np

from snakedoop.generate.airlines import AIRLINES
from snakedoop.generate.airports import AIRPORTS
from snakedoop.generate.chunk import Chunk, Columns, Numbers, Row, Texts, as_rows, identifiers

COUNT = 3 * len(AIRLINES) * len(AIRPORTS)
EDGE_CASES: list[Row] = [("RT-0", "NA", "WDH", "LHR", "")]
_EARTH_RADIUS_KM = 6371


def _ends(route: Numbers) -> tuple[Numbers, Numbers]:
    origin = route % len(AIRPORTS)
    hop = 1 + route // len(AIRPORTS) % (len(AIRPORTS) - 1)
    return origin, (origin + hop) % len(AIRPORTS)


def route_ids(route: Numbers) -> Texts:
    return identifiers("RT-", route + 1)


def codes(route: Numbers) -> tuple[Texts, Texts, Texts]:
    """Return each route's airline, origin and destination codes."""
    airlines = np.array([airline[0] for airline in AIRLINES])
    airports = np.array([airport[0] for airport in AIRPORTS])
    origin, destination = _ends(route)
    return airlines[route % len(AIRLINES)], airports[origin], airports[destination]


def distances_km(route: Numbers) -> Numbers:
    places = np.radians([airport[4:] for airport in AIRPORTS])
    (lat_a, lon_a), (lat_b, lon_b) = (places[end].T for end in _ends(route))
    cosine = np.sin(lat_a) * np.sin(lat_b) + np.cos(lat_a) * np.cos(lat_b) * np.cos(lon_a - lon_b)
    distances: Numbers = (_EARTH_RADIUS_KM * np.arccos(cosine)).astype(np.int64)
    return distances


def exact() -> list[Row]:
    route = np.arange(COUNT, dtype=np.int64)
    return as_rows((route_ids(route), *codes(route), distances_km(route)))


def size(scale: int) -> int:
    return COUNT


def rows(chunk: Chunk) -> Columns:
    return list(np.array(exact())[chunk.index].T)
