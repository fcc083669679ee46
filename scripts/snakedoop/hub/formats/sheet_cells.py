"""Converting a spreadsheet cell to text."""

import datetime
import re
from decimal import Decimal
from functools import cache
from typing import Any

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_datetime
from openpyxl.utils.escape import unescape

from snakedoop.hub.convert.cells.money import CURRENCY
from snakedoop.hub.convert.cells.text import on_one_line
from snakedoop.hub.formats.sheet_times import shown_time

# Excel's East Asian and Thai date and time formats, which openpyxl would read as numbers. Some
# depend on the locale, so the value decides: below 1 it is a time of day.
BUILTIN_FORMATS.update(dict.fromkeys((*range(27, 37), *range(50, 59), *range(71, 82)), "y-m-d"))

_SIGNIFICANT_DIGITS = 15  # all that a spreadsheet shows of a number
# A token of a number format: quoted text, an escaped character, an invisible part, or a character.
_FORMAT_PART = re.compile(r'"([^"]*)"|\\(.)|\[[^]]*]|[_*].|(.)')
_FORMAT_LITERALS = " -+():/$"


def is_number(cell: Any) -> bool:
    return isinstance(cell.value, int | float) and not isinstance(cell.value, bool)


def number_text(value: float) -> str:
    exact = value if isinstance(value, int) else f"{value:.{_SIGNIFICANT_DIGITS}g}"
    return f"{Decimal(exact):f}"


@cache
def currency_of(number_format: str) -> str:
    """Return the currency that a format such as `#,##0.00 [$€-407]` shows, or an empty string."""
    shown = re.sub(r"\[(?:\$([^]-]*))?[^]]*]|[_*].", r" \1 ", number_format)
    return next(iter(re.findall(CURRENCY, shown)), "")


def cell_text(cell: Any, keep_fraction: bool = False) -> str:
    """Return a cell's text. Times are rounded as the sheet shows them, unless `keep_fraction`."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        # Excel escapes control characters, as in _x000D_.
        return on_one_line(re.sub("_x00(0[1-9A-F]|1[0-9A-F])_", lambda at: unescape(at[0]), value))
    if isinstance(value, bool):
        return str(value).upper()
    if is_number(cell):
        return as_shown(number_text(value), cell.number_format)
    if isinstance(value, datetime.timedelta):
        seconds = round(abs(value.total_seconds()))
        sign = "-" if value < datetime.timedelta() else ""
        return f"{sign}{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    if isinstance(value, datetime.datetime | datetime.time) and not keep_fraction:
        value = shown_time(value, cell.number_format)
    if isinstance(value, datetime.datetime):
        shows_time = is_datetime(cell.number_format.lower()) != "date"
        if not shows_time and value.time() == datetime.time():
            return value.date().isoformat()
    return str(value.isoformat())


def as_shown(number: str, number_format: str) -> str:
    """Apply a format that spells out a code, such as `000-000` or `0.00`, but drop no digit."""
    whole, _, fraction = number.partition(".")
    if fixed := re.fullmatch(r"(0+)\.(0+)", number_format):
        sign, digits = whole[: whole.startswith("-")], whole.lstrip("-")
        return f"{sign}{digits.zfill(len(fixed[1]))}.{fraction.ljust(len(fixed[2]), '0')}"
    mask = _mask(number_format, int(whole)) if number.isdigit() else None
    if not mask or not any(is_digit for is_digit, _ in mask):
        return number
    first, digits, shown = [is_digit for is_digit, _ in mask].index(True), whole.lstrip("0"), ""
    for at, (is_digit, text) in reversed(list(enumerate(mask))):
        if is_digit:
            taken = digits if at == first else digits[-1:]
            digits, text = digits.removesuffix(taken), taken or text.strip("#")
        shown = text + shown
    return shown.strip() or number


def _mask(number_format: str, number: int) -> list[tuple[bool, str]] | None:
    """Split a format into (is digit placeholder, text) pairs. Return None for other formats."""
    section, _, other = number_format.partition(";")
    limit = re.match(r"\[<=(\d+)]", section)  # as in Excel's format for phone numbers
    mask = []
    for quoted, escaped, plain in _FORMAT_PART.findall(
        other if limit and number > int(limit[1]) else section
    ):
        if plain and plain not in f"0#{_FORMAT_LITERALS}":
            return None
        mask.append((plain in ("0", "#"), quoted or escaped or plain))
    return mask
