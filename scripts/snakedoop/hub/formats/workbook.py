"""Reading one sheet of an xlsx workbook. A row's number serves as its line number."""

import warnings
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, count, islice, repeat
from typing import Any
from xml.etree.ElementTree import ParseError

from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.cell import get_column_letter
from openpyxl.worksheet.cell_range import CellRange

from snakedoop.errors import UserError
from snakedoop.hub.formats.columns.header import Head, Header, Row, find_header, head_length
from snakedoop.hub.formats.columns.wanted import headers_matched
from snakedoop.hub.formats.compression import size_limit, too_large
from snakedoop.hub.formats.grid import Grid, Unpacked, number_positions, written
from snakedoop.hub.formats.sheet_cells import cell_text, currency_of, is_number, number_text
from snakedoop.hub.formats.sheet_markup import Markup, markup_of
from snakedoop.hub.formats.sheet_times import fractional_columns
from snakedoop.hub.formats.signatures import not_read
from snakedoop.hub.formats.strict_workbook import is_strict, write_plain_xlsx
from snakedoop.model.tables import MAX_COLUMNS, NUMBERS

_ERRORS = (zipfile.BadZipFile, zlib.error, ParseError, LookupError, ValueError, TypeError, OSError)
_FRACTION_SAMPLE_ROWS = 1000
# Other zip-based documents, keyed by a member that only they contain.
_OTHER_DOCUMENTS = {
    "mimetype": "an OpenDocument file, such as ods",
    "xl/workbook.bin": "a binary workbook (xlsb)",
    "word/document.xml": "a Word document",
    "ppt/presentation.xml": "a PowerPoint presentation",
}


def read(file: Unpacked) -> Grid:
    try:
        with zipfile.ZipFile(path := file.path) as archive:
            _refuse_others(file, archive)
            if is_strict(archive):
                path = write_plain_xlsx(archive, file.scratch / "usual.xlsx")
        with path.open("rb") as content, warnings.catch_warnings(action="ignore"):
            reader = ExcelReader(content, read_only=True, data_only=True)
            reader.read()
            sheet = _choose(reader.wb.worksheets, file)
            parts = {found.name: link.target for found, link in reader.parser.find_sheets()}
            markup = markup_of(reader.archive, parts[sheet.title], reader.parser.workbook_part_name)
            return _read_sheet(file, sheet, markup)
    except _ERRORS as error:
        raise UserError(
            f"{file.label} cannot be read as an xlsx workbook ({error})."
            " Open it in a spreadsheet, and save it as xlsx or CSV."
        ) from None


def _refuse_others(file: Unpacked, archive: zipfile.ZipFile) -> None:
    for part, kind in _OTHER_DOCUMENTS.items():
        if part in archive.namelist():
            raise not_read(file.label, kind, "Save its table as xlsx or CSV.")
    if sum(member.file_size for member in archive.infolist()) > size_limit(file.path):
        raise too_large(file.label, "save it as CSV")


def _choose(sheets: list[Any], file: Unpacked) -> Any:
    source, needed = file.wanted.source, file.wanted.needed_headers
    if source.sheet is not None:
        named = [s for s in sheets if str(source.sheet).casefold() == s.title.casefold()]
        numbered = [s for number, s in enumerate(sheets, 1) if number == source.sheet]
        if len({*named, *numbered}) > 1:
            raise _ask_for_sheet(file, "`sheet` is one sheet's number and another's name", named[0])
        if not named and not numbered:
            titles = _titles(sheets)
            raise UserError(
                f"{file.label} has no `sheet: {source.sheet}`. Its sheets are {titles}."
            )
        return (named or numbered)[0]
    heads = {s: [row for row in _head(s, Markup(), head_length(source)) if row] for s in sheets}
    found = {s: max((headers_matched(row, needed) for row in heads[s]), default=-1) for s in sheets}
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    fitting = [sheet for sheet in sheets if found[sheet] == len(needed)]
    shown = [sheet for sheet in fitting if sheet in visible]
    if len(shown) > 1:
        fault = f"the sheets {_titles(shown)} all fit {file.wanted.table.name}"
        raise _ask_for_sheet(file, fault, shown[0])
    if fitting and not shown:
        raise _ask_for_sheet(file, f"only a hidden sheet fits {file.wanted.table.name}", fitting[0])
    return max(visible, key=found.__getitem__)


def _titles(sheets: list[Any]) -> str:
    return ", ".join(sheet.title for sheet in sheets)


def _ask_for_sheet(file: Unpacked, fault: str, example: Any) -> UserError:
    return UserError(
        f'{file.label}: {fault}. Name one in the table\'s settings:\n  sheet: "{example.title}"'
    )


def _rows(sheet: Any, markup: Markup, across: bool = True) -> Iterator[list[Any]]:
    """Yield rows, repeating a merged range's first cell over it, except in otherwise empty rows."""
    sheet.reset_dimensions()  # some programs write a wrong size
    spanning: list[tuple[CellRange, Any]] = []
    for number, stored in enumerate(sheet.iter_rows(min_row=1, min_col=1), 1):
        cells = list(stored)
        spanning = [(merge, first) for merge, first in spanning if merge.max_row >= number]
        for merge in markup.merges.get(number, ()):
            spanning += [(merge, first) for first in cells[merge.min_col - 1 : merge.min_col]]
        filled = spanning and any(cell.value is not None for cell in cells)
        for merge, first in spanning if filled else ():
            end = min(merge.max_col if across else merge.min_col, MAX_COLUMNS)
            cells += repeat(EMPTY_CELL, end - len(cells))
            cells[merge.min_col - 1 : end] = repeat(first, end - merge.min_col + 1)
        yield cells


def _head(sheet: Any, markup: Markup, length: int) -> list[list[str]]:
    """Return the first rows as text. A header merged across columns names only the first one."""
    first = islice(_rows(sheet, markup, across=False), length)
    rows = [[*map(cell_text, cells)] for cells in first]
    for row in rows:
        while row and not row[-1]:
            row.pop()
    return rows


def _read_sheet(file: Unpacked, sheet: Any, markup: Markup) -> Grid:
    label = f"{file.label} (sheet {sheet.title})"
    rows = _head(sheet, markup, head_length(file.wanted.source))
    if file.wanted.source.has_header and not any(rows):
        raise UserError(f"{label} is empty. It needs at least a header line.")
    # A sheet omits a row's trailing empty cells, so no row counts as too short.
    width = max([file.wanted.min_width, *map(len, rows)])

    def row_at(line: int, delimiter: str) -> Row:
        return Row(delimiter, rows[line] + [""] * (width - len(rows[line])), line, line + 1)

    header = find_header(Head(label, range(len(rows)), [","], row_at), file.wanted)
    header = _extend_merged_header(header, markup)
    _refuse_unsaved_formulas(label, markup, header)
    records = written(_records(file, sheet, markup, header), header.layout.width, file.scratch)
    return Grid(label, header.layout, [records], header.account, stores_numbers=True)


def _extend_merged_header(header: Header, markup: Markup) -> Header:
    """Extend the header over the rows into which its cells are merged, as in a two-row header."""
    merges = markup.merges.get(header.skipped_lines, [])
    ends = (merge.max_row for merge in merges if merge.min_col - 1 in header.layout.used)
    return replace(header, skipped_lines=max(ends, default=header.skipped_lines))


def _refuse_unsaved_formulas(label: str, markup: Markup, header: Header) -> None:
    used = header.layout.used
    for row, columns in markup.unsaved.items():
        for column in columns:
            if row > header.skipped_lines and column - 1 in used:
                raise UserError(
                    f"{label}, cell {get_column_letter(column)}{row}: this formula has no stored"
                    " value, as when a program wrote the file. Open the file in a spreadsheet, let"
                    " it recalculate, and save it."
                )


def _records(
    file: Unpacked, sheet: Any, markup: Markup, header: Header
) -> Iterator[Sequence[object]]:
    layout, columns = header.layout, file.wanted.table.columns
    numeric = (c.name for c in columns if c.type in NUMBERS)
    by_value = [
        at for name in numeric for at in layout.positions.get(name, []) if at < layout.width
    ]
    # The `values` setting matches a stored number without the currency that its format shows.
    mapped = {at for name in file.wanted.source.values for at in layout.positions.get(name, [])}
    rows = islice(_rows(sheet, markup), header.skipped_lines, None)
    first = list(islice(rows, _FRACTION_SAMPLE_ROWS))
    fractional = fractional_columns(first) if file.wanted.table.exact_times else set()
    for line, stored in zip(count(header.skipped_lines + 1), chain(first, rows)):
        cells = list(islice(chain(stored, repeat(EMPTY_CELL)), layout.width))
        texts = [cell_text(cell, at in fractional) for at, cell in enumerate(cells)]
        numbers = [at for at in by_value if is_number(cells[at])]
        for at in numbers:
            currency = "" if at in mapped else currency_of(cells[at].number_format)
            texts[at] = currency + number_text(cells[at].value)
        yield [line, "", "", number_positions(numbers), *texts]
