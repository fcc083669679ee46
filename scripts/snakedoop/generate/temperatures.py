"""Temperature readings that follow the seasons, each with a quality from 0 to 1."""

from decimal import Decimal

import numpy as np

from snakedoop.generate.chunk import Chunk, Columns, Row

EXACT_MONTHS = [(year, month) for year in (999, 2023, 2024) for month in range(1, 13)]
# Each month of `exact` has these readings: (offset from the month's base temperature, quality).
EXACT_READINGS = [
    (Decimal(offset), Decimal(quality))
    for offset, quality in [
        ("90", "0"),
        ("40", "0.249999999"),
        ("-1", "0.25"),
        ("0.000002", "0.5"),
        ("2.5", "0.75"),
        ("-1.5", "1"),
    ]
]

EDGE_CASES: list[Row] = [
    (1900, 1, "-0.0000004", "1"),  # rounds to a zero that must have no sign
    (1900, 2, "-1.0000005", "0.25"),  # a rounding tie, at the lowest quality that counts
    (1900, 3, "", "1"),
    (1900, 4, "12.5", ""),
    (1900, 10, "0.1", "0.9"),
    (1900, 10, "0.2", "0.9"),
]


def exact_base(month: int) -> Decimal:
    return Decimal("2.5") * (6 - abs(month - 7)) - 5


def exact() -> list[Row]:
    return [
        (year, month, f"{exact_base(month) + offset:f}", f"{quality:f}")
        for offset, quality in EXACT_READINGS
        for year, month in EXACT_MONTHS
    ]


def size(scale: int) -> int:
    return max(100, scale // 5)


def rows(chunk: Chunk) -> Columns:
    month = 1 + chunk.below(12)
    temperature = chunk.rng.normal(10 - 11 * np.cos((month - 1) * np.pi / 6), 4)
    quality = chunk.rng.beta(4, 2, len(chunk))
    return (2015 + chunk.below(10), month, temperature.round(2), quality.round(3))
