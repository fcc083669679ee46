"""Escaping of users' text, so that a spreadsheet does not run a CSV cell as a formula.

Where the decimal mark is a comma, a spreadsheet starts a cell at each semicolon, whatever quotes
are round it. So a `'` goes after a semicolon too.
"""

import re

# Shared by Python and DuckDB, whose regular expressions have no lookahead.
_FORMULA = r'^( *[-=+@])|(;)([ "]*[-=+@])'
_AS_TEXT = r"\2'\1\3"
_GUARD = r"""^'( *[-=+@])|(;)'([ "]*[-=+@])"""
_FORMULA_STARTS = tuple(" -=+@")  # a quick check first, since the regex is several times slower


def guarded(cell: str) -> str:
    suspect = cell.startswith(_FORMULA_STARTS) or ";" in cell
    return re.sub(_FORMULA, _AS_TEXT, cell) if suspect else cell


def guarded_in_sql(value: str) -> str:
    suspect = f"ascii({value}) in {tuple(map(ord, _FORMULA_STARTS))} or contains({value}, ';')"
    as_text = _AS_TEXT.replace("'", "''")
    return f"if({suspect}, regexp_replace({value}, '{_FORMULA}', '{as_text}', 'g'), {value})"


def unguarded(cell: str) -> str:
    return re.sub(_GUARD, r"\2\1\3", cell)
