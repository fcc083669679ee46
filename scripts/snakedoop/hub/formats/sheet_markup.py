"""Sheet details that openpyxl omits when streaming: merged cells and formulas with no value."""

import re
from dataclasses import dataclass, field
from typing import IO
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from openpyxl.utils.cell import coordinate_to_tuple
from openpyxl.worksheet.cell_range import CellRange

_BLOCK = 1 << 20
_FORMULA_OR_MERGE = re.compile(rb"[<:](f[ />]|mergeCell )")


@dataclass(frozen=True)
class Markup:
    """A sheet's merged ranges and formulas with no saved value. Rows and columns count from 1."""

    merges: dict[int, list[CellRange]] = field(default_factory=dict)  # by their first row
    unsaved: dict[int, list[int]] = field(default_factory=dict)  # row -> columns


def markup_of(archive: ZipFile, part: str, workbook_part: str) -> Markup:
    markup = Markup()
    with archive.open(part) as xml:
        if not _has_formula_or_merge(xml):
            return markup
    # XlsxWriter stores 0 for every formula, and asks the spreadsheet to recalculate on load.
    zero_is_none = bool(re.search(rb'fullCalcOnLoad="(1|true)"', archive.read(workbook_part)))
    row = 0
    with archive.open(part) as xml:
        for _, element in iterparse(xml):
            if element.tag.endswith("}mergeCell"):
                merge = CellRange(element.attrib["ref"])
                markup.merges.setdefault(merge.min_row, []).append(merge)
            elif element.tag.endswith("}row"):
                row, column = int(float(element.get("r", row + 1))), 0
                for cell in element:
                    place = cell.get("r")
                    column = coordinate_to_tuple(place)[1] if place else column + 1
                    if _is_unsaved(cell, zero_is_none):
                        markup.unsaved.setdefault(row, []).append(column)
                element.clear()
    return markup


def _has_formula_or_merge(xml: IO[bytes]) -> bool:
    """Search the raw XML for a formula or a merged cell, which is far faster than parsing it."""
    end = b""
    while block := xml.read(_BLOCK):
        if _FORMULA_OR_MERGE.search(end + block):
            return True
        end = block[-16:]
    return False


def _is_unsaved(cell: Element, zero_is_none: bool) -> bool:
    if cell.find("{*}f") is None:
        return False
    value = cell.findtext("{*}v")
    if cell.get("t") in ("str", "inlineStr"):  # an empty string is a valid result
        return value is None and cell.find("{*}is") is None
    return not value or (zero_is_none and value == "0")
