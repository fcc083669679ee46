"""SQL that parses integers and decimals with either decimal mark and with thousands separators."""

from snakedoop import sql
from snakedoop.hub.convert.cells.conversion import Conversion, DecimalMark, matches
from snakedoop.model.tables import Column

CANONICAL_INTEGER = r"0|-?[1-9]\d{0,17}"
CANONICAL_DECIMAL = CANONICAL_INTEGER + r"|-?(0|[1-9]\d{0,17})\.\d{0,8}[1-9]"
_OTHER = {".": ",", ",": "."}  # decimal mark -> thousands separator
_SEPARATORS = r" '’\x{a0}\x{202f}"
# 1,234 is 1234 in some locales and 1.234 in others.
_AMBIGUOUS = r"[-+−]?[1-9]\d{0,2}[.,]\d{3}"
AMBIGUITY = 'can be read in two ways. Give the table `decimal_mark: "."` or `decimal_mark: ","`.'


def _pattern(mark: str) -> str:
    whole = rf"\d+|[1-9]\d{{0,2}}([{_OTHER[mark]}{_SEPARATORS}]\d{{3}})+"
    return rf"[-+−]?(({whole})([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d{{1,3}})?"


def shows_mark(cell: str, mark: str) -> str:
    """Return SQL that tests whether a cell is a valid number only with this decimal mark."""
    return f"({matches(cell, _pattern(mark))} and not {matches(cell, _pattern(_OTHER[mark]))})"


def _with_point(cell: str, mark: str) -> str:
    separators = sql.text(f"[{_OTHER[mark]}{_SEPARATORS}]")
    plain = f"replace(replace(regexp_replace({cell}, {separators}, '', 'g'), ',', '.'), '−', '-')"
    return f"when {matches(cell, _pattern(mark))} then {plain}"


def is_ambiguous(cell: str) -> str:
    """Return SQL that tests for a cell such as 1.234, whose point could also separate thousands."""
    return f"({matches(cell, _AMBIGUOUS)} and contains({cell}, '.'))"


def convert_number(
    column: Column, cell: str, mark: DecimalMark | None, stored: str, may_group: str
) -> Conversion:
    """Convert a number. `stored` is SQL for "the file stores the cell as a number, not as text".

    `may_group` is SQL for "a point is likely to separate thousands", as in `1.250 €`.
    """
    whole = column.type == "integer"
    if mark in (".", ","):
        ambiguous = "false"
    elif mark is None and not whole:  # 1.234 is how a clean file writes a decimal
        ambiguous = f"{matches(cell, _AMBIGUOUS)} and (contains({cell}, ',') or {may_group})"
    else:
        ambiguous = matches(cell, _AMBIGUOUS)
    ambiguous = f"({ambiguous} and not {stored})"
    canonical = CANONICAL_DECIMAL if not whole and mark in (None, ".") else CANONICAL_INTEGER
    canonical = r"0\.0" if column.type == "double" else canonical
    exact = "decimal(38, 18)" if whole else sql.sql_type(column)
    readings = " ".join(_with_point(cell, m) for m in (".," if mark == "both" else mark or "."))
    guard = f" and not ({may_group} and {ambiguous})" if mark is None and not whole else ""
    quick, number = f"{cell}_quick", f"{cell}_number"
    helpers = [
        {quick: f"case when {matches(cell, canonical)}{guard} then {cell} end"},
        {
            number: f"try_cast(case when {quick} is not null then null when {ambiguous} then null"
            f" when {stored} then {cell} {readings}"
            f" end as {exact})"
        },
    ]
    too_tiny = f"case when {number} = 0 then regexp_matches({cell}, '^[^eE]*[1-9]') else false end"
    if whole:
        slow = (
            f"case when {number} = trunc({number}) then try_cast({number} as bigint)::varchar end"
        )
        kind = "a whole number" + (" from {} to {}".format(*column.bounds) if column.bounds else "")
    elif column.type == "double":
        slow, kind = f"case when isfinite({number}) then ({number} + 0)::varchar end", "a number"
    else:
        slow, kind = sql.printed(column, number), "a number with up to 18 digits before the point"
    value = f"coalesce({quick}, case when not {too_tiny} then {slow} end)"
    if column.bounds:
        value = "case when ({0})::bigint between {1} and {2} then {0} end".format(
            value, *column.bounds
        )
    too_small = "is not zero, but would be at nine decimal places. Make the column a `double`."
    error_text = (
        f"case when {ambiguous} then {sql.text(AMBIGUITY)}"
        f" when {too_tiny if column.type == 'decimal' else 'false'} then {sql.text(too_small)}"
        f" else 'is not {kind}. Correct it, or say what it means under `values`.' end"
    )
    return Conversion(value, error_text, helpers)
