"""Schedules: who is in charge of each route on each day of the week."""

import numpy as np
import pandas as pd

from snakedoop.generate import employees, routes
from snakedoop.generate.chunk import Chunk, Numbers, Row, frame, identifiers

EDGES: list[Row] = [("SC-0", "RT-0", "007", 7, 0)]


def _schedules(first_id: int, index: Numbers, employee: Numbers, hour: Numbers) -> pd.DataFrame:
    return frame(
        identifiers("SC-", first_id + index),
        routes.route_ids(index // 7),
        employees.employee_ids(employee),
        1 + index % 7,
        hour,
    )


def exact() -> pd.DataFrame:
    index = np.arange(7 * 10, dtype=np.int64)
    return _schedules(1, index, index % employees.EXACT_COUNT, index % 24)


def size(scale: int) -> int:
    return 7 * routes.COUNT


def rows(chunk: Chunk) -> pd.DataFrame:
    employee = chunk.below(employees.size(chunk.scale))
    return _schedules(chunk.first_id, chunk.index, employee, chunk.below(24))
