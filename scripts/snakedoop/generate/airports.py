"""Airports: the same few in every dataset."""

import numpy as np

from snakedoop.generate.chunk import Chunk, Columns, Row

# Code, name, country, city, latitude, longitude.
AIRPORTS = [
    ("JFK", "John F. Kennedy", "United States", "New York", 40.6, -73.8),
    ("LHR", "Heathrow", "United Kingdom", "London", 51.5, -0.5),
    ("DXB", "Dubai International", "United Arab Emirates", "Dubai", 25.3, 55.4),
    ("HND", "Haneda", "Japan", "Tōkyō", 35.6, 139.8),
    ("LAX", "Los Angeles International", "United States", "Los Angeles", 33.9, -118.4),
    ("DEL", "Indira Gandhi", "India", "Delhi", 28.6, 77.1),
    ("CDG", "Charles de Gaulle", "France", "Paris", 49.0, 2.5),
    ("GRU", "Guarulhos", "Brazil", "São Paulo", -23.4, -46.5),
    ("MEX", "Benito Juárez", "Mexico", "Ciudad de México", 19.4, -99.1),
    ("SYD", "Kingsford Smith", "Australia", "Sydney", -33.9, 151.2),
    ("ZRH", "Zürich", "Switzerland", "Zürich", 47.5, 8.5),
]
EDGE_CASES: list[Row] = [("WDH", "Hosea Kutako", "NA", "Windhoek")]


def exact() -> list[Row]:
    return [airport[:4] for airport in AIRPORTS]


def size(scale: int) -> int:
    return len(AIRPORTS)


def rows(chunk: Chunk) -> Columns:
    return list(np.array(exact())[chunk.index].T)
