"""Sheets of xlsx workbooks."""

import csv
import datetime
import io
import zipfile

import openpyxl
import pytest

from harness import ATTENDANCE
from ingesting import ingest, refusal
from snakedoop.inputs.rows import RowsInput
from snakedoop.model.tables import Column

pytestmark = pytest.mark.usefixtures("here")
ROWS = list(csv.reader(io.StringIO(ATTENDANCE)))
AUTHORS = [["author_id", "name", "note"], ["1", "Ada"], ["2", "Bo"]]
PRICES = RowsInput("prices", (Column("code"), Column("price", "decimal")))


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def test_a_sheet_with_typed_cells():
    rows = [
        ["March"],
        [],
        ["emp_id", "Date", "Time", "check_out", "status", "department"],
        [
            7,
            datetime.date(2024, 3, 4),
            datetime.time(0, 0),
            datetime.datetime(2024, 3, 5),
            "Present",
        ],
        [8.0, datetime.datetime(2024, 3, 4), datetime.time(13, 5, 9), None, "Absent", "a\nb"],
    ]
    book = workbook(Notes=[["nothing"]], Data=rows)
    book["Data"]["A4"].number_format = "000"
    assert ingest(saved(book), columns={"check_in": ["Date", "Time"]}).rows == [
        ["007", "2024-03-04T00:00:00", "2024-03-05T00:00:00", "Present", ""],
        ["8", "2024-03-04T13:05:09", "", "Absent", "a b"],
    ]


def test_a_sheets_date_is_no_midnight_and_its_line_is_its_row():
    rows = [ROWS[0], ["E1", None, None, "Absent", "a\nb"], ["E2", datetime.date(2024, 3, 4)]]
    assert 'line 3: check_in "2024-03-04" is a date without' in refusal(saved(workbook(S=rows)))


def test_two_fitting_sheets_ask_for_one():
    content = saved(workbook(March=ROWS, April=ROWS[:2]))
    assert 'sheet: "March"' in refusal(content)
    assert len(ingest(content, sheet="april").rows) == 1
    assert "Its sheets are March, April" in refusal(content, sheet="May")


def rewritten(content, *changes):
    """Change bytes of the workbook's XML, as another program would have written them."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(copy, "w") as new:
        parts = {name: old.read(name) for name in old.namelist()}
        for before, after in changes:
            assert any(before in part for part in parts.values())
            parts = {name: part.replace(before, after) for name, part in parts.items()}
        for name, part in parts.items():
            new.writestr(name, part)
    return copy.getvalue()


def test_a_merged_cells_value_is_in_each_of_its_cells():
    staff = [[f"E{n}", "2024-03-04 08:30", None, "Present", None] for n in range(4)]
    book = workbook(S=[["March"], ROWS[0], *staff])
    book["S"]["E3"] = "Kitchen"
    book["S"].merge_cells("A1:E1")
    book["S"].merge_cells("E3:E5")
    assert [row[4] for row in ingest(saved(book)).rows] == ["Kitchen"] * 3 + [""]


def test_a_header_of_merged_cells():
    rows = [["code", None, "price", "Size"], [None, None, None, "cm", "kg"], ["a", None, 1, 5, 6]]
    book = workbook(S=rows)
    for cells in ("A1:B2", "C1:C2", "D1:E1", "A3:B3"):
        book["S"].merge_cells(cells)
    assert ingest(saved(book), PRICES).rows == [["a", "1"]]


def test_a_row_that_is_two_of_the_sheets_high_counts_once():
    book = workbook(S=[PRICES.names, ["a", 1], [], ["b", 2]])
    for cells in ("A2:A3", "B2:B3"):
        book["S"].merge_cells(cells)
    assert ingest(saved(book), PRICES).rows == [["a", "1"], ["b", "2"]]


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_read_only_if_it_is_named(state):
    book = workbook(Old=AUTHORS[:2], New=AUTHORS)
    book["Old"].sheet_state, book.active = state, 1
    assert len(ingest(saved(book), "authors").rows) == 2
    assert len(ingest(saved(book), "authors", sheet="Old").rows) == 1
    book["New"]["A1"] = "id"
    assert "only a hidden sheet fits authors" in refusal(saved(book), "authors")


def test_a_formula_is_its_stored_value_and_stops_without_one():
    book = workbook(S=AUTHORS)
    book["S"]["C2"] = "=1+1"  # in a column that is not read
    assert len(ingest(saved(book), "authors").rows) == 2
    book["S"]["B3"] = "=2+2"
    unsaved = saved(book)
    assert "cell B3: this formula has no stored value" in refusal(unsaved, "authors")

    def with_value(attribute, value, *more):
        stored = b'<c r="B3"%s><f>2+2</f><v>%s</v>' % (attribute, value)
        return rewritten(unsaved, (b'<c r="B3"><f>2+2</f><v />', stored), *more)

    assert ingest(with_value(b"", b"4"), "authors").rows[1] == ["2", "4"]
    assert ingest(with_value(b' t="str"', b""), "authors").rows[1] == ["2", ""]
    assert "cell B3" in refusal(with_value(b"", b"0"), "authors")  # as XlsxWriter leaves it
    worked_out = with_value(b"", b"0", (b' fullCalcOnLoad="1"', b""))
    assert ingest(worked_out, "authors").rows[1] == ["2", "0"]


@pytest.mark.parametrize(
    ("value", "number_format", "code"),
    [
        (7042, "000-000", "007-042"),
        (7042, r"000\-000", "007-042"),
        (12345678, "000-000", "12345-678"),
        (7, '"ID-"000', "ID-007"),
        (830, r"00\:00", "08:30"),
        (2125550100, r"[<=9999999]###\-####;\(###\)\ ###\-####", "(212) 555-0100"),
        (5550100, r"[<=9999999]###\-####;\(###\)\ ###\-####", "555-0100"),
        (1.1, "0.00", "1.10"),
        (1.234, "0.00", "1.234"),
        (0, "0", "0"),
        (1200, "#,##0", "1200"),
        (12, "General", "12"),
    ],
)
def test_a_code_is_as_it_is_shown_and_a_number_is_its_value(value, number_format, code):
    book = workbook(S=[PRICES.names, [value, value]])
    book["S"]["A2"].number_format = book["S"]["B2"].number_format = number_format
    assert ingest(saved(book), PRICES).rows == [[code, str(value)]]


def test_a_text_cell_is_read_as_in_a_csv_whatever_the_number_cells_are():
    def prices(*cells):
        return saved(workbook(S=[PRICES.names, *(["x", cell] for cell in cells)]))

    def read(content, **options):
        return [row[1] for row in ingest(content, PRICES, **options).rows]

    assert read(prices(1.234, "0,5", "1.234")) == ["1.234", "0.5", "1234"]
    assert "decimal_mark" in refusal(prices(0.5, "1,234"), PRICES)
    assert read(prices(1.234, "1,234"), decimal_mark=",") == ["1.234", "1.234"]


EVENTS = RowsInput("events", (Column("at", "timestamp"),), exact_times=True)


def times_in_a_sheet(table, number_format, *values):
    book = workbook(S=[["at"], *([value] for value in values)])
    for (cell,) in book["S"].iter_rows(min_row=2):
        cell.number_format = number_format
    return [row[0][8:] for row in ingest(saved(book), table).rows]


@pytest.mark.parametrize("exact", [False, True])
def test_times_that_were_filled_down_are_as_the_sheet_shows_them(exact):
    start, step = datetime.datetime(2024, 3, 13), datetime.timedelta(hours=1, milliseconds=-4)
    filled = [start + hours * step for hours in range(49)]
    table = RowsInput("events", EVENTS.columns, exact_times=exact)
    shown = [f"{13 + hours // 24}T{hours % 24:02}:00:00" for hours in range(49)]
    assert times_in_a_sheet(table, "m/d/yy h:mm", *filled) == shown


def test_a_time_alone_is_rounded_too():
    rows = [
        ["day", "time", "status", "department"],
        ["2024-03-13", datetime.time(5, 59, 59, 996000)],
    ]
    read = ingest(saved(workbook(S=rows)), columns={"check_in": ["day", "time"]})
    assert read.rows[0][1] == "2024-03-13T06:00:00"


def test_fractions_of_a_second_that_are_shown_or_measured_stay():
    early, *others = (
        datetime.datetime(2024, 3, 13, 5, 59, 59, ms * 1000) for ms in (996, 250, 120)
    )
    assert times_in_a_sheet(EVENTS, "y-m-d h:mm:ss.000", early) == ["13T05:59:59.996000"]
    assert times_in_a_sheet(EVENTS, "y-m-d h:mm:ss", early, *others)[:2] == [
        *("13T05:59:59.996000", "13T05:59:59.250000")
    ]


@pytest.mark.parametrize(
    ("format_id", "value", "text"),
    [
        (27, 45365, "2024-03-14"),
        (31, 45365, "2024-03-14"),
        (32, 0.25, "06:00:00"),
        (55, 45365.5, "2024-03-14T12:00:00"),
        (58, 45365, "2024-03-14"),
        (37, 45365, "45365"),
    ],
)
def test_the_east_asian_formats_of_dates(format_id, value, text):
    book = workbook(S=[PRICES.names, [value, 1]])
    book["S"]["A2"].number_format = "0.00E+00"  # which is number 11
    content = rewritten(saved(book), (b'numFmtId="11"', b'numFmtId="%d"' % format_id))
    assert ingest(content, PRICES).rows == [[text, "1"]]


def test_strict_ooxml():
    usual, strict = b"http://schemas.openxmlformats.org/%s/2006/", b"http://purl.oclc.org/ooxml/%s/"
    book = workbook(S=[PRICES.names, [datetime.date(2024, 3, 14), 1.5]])
    book.iso_dates = True
    names = [(usual % part, strict % part) for part in (b"spreadsheetml", b"officeDocument")]
    assert ingest(rewritten(saved(book), *names), PRICES).rows == [["2024-03-14", "1.5"]]


def test_a_sheets_total_and_its_currencies():
    book = workbook(S=[PRICES.names, ["a", 1.234], ["b", -2], ["Total (2 rows)", -0.766]])
    book["S"]["B2"].number_format = "#,##0.00\\ [$€-407]"
    book["S"]["B3"].number_format = '_-* #,##0.00\\ "€"_-;[Red]\\-#,##0.00'
    rows = ingest(saved(book), PRICES, on_bad_rows="quarantine").rows
    assert rows == [["a", "1.234"], ["b", "-2"]]
    unknown = ingest(saved(book), PRICES, "quarantine", values={"price": {"-2": None}})
    assert unknown.rows[1] == ["b", ""]
    book["S"]["B3"].number_format = "[$£-809]#,##0.00"
    assert "price has two currencies" in refusal(saved(book), PRICES)


def test_a_workbook_whose_styles_are_missing_is_named_as_unreadable():
    content = saved(workbook(S=[PRICES.names, [7, 1.5]]))
    message = refusal(rewritten(content, (b'<c r="A2"', b'<c r="A2" s="9"')), PRICES)
    assert "cannot be read as an xlsx workbook" in message
