from collections.abc import Iterator
from functools import reduce

from snakedoop.engines.mapreduce import Lines, Pairs, Round, Row, add_each
from snakedoop.model.task import Values

Joined = tuple[tuple[object, ...], list[int]]  # a flight's cells, and its lookup counts
_NO_FLIGHT = (False, *[None] * 6)


def _add(first: Joined, second: Joined) -> Joined:
    return first[0], add_each(first[1], second[1])


def rounds(settings: Values, flights: Iterator[Row]) -> list[Round]:
    cached = {flight.pop("flight_id"): (True, *flight.values()) for flight in flights}

    def mapper(lookup: Row) -> Pairs:
        status, flight_id = lookup["cache_status"], lookup["flight_id"] or ""
        sums = [1, *(int(status == outcome) for outcome in ("Hit", "Miss", "Expired"))]
        yield flight_id, (cached.get(flight_id, _NO_FLIGHT), sums)

    def reducer(flight_id: str, joined: Iterator[Joined]) -> Lines:
        flight, sums = reduce(_add, joined)
        yield flight_id, *flight, *sums

    return [Round(mapper, reducer, combiner=_add)]
