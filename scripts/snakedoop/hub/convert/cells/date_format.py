"""SQL that parses a timestamp with the user's `date_format`."""

import re
from dataclasses import dataclass

from snakedoop import sql
from snakedoop.hub.convert.cells.conversion import DateOrder

_SHORTHANDS = {"%F": "%Y-%m-%d", "%T": "%H:%M:%S", "%R": "%H:%M", "%D": "%m/%d/%y"}
_TIME_CODE = "%-?[HIMSfgnpXzZ]"
_ZONE = r" ?(%z|%Z|(?<!%)Z$)"
# Codes for Unix time in seconds and in milliseconds, each with the microseconds in its unit.
_MICROS = {"%s": 1_000_000, "%Q": 1_000}
# A run: numeric fields with no separator between them, as in %H%M.
_RUN = r"((?:%[YymdHIMS]){2,})"


@dataclass(frozen=True)
class DateFormat:
    given: str

    @property
    def codes(self) -> str:
        return re.sub("%.", lambda code: _SHORTHANDS.get(code[0], code[0]), self.given)

    @property
    def is_unix_time(self) -> bool:
        return self.given in _MICROS

    @property
    def _fields(self) -> str:
        found = "".join(re.findall(r"%-?([dmyYbBh])", self.codes)).lower()
        return re.sub("[bh]", "m", found)

    @property
    def order(self) -> DateOrder | None:
        """Return the format's first date field, for dates that do not match it exactly."""
        orders: dict[str, DateOrder] = {"d": "day", "m": "month", "y": "year"}
        return orders.get(self._fields[:1])

    @property
    def has_day_before_month_after_year(self) -> bool:
        """Return whether the order is year, day, month, which would misread an ISO date."""
        return self._fields.startswith("yd")

    @property
    def zone_ending(self) -> str | None:
        """Return a regex for what follows the UTC offset, or None if the format has no zone."""
        found = re.search(_ZONE, self.codes)
        return found and (" " if self.codes[found.end() :].startswith(" ") else "$")

    def without_zone(self) -> "DateFormat":
        return DateFormat(re.sub(_ZONE, "", self.codes))

    def without_time(self) -> "DateFormat":
        return DateFormat(re.sub(rf"[\sT,:]*{_TIME_CODE}(.*{_TIME_CODE})?Z?", "", self.codes))

    def reading(self, cell: str) -> str:
        """Return SQL for the timestamp, or null on a mismatch. Never default to midnight."""
        codes = self.codes
        if self.is_unix_time:
            micros = f"try_cast(try_cast({cell} as decimal(24, 6)) * {_MICROS[codes]} as bigint)"
            return f"case when abs({micros}) < 1e17 then make_timestamp({micros}) end"
        if not re.search("%[yY]", codes):
            return "null::timestamp"
        if re.search("%-?[HI]", codes):
            return _parse(cell, codes)
        with_times = (_parse(cell, codes + time) for time in (" %H:%M:%S", " %H:%M"))
        return f"coalesce({', '.join(with_times)})"


def _parse(cell: str, codes: str) -> str:
    text, is_2400 = _pad_runs(cell, codes) if re.search(_RUN, codes) else (cell, "false")
    parsed = f"(try_strptime({text}, {sql.text(codes)})::timestamp + to_days(({is_2400})::integer))"
    # DuckDB accepts two digits for %Y, and words such as `epoch` under any format.
    return f"case when year({parsed}) between 100 and 9999 and {cell} != 'epoch' then {parsed} end"


def _pad_runs(cell: str, codes: str) -> tuple[str, str]:
    """Return SQL for the cell with runs zero-padded (930 -> 0930), and for "the time is 2400"."""
    pieces = re.split(_RUN, codes)
    pattern = "".join(_run_pattern(p) if n % 2 else _other_pattern(p) for n, p in enumerate(pieces))
    names = [f"p{n}" for n in range(len(pieces))]
    found = f"regexp_extract({cell}, {sql.text(f'(?i)^{pattern}$')}, {names})"
    texts, is_2400 = [f"{found}.{name}" for name in names], "false"
    for n in range(1, len(pieces), 2):
        run, before = pieces[n], pieces[n].partition("%H")[0]
        texts[n] = f"lpad({texts[n]}, {_width(run)}, '0')"
        if re.search("%H%M(%S)?$", run):
            hour = rf"^(\d{{{_width(before)}}})24(0+)$"
            is_2400 = f"regexp_matches({texts[n]}, '{hour}')"
            texts[n] = rf"regexp_replace({texts[n]}, '{hour}', '\100\2')"
    return f"case when {found}.p1 != '' then {' || '.join(texts)} end", is_2400


def _width(run: str) -> int:
    return len(run) + 2 * run.count("%Y")


def _run_pattern(run: str) -> str:
    """Build a run's regex. Midnight may be `0`; a date loses at most one zero; pandas adds `.0`."""
    longest = _width(run)
    shortest = longest if run.startswith("%Y") else longest - 1 if re.search("[Yymd]", run) else 1
    return rf"(\d{{{shortest},{longest}}})(?:\.0)??"


def _other_pattern(codes: str) -> str:
    def part(found: re.Match[str]) -> str:
        if re.fullmatch("%-?[YymdHIMSfgnj]", found[0]):
            return r"\d+"
        return (
            r"\D+" if found[0][0] == "%" else r"\s+" if found[0].isspace() else re.escape(found[0])
        )

    return "(" + re.sub(r"%-?.|\s+|.", part, codes) + ")"
