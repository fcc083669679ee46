"""SQL that parses dates and times of day in their common written forms.

One general regex parses every form. It is slow, so the commonest forms are tried first, each by a
shortcut that gives the same result.
"""

import re

from msgspec.structs import replace

from snakedoop import sql
from snakedoop.hub.convert.cells.conversion import Conventions, Conversion, DateOrder, matches
from snakedoop.hub.convert.cells.date_format import DateFormat
from snakedoop.model.source import Source
from snakedoop.model.tables import Table

_MONTHS = "january february march april may june july august september october november december"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +)?"
_PART = r"(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?"
_GAP = r"(?:[-/.]|[.,]* +| ?[-/] ?)"
_DATE = rf"{_WEEKDAY}{_PART}{_GAP}{_PART}{_GAP}(\d{{1,4}})\.?"
# A spreadsheet's date cell may include a midnight, which then precedes the time joined to it.
_BETWEEN = r"(?:t00:00:00)?(?:t|,? +|,? at | - )"
_TIME = r"(\d{1,2})(?:[:.](\d\d)(?:[:.](\d\d)(?:[.,](\d+))?)?)? *(?:([ap])\.? ?m\.?)?"
# Only offsets from -12 to +14 exist, so the range 08:30-17:00 is not read as a time and an offset.
_OFFSET = r"(?:(?:[+-](?:0?\d|1[01])|\+1[23])(?::?[0-5]\d)?|(?:-12|\+14)(?::?00)?)"
_ZONE = rf" *(z|(?:utc|gmt)?{_OFFSET}(?: utc| gmt)?|utc|gmt)"
_PARTS = ["a", "b", "c", "hour", "minute", "second", "fraction", "half", "zone"]
_ISO_BASIC = r"^(\d{4})(\d\d)(\d\d)[t ](\d\d):?(\d\d):?(\d\d)?"
TIME_OF_DAY = r"(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d"
_ISO = r"[1-9]\d{3}-\d\d-\d\d{}" + TIME_OF_DAY
_NUMERIC = r"\d\d?([-/.])\d\d?\1\d{4}(,? )\d\d?:\d\d(:\d\d)?( ?[AP]M)?"


def shows_order(cell: str, order: DateOrder) -> str:
    """Return SQL that tests whether a numeric date is valid only in this order, as 13/01 is."""
    day, month = r"(1[3-9]|2\d|3[01])", r"(0?[1-9]|1[0-2])"
    first, second = (day, month) if order == "day" else (month, day)
    return matches(cell, rf"(?i){_WEEKDAY}{first}{_GAP}{second}{_GAP}\d.*")


def needs_order(cell: str) -> str:
    """Return SQL that tests whether a timestamp's day and month could be swapped, as in 01/02."""
    parts = f"regexp_extract(lower({cell}), {sql.text(_DATE + _BETWEEN + _TIME)}, ['a', 'b'])"
    a, b = (f"try_cast({parts}.{part} as integer)" for part in "ab")
    return f"({a} between 1 and 12 and {b} between 1 and 12 and {a} != {b})"


def date_parts(cell: str) -> str:
    """Return SQL that splits a date starting with 1-2 digits into (a, gap, b, c), else empties."""
    pattern = rf"^{_WEEKDAY}(\d\d?)({_GAP}){_PART}{_GAP}(\d{{2,4}})"
    return f"regexp_extract(lower({cell}), {sql.text(pattern)}, ['a', 'gap', 'b', 'c'])"


def if_year_first(parts: str) -> str:
    """Return SQL for the date that `parts` give with the year first, or null if there is none."""
    date = _year_first(*(f"{parts}.{part}" for part in "abc"))
    return f"case when strlen({parts}.c) = 2 then try_strptime({date}, '%Y-%m-%d')::date end"


def convert_time(cell: str, source: Source, conventions: Conventions, table: Table) -> Conversion:
    quick, parts, clock = (f"{cell}_{helper}" for helper in ("quick", "parts", "clock"))
    given = DateFormat(source.date_format) if source.date_format else None
    spaced = f"regexp_replace(lower({cell}), '\\pZ', ' ', 'g')"
    extended = f"regexp_replace({spaced}, '{_ISO_BASIC}', '\\1-\\2-\\3t\\4:\\5:\\6')"
    extended = f"regexp_replace({extended}, ':($|[z+-])', '\\1')"
    pattern = sql.text(f"^{_DATE}{_BETWEEN}{_TIME}(?:{_ZONE})?$")
    general = not (given and given.has_day_before_month_after_year)
    reading = _timestamp(parts, conventions.date_order) if general else "null::timestamp"
    zone, shortcuts = f"{parts}.zone", []
    if given and given.is_unix_time:
        reading, zone, general = given.reading(cell), "'z'", False
    elif given and given.zone_ending is not None:
        found = sql.text(f"(?i){_ZONE}{given.zone_ending}")
        bare = f"regexp_replace({cell}, {found}, '{given.zone_ending.strip('$')}')"
        reading = f"coalesce({given.without_zone().reading(bare)}, {reading})"
        zone = f"coalesce(nullif({zone}, ''), lower(regexp_extract({cell}, {found}, 1)))"
    elif given:
        shortcuts.append(_canonical(given.reading(cell), table))
    shortcuts += _iso_shortcuts(cell, source, table) if general else []
    shortcuts += [] if given else _numeric_shortcuts(cell, conventions)
    slow = f"{quick} is null and {cell} is not null"
    helpers = [
        {quick: f"coalesce({', '.join(shortcuts)}, null)" if shortcuts else "null::varchar"},
        {parts: f"case when {slow} then regexp_extract({extended}, {pattern}, {_PARTS}) end"},
        {clock: f"case when {slow} then {reading} end"},
    ]
    local, offset = clock, _offset_minutes(zone)
    if source.zone:
        instant = f"timezone('UTC', {clock} - to_minutes({offset}))"
        converted = f"timezone({sql.text(source.zone)}, {instant})"
        local = f"case when {zone} != '' then {converted} else {clock} end"
    in_range = f"case when year({local}) between 1 and 9999 then {_canonical(local, table)} end"
    return Conversion(
        f"coalesce({quick}, {in_range})",
        _error_text(spaced, source),
        helpers,
        offset=f"""case when {clock} is not null then case when {zone} != '' then {offset} end
            {_shortcut_offset(cell, quick) if table.exact_times else ""} end""",
        short_year=f"({clock} is not null and {matches(f'{parts}.a', '[0-9]{1,2}')}"
        f" and strlen({parts}.c) = 2)",
    )


def at_midnight(date: str) -> str:
    """Return SQL that appends 00:00:00 to a date, replacing any midnight, to parse it as a time."""
    midnight = r"(?i)[T ](0?0:00(:00(\.0+)?)?|12:00(:00)? ?AM)$"
    return f"regexp_replace({date}, '{midnight}', '') || ' 00:00:00'"


def convert_date(cell: str, source: Source, conventions: Conventions, table: Table) -> Conversion:
    """Convert a date cell to which `at_midnight` has been applied."""
    given = DateFormat(source.date_format or "")
    date_format = None if given.is_unix_time else given.without_time().given or None
    time = convert_time(cell, replace(source, date_format=date_format), conventions, table)
    error_text = "is not a real date with no time. Correct it, or give its `date_format`."
    return Conversion(
        f"left({time.value}, 10)", sql.text(error_text), time.helpers, short_year=time.short_year
    )


def _canonical(timestamp: str, table: Table) -> str:
    return sql.time_text(timestamp) if table.exact_times else _in_seconds(timestamp)


def _in_seconds(timestamp: str) -> str:
    return f"strftime({timestamp}, {sql.TIME_FORMAT})"


def _iso_shortcuts(cell: str, source: Source, table: Table) -> list[str]:
    exact, loose = _ISO.replace("{}", "T"), _ISO.replace("{}", "[T ]") + r"(\.\d+)?"
    if not source.zone:  # where UTC must be detected, it is left to the general regex
        non_utc = r"[+-](0[1-9]|1[01]):[0-5]\d"
        loose += f"({non_utc})?" if table.local_clock else rf"(Z|\+00:00|{non_utc})?"
    clock = f"left({cell}, 10) || 'T' || {cell}[12:19]"
    if table.exact_times:
        clock = rf"regexp_extract({cell}, '^.{{19}}(\.\d{{1,6}})?')"
    return [
        f"case when {matches(cell, exact)} and try_cast({cell} as timestamp) is not null"
        f" then {cell} end",
        f"case when {matches(cell, loose)}"
        f" then {_canonical(f'try_cast({clock} as timestamp)', table)} end",
    ]


def _shortcut_offset(cell: str, quick: str) -> str:
    ending = matches(cell, _ISO.replace("{}", "[T ]") + r"[.\d]*(Z|[+-]\d\d:\d\d)")
    return f"""when strlen({cell}) < 20 or {quick} is null then null
        when {ending} then {_offset_minutes(f"right({cell}, 6)")}"""


def _numeric_shortcuts(cell: str, conventions: Conventions) -> list[str]:
    shortcuts = set()
    for example in conventions.time_examples:
        if conventions.date_order and (found := re.fullmatch(_NUMERIC, example)):
            gap, between, seconds, half = found.groups("")
            date = gap.join(
                ("%d", "%m", "%Y") if conventions.date_order == "day" else ("%m", "%d", "%Y")
            )
            time = (
                ("%I" if half else "%H") + ":%M" + (seconds and ":%S") + (half and half[:-2] + "%p")
            )
            layout = rf"\d\d?[{gap}]\d\d?[{gap}][1-9]\d{{3}}{between}\d\d?:\d\d"
            layout += (seconds and r":\d\d") + (half and half[:-2] + "[AP]M")
            parsed = f"try_strptime({cell}, '{date}{between}{time}')"
            shortcuts.add(f"case when {matches(cell, layout)} then {_in_seconds(parsed)} end")
    return sorted(shortcuts)


def _year(digits: str) -> str:
    return (
        f"case when strlen({digits}) = 4 then {digits} when strlen({digits}) = 2"
        f" then (case when {digits} >= '69' then '19' else '20' end) || {digits} end"
    )


def _month(part: str) -> str:
    months = {name[:size]: n for n, name in enumerate(_MONTHS.split(), 1) for size in (3, 9)}
    return f"coalesce(map {months | {'sept': 9}}[{part}]::varchar, {part})"


def _year_first(a: str, b: str, c: str) -> str:
    return f"{_year(a)} || '-' || {_month(b)} || '-' || {c}"


def _timestamp(parts: str, order: DateOrder | None) -> str:
    a, b, c, hour, minute, second, fraction, half, _ = (f"{parts}.{part}" for part in _PARTS)
    year = _year(c)
    numeric = {
        "day": f"{b} || '-' || {a}",
        "month": f"{a} || '-' || {b}",
        "year": "null",
        None: f"case when ltrim({a}, '0') = ltrim({b}, '0') then {a} || '-' || {b} end",
    }[order]
    date = f"""case
        when {matches(a, "[0-9]+" if order == "year" else "[0-9]{4}")} then {_year_first(a, b, c)}
        when {a} >= 'a' then {year} || '-' || {_month(a)} || '-' || {b}
        when {b} >= 'a' then {year} || '-' || {_month(b)} || '-' || {a}
        else {year} || '-' || ({numeric}) end"""
    hours, minutes = f"try_cast({hour} as integer)", f"try_cast('0' || {minute} as integer)"
    seconds = f"try_cast('0' || {second} as integer)"
    hour_24 = f"""case
        when {minutes} > 59 or {seconds} > 59 then null
        when {half} != ''
            then case when {hours} <= 12 then {hours} % 12 + if({half} = 'p', 12, 0) end
        when {minute} != '' and ({hours} < 24 or ({hours} = 24 and {minutes} + {seconds} = 0))
        then {hours} end"""
    return (
        f"try_strptime({date}, '%Y-%m-%d')"
        f" + to_seconds(({hour_24}) * 3600 + {minutes} * 60 + {seconds})"
        f" + to_microseconds(rpad({fraction}, 6, '0')::integer)"
    )


def _offset_minutes(zone: str) -> str:
    found = f"regexp_extract({zone}, '([+-])(\\d\\d?):?(\\d\\d)?(?: |$)', ['sign', 'h', 'm'])"
    size = f"(('0' || {found}.h)::integer * 60 + ('0' || {found}.m)::integer)"
    return f"(if({found}.sign = '-', -1, 1) * {size})"


def _error_text(spaced: str, source: Source) -> str:
    join = "If they are in two columns, join them, as in `columns: {COLUMN: [Date, Time]}`."
    serial = "is not a real date and time. If a spreadsheet wrote it, format that column as one."
    count = 'is not a date and time. If it counts from 1970, say `date_format: "{}"`.'
    fix = (
        f"does not fit `date_format: {source.date_format}`, or is no real date. Correct one."
        if source.date_format
        else "is not a real date and time. Correct it, or give its form, as in"
        ' `date_format: "%d/%m/%Y %H:%M"`.'
    )
    return f"""case
        when {matches(spaced, _DATE)} then {sql.text("is a date without a time. " + join)}
        when contains({spaced}, ':') and {matches(spaced, f"{_TIME}({_ZONE})?")}
        then {sql.text("is a time without a date. " + join)}
        when {matches(spaced, "[0-9]{5}([.,][0-9]+)?")} then {sql.text(serial)}
        when {matches(spaced, "1[0-9]{9}([.][0-9]+)?")} then {sql.text(count.format("%s"))}
        when {matches(spaced, "1[0-9]{12}")} then {sql.text(count.format("%Q"))}
        else {sql.text(fix)} end"""
