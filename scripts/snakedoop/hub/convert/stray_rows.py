"""Detecting rows that would convert without error but are not data: repeated headers and totals.

Each kind of row has a function that returns `when` clauses for a row's `reason`.
"""

from collections.abc import Sequence

from snakedoop import sql
from snakedoop.hub.convert.cells import text
from snakedoop.hub.formats.columns.wanted import FileLayout
from snakedoop.hub.formats.grid import cell_names
from snakedoop.model.source import Source
from snakedoop.model.tables import NUMBERS, Column

Present = Sequence[tuple[int, Column]]  # the table's columns that a file has, with their indexes

_TOTALS = ("Total", "Totals", "Grand total", "Subtotal", "Sum", "Summe", "Gesamt", "Totale")


def extra_header(present: Present, layout: FileLayout) -> list[str]:
    """Match a repeated header, as in concatenated files. A single matching cell may be data."""
    header = dict(enumerate(layout.header)) or {
        picked[0]: name for name, picked in layout.positions.items()
    }
    used = [at for at in layout.used if header.get(at)]
    if len(used) < 2:
        return []
    typed = any(c.type != "text" or (c.words and not c.other_words) for _, c in present)
    if typed and not layout.only:  # otherwise a header spelled differently fails to convert anyway
        same = [f"c{at} = {sql.text(header[at])}" for at in used]
    else:
        names = ", ".join(text.as_header(sql.text(name)) for name in header.values() if name)
        first, *rest = (text.as_header(f"coalesce(c{at}, '')") for at in used)
        all_named = f"list_has_all([{names}], [{', '.join(rest)}])"
        same = [f"case when {first} in ({names}) then {all_named} end"]
    advice = "Remove it." if layout.header else "Remove `header: false`."
    return [f"when {' and '.join(same)} then 'the row is a header, not data. {advice}'"]


def total(present: Present, source: Source) -> list[str]:
    """Match a word such as Total with only numbers beside it, which would count every row twice."""
    numbers = [f"t{n}" for n, column in present if column.type in NUMBERS]
    others = [f"t{n}" for n, column in present if column.type not in NUMBERS]
    if not numbers:
        return []
    forms = {
        form + ending
        for word in _TOTALS
        for form in (word, word.title(), word.upper())
        for ending in ("", ":")
    }
    words = forms.difference(*source.values.values())
    label = f"coalesce({', '.join([*others, 'c0'])})"
    alone = " + ".join(["0", *(f"({cell} is not null)::integer" for cell in others)])
    return [
        f"""when {label} in ({", ".join(map(sql.text, ["", *sorted(words)]))}) and {alone} <= 1
            and coalesce({", ".join(numbers)}) is not null
        then {_total_reason(present, label)}"""
    ]


def footer(present: Present, line: int, layout: FileLayout) -> list[str]:
    """Match the row that `footers.py` has identified as the column sums."""
    return [f"when line = {line} then {_total_reason(present, first_filled_cell(layout))}"]


def first_filled_cell(layout: FileLayout) -> str:
    return f"trim(coalesce({', '.join(cell_names(layout.width))}))"


def _total_reason(present: Present, label: str) -> str:
    column = next((c for _, c in present if c.type == "text"), present[0][1])
    setting = f'values: {{{column.name}: {{"?": "?"}}}}'
    reason = f'the row "?" reads as a total. Remove it. If it is data, say `{setting}`.'
    return f"replace({sql.text(reason)}, '?', {label})"
