"""Tolerating sums of doubles that differ in their last digits with the order of addition."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence

from snakedoop.model.tables import Column

_FRACTION = re.compile(rb"[-+]?\d*\.\d+([eE][-+]?\d+)?")
_TOLERANCE = 1e-9


def differ_only_by_rounding(
    right: list[bytes],
    other: list[bytes],
    columns: Sequence[Column],
    may_round_either_way: Callable[[Column, float], bool],
) -> bool:
    """Compare two outputs. The callback says if the exact value may be on a rounding boundary."""
    ours, theirs = Counter(right), Counter(other)
    unmatched = [sorted(map(_masked, lines.elements())) for lines in (ours - theirs, theirs - ours)]
    return len(right) == len(other) and all(
        shape == other_shape
        and all(
            _is_close(one, another, columns[place], may_round_either_way)
            for (_, place, one), (_, _, another) in zip(numbers, other_numbers, strict=True)
            if place < len(columns)
        )
        for (shape, numbers), (other_shape, other_numbers) in zip(*unmatched, strict=True)
    )


def _masked(line: bytes) -> tuple[list[bytes], list[tuple[float, int, bytes]]]:
    """Return the line's cells with fractional numbers masked, and those numbers."""
    cells = line.split(b"\t")
    numbers = [(float(c), place, c) for place, c in enumerate(cells) if _FRACTION.fullmatch(c)]
    return [b"\n" if _FRACTION.fullmatch(cell) else cell for cell in cells], numbers


def _is_close(
    one: bytes, other: bytes, column: Column, may_round_either_way: Callable[[Column, float], bool]
) -> bool:
    first, second = float(one), float(other)
    if is_noise(first, second):
        return True
    # Where the program rounds, the noise can decide on which side a half falls.
    places = max(len(text.partition(b".")[2]) for text in (one, other))
    places = column.places if column.places is not None and column.places >= places else places
    one_step = math.isclose(abs(first - second), 10.0**-places, rel_tol=1e-3)
    return (
        column.type in ("decimal", "double")
        and one_step
        and may_round_either_way(column, (first + second) / 2)
    )


def is_noise(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)
