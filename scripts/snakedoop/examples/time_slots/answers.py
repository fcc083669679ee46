from collections.abc import Iterator

from snakedoop.generate import attendance
from snakedoop.generate.chunk import Row
from snakedoop.model.task import Values


def records_by_slot(settings: Values) -> Iterator[tuple[str, list[tuple[int, str]]]]:
    """Yield each slot with its records in `exact`. A slot lasts until the next one starts."""
    day, starts = attendance.MINUTES_A_DAY, settings["slot_starts"]
    for name, start in zip(settings["slot_names"], starts, strict=True):
        length = min((other - start - 1) % day + 1 for other in starts)
        minutes = (minute % day for minute in range(start, start + length))
        yield name, [record for minute in minutes for record in attendance.exact_records(minute)]
    yield "Unknown", attendance.EXACT_UNTIMED


def totals(records: list[tuple[int, str]]) -> tuple[int, int, int]:
    statuses = [status for _, status in records]
    return len(statuses), statuses.count("Present"), statuses.count("Absent")


def rows(settings: Values) -> Iterator[Row]:
    for slot, records in records_by_slot(settings):
        yield slot, *totals(records)
