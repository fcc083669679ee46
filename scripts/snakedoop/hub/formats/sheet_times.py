"""Rounding a sheet's times as the spreadsheet displays them.

Each step of a fill-down may lose a few milliseconds, so 06:00 can be stored as 05:59:59.996. The
spreadsheet rounds that to the precision of the cell's format, and so does this module.
"""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from typing import Any

_MAX_DRIFT_MICROS = 20_000


def shown_time(value: datetime | time, number_format: str) -> datetime | time:
    if not value.microsecond:
        return value
    fraction = re.search(r"s[.,](0{1,3})", number_format, re.IGNORECASE)
    unit = 10 ** (6 - (len(fraction[1]) if fraction else 0))
    step = timedelta(
        microseconds=(value.microsecond + unit // 2) // unit * unit - value.microsecond
    )
    if isinstance(value, time):
        return (datetime.combine(date.min, value) + step).time()
    return value + step if datetime.max - value >= step else value


def fractional_columns(rows: Iterable[list[Any]]) -> set[int]:
    """Return the positions of the columns whose fractions of a second are data, as in a log."""
    balance = Counter[int]()
    for cells in rows:
        for at, cell in enumerate(cells):
            if isinstance(cell.value, datetime | time) and cell.value.microsecond:
                balance[at] += -1 if _has_drifted(cell.value) else 1
    return {at for at, count in balance.items() if count > 0}


def _has_drifted(value: datetime | time) -> bool:
    """Return whether the time is very close to a whole second, or rounds to a whole minute."""
    near_a_second = min(value.microsecond, 1_000_000 - value.microsecond) <= _MAX_DRIFT_MICROS
    return near_a_second or round(value.second + value.microsecond / 1e6) % 60 == 0
