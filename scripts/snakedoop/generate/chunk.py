"""The interface of a table's generator module, and helpers for generating columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]
Texts = NDArray[np.str_]
Row = tuple[object, ...]
Columns = Sequence[NDArray[np.generic]]

DAY = 86_400
DAYS = 366
_NEW_YEAR = np.datetime64("2024-01-01T00:00:00")


@dataclass(frozen=True)
class Chunk:
    """A range of rows with its own random stream, so results do not depend on the core count."""

    index: Numbers  # the rows' positions in their table
    scale: int  # the number of rows in the dataset's largest tables
    first_id: int  # keeps the keys of two datasets apart
    rng: np.random.Generator

    def __len__(self) -> int:
        return len(self.index)

    def below(self, limit: int) -> Numbers:
        return self.rng.integers(limit, size=len(self))

    def skewed(self, limit: int) -> Numbers:
        """Draw numbers below `limit`, the low ones far more often, as in real traffic."""
        return (limit * self.rng.random(len(self)) ** 3).astype(np.int64)

    def sometimes(self, share: float) -> NDArray[np.bool_]:
        return self.rng.random(len(self)) < share

    def choose(self, shares: dict[str, float]) -> Texts:
        return np.array(list(shares))[self.rng.choice(len(shares), len(self), p=[*shares.values()])]

    def moments(self, busy_hours: Sequence[float]) -> Numbers:
        """Draw seconds since the start of the year, clustered around each day's busy hours."""
        hours = self.rng.normal(self.rng.choice(busy_hours, len(self)), 1.5)
        return self.below(DAYS) * DAY + (hours * 3600).astype(np.int64) % DAY


class Entity(Protocol):
    """A module that generates one table. Rows and columns are in the table's order."""

    EDGE_CASES: Sequence[Row]  # the edge cases that end the dataset `real`

    def exact(self) -> list[Row]: ...

    def size(self, scale: int) -> int: ...

    def rows(self, chunk: Chunk) -> Columns: ...


def identifiers(prefix: str, numbers: Numbers) -> Texts:
    return np.char.add(prefix, numbers.astype(str))


def times(seconds: Numbers) -> Texts:
    return np.asarray(np.datetime_as_string(_NEW_YEAR + seconds.astype("timedelta64[s]")))


def as_rows(columns: Columns) -> list[Row]:
    return list(zip(*(column.tolist() for column in columns), strict=True))
