"""Splitting text into words by the table unicode.csv, independently of Python's Unicode version."""

import csv
import re
from functools import cache
from pathlib import Path


@cache
def _table() -> tuple[re.Pattern[str], dict[int, int]]:
    with Path(__file__).with_name("unicode.csv").open(encoding="ascii") as file:
        ranges = [[int(cell) for cell in row.values()] for row in csv.DictReader(file)]
    characters = "".join(f"{chr(first)}-{chr(last)}" for first, last, _ in ranges)
    lower = {c: c + shift for first, last, shift in ranges if shift for c in range(first, last + 1)}
    return re.compile(f"[{characters}]+"), lower


def folded(spelling: str) -> str:
    word = spelling.lower() if spelling.isascii() else spelling.translate(_table()[1])
    return word[:-1] + "ς" if len(word) > 1 and word.endswith("σ") else word


def words(line: str | None) -> list[str]:
    return [folded(spelling) for spelling in _table()[0].findall(line or "")]
