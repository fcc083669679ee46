"""Employees. All attributes derive from the employee's number, so other tables stay consistent."""

import numpy as np

from snakedoop.generate.airports import AIRPORTS
from snakedoop.generate.chunk import Chunk, Columns, Numbers, Row, Texts, as_rows, identifiers

DEPARTMENTS = ("Operations", "Cabin Crew", "Engineering", "Sales, East", "Qualité", "Finance")
EXACT_COUNT = 60
EDGE_CASES: list[Row] = [("007", "NA", "WDH", ""), ("7", "", "", 1999)]


def employee_ids(employee: Numbers) -> Texts:
    return identifiers("E-", employee + 1)


def departments(employee: Numbers) -> Texts:
    return np.array(DEPARTMENTS)[employee % len(DEPARTMENTS)]


def _employees(employee: Numbers) -> Columns:
    bases = np.array([airport[0] for airport in AIRPORTS])[employee % len(AIRPORTS)]
    return (employee_ids(employee), departments(employee), bases, 1995 + employee * 7 % 29)


def exact() -> list[Row]:
    return as_rows(_employees(np.arange(EXACT_COUNT, dtype=np.int64)))


def size(scale: int) -> int:
    return max(EXACT_COUNT, scale // 100)


def rows(chunk: Chunk) -> Columns:
    return _employees(chunk.index)
