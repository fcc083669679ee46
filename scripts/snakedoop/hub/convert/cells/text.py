"""SQL for text cells: cleaning, the user's `values` mapping, and columns with a fixed word list."""

from snakedoop import sql
from snakedoop.hub.convert.cells.conversion import Conversion, matches
from snakedoop.model.tables import Column

_MARGIN = r"[\s\pZ\x{1a}\x{200b}\x{feff}]+"
TEXT_FORMULA = r' *="((?:[^"]|"")*)" *'
MISSING_MARKS = ("NA", "N/A", "NAN", "NULL", "\\N")
TRUE = ("true", "t", "yes", "y", "1", "1.0")
FALSE = ("false", "f", "no", "n", "0", "0.0")


def tidy(cell: str, usual: tuple[str, ...] = (), for_spreadsheets: bool = False) -> str:
    """Return SQL for the cell in NFC, on one line and trimmed, or null if nothing is left.

    With `for_spreadsheets`, unwrap `="017"`, which exports write to preserve leading zeros.
    """
    inner = f"""replace(regexp_extract({cell}, '{TEXT_FORMULA}', 1), '""', '"')"""
    target = f"if({matches(cell, TEXT_FORMULA)}, {inner}, {cell})" if for_spreadsheets else cell
    trimmed = f"regexp_replace({target}, '^{_MARGIN}|{_MARGIN}$', '', 'g')"
    repaired = f"nullif(nfc_normalize(replace({trimmed}, chr(9), ' ')), '')"
    known = f"when {cell} in ({', '.join(map(sql.text, usual))}) then {cell}" if usual else ""
    plain = matches(cell, "[!-<>-~]([ -~]*[!-~])?")
    return f"case {known} when {cell} is null or {plain} then {cell} else {repaired} end"


def has_inner_break(cell: str) -> str:
    """Return SQL that tests for a line break inside a cell. Readers turn line breaks into tabs."""
    inner = rf"regexp_matches({cell}, '\S\s*\t\s*\S')"
    return f"case when contains({cell}, chr(9)) then {inner} else false end"


def all_empty(cells: list[str]) -> str:
    return matches(f"concat({', '.join(cells)})", f"({_MARGIN})?")


def without_missing_marks(cell: str, column: Column) -> str:
    """Return SQL that nulls missing-value markers. In text only `\\N` is one: `NA` may be data."""
    if column.type == "text":
        return f"nullif({cell}, '\\N')"
    marks = ", ".join(map(sql.text, MISSING_MARKS))
    is_mark = f"case when strlen({cell}) <= 4 then upper({cell}) in ({marks}) end"
    return f"case when {is_mark} then null else {cell} end"


def _loose(cell: str) -> str:
    """Return SQL that ignores case, spaces and hyphens between words, and a final full stop."""
    joined = rf"regexp_replace(lower({cell}), '(\pL)[\s\pZ\p{{Pd}}_]+(\pL)', '\1\2', 'g')"
    return rf"regexp_replace({joined}, '(\pL)\.$', '\1')"


def mapped(cell: str, values: dict[str, str | None]) -> str:
    if not values:
        return cell
    pairs = [
        (f"coalesce({tidy(literal(given))}, '')", tidy(literal(target or "")))
        for given, target in values.items()
    ]
    exactly = " ".join(
        f"when coalesce({cell}, '') = {given} then {target}" for given, target in pairs
    )
    loosely = " ".join(
        f"when {_loose(cell)} = {_loose(given)} then {target}" for given, target in pairs
    )
    return f"case {exactly} {loosely} else {cell} end"


def is_among(cell: str, wanted: list[str | None]) -> str:
    """Return SQL that tests whether the cell is in `wanted`, matching as loosely as `values`."""
    given = [_loose(f"coalesce({tidy(literal(text or ''))}, '')") for text in wanted]
    found = f"coalesce(nullif({cell}, '\\N'), '')"
    return f"({_loose(found)} in ({', '.join(given)}))"


def as_header(cell: str) -> str:
    return f"replace(replace(replace(lower({cell}), ' ', ''), '_', ''), '-', '')"


def on_one_line(cell: str) -> str:
    return cell.replace("\r\n", "\t").replace("\n", "\t").replace("\r", "\t")


def literal(text: str) -> str:
    return sql.text(on_one_line(text))


def convert_boolean(cell: str) -> Conversion:
    return Conversion(
        f"case when lower({cell}) in {TRUE} then 'true'"
        f" when lower({cell}) in {FALSE} then 'false' end",
        "'is not true or false. Say which it is under `values`.'",
    )


def convert_text(column: Column, cell: str) -> Conversion:
    if not column.words:
        return Conversion(cell)
    words = [sql.text(word) for word in column.words]
    loosely = " ".join(f"when {_loose(cell)} = {_loose(word)} then {word}" for word in words)
    otherwise = cell if column.other_words else "null"
    advice = f"is not one of {', '.join(column.words)}. Say what it means, as in `values: "
    error_text = (
        f"{sql.text(advice + '{' + column.name + ': {')} || to_json(left({cell}, 80))::varchar"
        " || ': Other}}`.'"
    )
    return Conversion(
        f"case when {cell} in ({', '.join(words)}) then {cell} {loosely} else {otherwise} end",
        error_text,
    )
