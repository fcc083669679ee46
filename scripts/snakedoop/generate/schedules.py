"""Schedules: who is in charge of each route on each day of the week."""

import numpy as np

from snakedoop.generate import employees, routes
from snakedoop.generate.chunk import Chunk, Columns, Numbers, Row, as_rows, identifiers

EDGE_CASES: list[Row] = [("SC-0", "RT-0", "007", 7, 0)]


def _schedules(first_id: int, index: Numbers, employee: Numbers, hour: Numbers) -> Columns:
    return (
        identifiers("SC-", first_id + index),
        routes.route_ids(index // 7),
        employees.employee_ids(employee),
        1 + index % 7,
        hour,
    )


def exact() -> list[Row]:
    index = np.arange(7 * 10, dtype=np.int64)
    return as_rows(_schedules(1, index, index % employees.EXACT_COUNT, index % 24))


def size(scale: int) -> int:
    return 7 * routes.COUNT


def rows(chunk: Chunk) -> Columns:
    employee = chunk.below(employees.size(chunk.scale))
    return _schedules(chunk.first_id, chunk.index, employee, chunk.below(24))
