"""Attendance: check-ins clustered around the starts of three shifts."""

import numpy as np

from snakedoop.generate import employees
from snakedoop.generate.chunk import DAY, Chunk, Columns, Numbers, Row, Texts, as_rows, times

MINUTES_A_DAY = 1440
_STATUSES = {"Present": 0.84, "Absent": 0.09, "Half-Day": 0.06, "Other": 0.01}
# Employee and status of the records in `exact` that have no check-in.
EXACT_UNTIMED = [(0, "Absent"), (0, "Absent"), (1, "Absent"), (3, "Other"), (4, "Present")]

EDGE_CASES: list[Row] = [
    *(
        ("E-1", f"2024-02-29T{clock}", "", "Present", "Operations")
        for hour in (0, 6, 12, 18)
        for clock in (f"{(hour - 1) % 24:02}:59:59", f"{hour:02}:00:00")
    ),
    ("007", "2024-03-10T02:30:00", "2024-03-10T10:30:00", "", "NA"),
    ("7", "2024-12-31T23:59:59", "2025-01-01T08:00:00", "Half-Day", ""),
    ("7", "2024-12-31T23:59:59", "2025-01-01T08:00:00", "Half-Day", ""),
    ("E-2", "", "", "Absent", 'The "A" Team, Süd'),
    ("", "2024-07-01T09:00:00", "", "Other", "=1+1"),
]


def exact_records(minute: int) -> list[tuple[int, str]]:
    """Return (employee, status) for each check-in that `exact` has in this minute of the day.

    The count varies by minute, so that shifting all slot boundaries equally changes the totals.
    """
    statuses = list(_STATUSES)
    return [
        ((minute + 7 * n) % employees.EXACT_COUNT, statuses[(minute // 7 + n) % len(statuses)])
        for n in range(1 + minute % 7)
    ]


def _attendance(
    employee: Numbers, check_in: Numbers, status: Texts, timed: np.typing.NDArray[np.bool_]
) -> Columns:
    check_out = check_in + np.where(status == "Half-Day", 4, 8) * 3600
    return (
        employees.employee_ids(employee),
        np.where(timed, times(check_in), ""),
        np.where(timed & (status != "Absent"), times(check_out), ""),
        status,
        employees.departments(employee),
    )


def exact() -> list[Row]:
    records = [
        (employee, n * DAY + minute * 60 + 59 * (n % 2), status, True)
        for minute in range(MINUTES_A_DAY)
        for n, (employee, status) in enumerate(exact_records(minute))
    ]
    records += [(employee, 0, status, False) for employee, status in EXACT_UNTIMED]
    return as_rows(_attendance(*map(np.array, zip(*records, strict=True))))


def size(scale: int) -> int:
    return scale


def rows(chunk: Chunk) -> Columns:
    status = chunk.choose(_STATUSES)
    untimed = (status == "Absent") & chunk.sometimes(0.3)
    check_in = chunk.moments(busy_hours=(8, 8, 9, 14, 14, 22))
    return _attendance(chunk.below(employees.size(chunk.scale)), check_in, status, ~untimed)
