"""Writing a dataset's results as a workbook, with one sheet per result."""

import datetime
import math
import re
from decimal import Decimal
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from snakedoop import sql
from snakedoop.errors import UserError
from snakedoop.files import replacing
from snakedoop.model.budget import Budget
from snakedoop.model.tables import Column, Table

MAX_ROWS = 1_048_575  # below the header
_MAX_CHARACTERS = 32_767
_MAX_DIGITS = 15
_MAX_TITLE_LENGTH = 31
_FIRST_DAY = datetime.datetime(1900, 3, 1)  # spreadsheets disagree on earlier dates


def write_workbook(tables: list[Table], results: list[Path], target: Path) -> None:
    book = openpyxl.Workbook(write_only=True)
    with sql.connect(Budget()) as db:
        scans = [sql.scan_parquet(file) for file in results]
        widths = [_widths(db, table, scan) for table, scan in zip(tables, scans, strict=True)]
        for number, (table, scan) in enumerate(zip(tables, scans, strict=True)):
            fits = len(table.name) <= _MAX_TITLE_LENGTH
            sheet = book.create_sheet(table.name if fits else f"{table.name[:27]}~{number + 1}")
            sheet.freeze_panes = "A2"
            for place, width in enumerate(widths[number], 1):
                sheet.column_dimensions[get_column_letter(place)].width = min(width, 50) + 3
            sheet.append([_heading(sheet, name) for name in table.names])
            for row in sql.stream(db, f"from {scan}"):
                sheet.append([_cell(sheet, *pair) for pair in zip(table.columns, row, strict=True)])
    with replacing(target) as draft:
        book.save(draft)


def _widths(db: sql.Database, table: Table, scan: str) -> list[int]:
    """Return the column widths. Raise UserError for a result that a sheet would truncate."""
    # A character outside the Basic Multilingual Plane counts twice towards a cell's limit.
    lengths = ", ".join(
        f"coalesce(max(length(regexp_replace({sql.name(name)}::varchar,"
        f" '[\\x{{10000}}-\\x{{10ffff}}]',"
        " '..', 'g'))), 0)"
        for name in table.names
    )
    rows, *widths = db.execute(f"select count(*), {lengths} from {scan}").fetchall()[0]
    advice = f"Ask for results/export/{table.name}.csv instead."
    if rows > MAX_ROWS:
        raise UserError(f"{table.name} has {rows:,} rows, and a sheet holds {MAX_ROWS:,}. {advice}")
    if max(widths) > _MAX_CHARACTERS:
        raise UserError(
            f"{table.name} has a cell over a sheet's limit of 32,767 characters. {advice}"
        )
    return [max(width, len(name)) for width, name in zip(widths, table.names, strict=True)]


def _text(sheet: Any, text: str) -> Any:
    # xlsx escapes a control character as _x0001_, so text that looks like that is escaped too.
    special = r"[\x00-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)"
    cell = WriteOnlyCell(sheet, re.sub(special, lambda found: f"_x{ord(found[0]):04X}_", text))
    cell.data_type = "s"  # never a formula or an error
    return cell


def _heading(sheet: Any, name: str) -> Any:
    cell = _text(sheet, name)
    cell.font = Font(bold=True)
    return cell


def _cell(sheet: Any, column: Column, value: str | float | Decimal | datetime.date | None) -> Any:
    """Return the cell to write. A number or date that a spreadsheet would alter becomes text."""
    if isinstance(value, str):
        return _text(sheet, value)
    if isinstance(value, datetime.datetime):
        fits = value >= _FIRST_DAY and not value.microsecond
        return value if fits else _text(sheet, value.isoformat())
    if isinstance(value, datetime.date):
        return value if value >= _FIRST_DAY.date() else _text(sheet, value.isoformat())
    if isinstance(value, float):
        return value if math.isfinite(value) else _text(sheet, str(value))
    if value is not None and len(Decimal(value).normalize().as_tuple().digits) > _MAX_DIGITS:
        return _text(sheet, f"{Decimal(value):f}")
    if value is None or not column.places:
        return value
    cell = WriteOnlyCell(sheet, float(value))
    cell.number_format = "0." + "0" * column.places
    return cell
