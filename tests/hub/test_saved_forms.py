"""A file as people save it gives the clean file's bytes."""

import csv
import datetime
import gzip
import io
import unicodedata

import openpyxl
import pytest

from harness import ATTENDANCE, FLIGHTS
from ingesting import ingest, refusal

pytestmark = pytest.mark.usefixtures("here")
ROWS = list(csv.reader(io.StringIO(ATTENDANCE)))


def written(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


FORMS = {
    "clean": ATTENDANCE,
    "byte-order mark": ATTENDANCE.encode("utf-8-sig"),
    "UTF-16": written(ROWS, delimiter="\t", lineterminator="\r\n").encode("utf-16"),
    "UTF-16, big end first": ("\ufeff" + ATTENDANCE).encode("utf-16-be"),
    "Windows-1252": ATTENDANCE.encode("cp1252"),
    "decomposed accents": unicodedata.normalize("NFD", ATTENDANCE),
    "CRLF": ATTENDANCE.replace("\n", "\r\n"),
    "CR": ATTENDANCE.replace("\n", "\r"),
    "mixed line ends": ATTENDANCE.replace("\n", "\r\n", 3),
    "semicolons": written(ROWS, delimiter=";"),
    "pipes": written(ROWS, delimiter="|"),
    "sep line": "sep=;\n" + written(ROWS, delimiter=";"),
    "all quoted": written(ROWS, quoting=csv.QUOTE_ALL),
    "title rows": 'Report for "March\nDepartment,All,,,\n,,,,\n\n' + ATTENDANCE,
    "blank rows": ATTENDANCE.replace("\nE2", "\n\n,,,,\n \n,,\nE2") + "\n\n",
    "no final newline": ATTENDANCE.rstrip("\n"),
    "DOS end of file": ATTENDANCE + "\x1a",
    "trailing cells": ATTENDANCE.replace("\n", ",,\n"),
    "trailing cells in the header alone": ATTENDANCE.replace("\n", ",,\n", 1),
    "trailing cells in one row": ATTENDANCE.replace("NA\n", "NA,,\n"),
    "notes in a column with no header": written([[*ROWS[0], ""], *([*r, "x"] for r in ROWS[1:])]),
    "extra and reordered columns": written([["note", *reversed(row)] for row in ROWS]),
    "spaces round cells": written([[f" {c}\xa0" for c in row] for row in ROWS]),
    "spaces round quotes": ATTENDANCE.replace(',"Sales, East"', ',  "Sales, East"  '),
    "spaces before a plain quoted cell": ATTENDANCE.replace(",NA", ',  "NA"'),
    "typed headers": 'Emp ID, Check-In ,CHECK OUT,Status,"Depart\nment"\n' + written(ROWS[1:]),
    "typed words": ATTENDANCE.replace("Present", "PRESENT").replace("Half-Day", "half day"),
    "missing marks": ATTENDANCE.replace("E6,,,", "E6,N/A,\\N,"),
    "gzip": gzip.compress(ATTENDANCE.encode("cp1252")),
}


@pytest.mark.parametrize("form", FORMS)
def test_form(form):
    assert ingest(FORMS[form]).text == ATTENDANCE


def test_an_accent_far_into_a_windows_file():
    plain = "E9,2024-01-01T09:00:00,,Present,Sales\n" * 9000
    text = ATTENDANCE.replace("\nE1", f"\n{plain}E1")
    assert ingest(text.encode("cp1252")).text == text


def test_short_utf8_is_never_taken_for_windows_1252():
    assert ingest("author_id,name\n0,QualitéSüd\n", "authors").rows == [["0", "QualitéSüd"]]


def test_a_header_with_no_rows():
    assert ingest(written(ROWS[:1])).text == written(ROWS[:1])


def test_breaks_in_a_cell_become_a_space_and_are_counted():
    done = ingest(ATTENDANCE.replace(",NA", ',"Front\r\ndesk"').replace("Qualité", "a\tb"))
    assert [done.rows[0][4], done.rows[4][4]] == ["a b", "Front desk"]
    assert (done.account.cells_with_breaks, done.account.changed_cells) == (2, {"department": 2})


def test_only_commas_and_quotes_are_quoted():
    done = ingest('author_id,name\n"#1","it\'s; 5"" tall"\n', "authors")
    assert done.text == 'author_id,name\n#1,"it\'s; 5"" tall"\n'


def test_columns_and_values():
    done = ingest(
        "Staff No;Date;Time In;Code;Unit\n17;03/04/2024;08:30;p;Desk\n18;03/04/2024;;Leave;Desk\n",
        columns={"emp_id": 1, "check_in": ["date", "Time In"], "status": "Code", "department": 5},
        values={"status": {"P": "Present", "Leave": "other"}, "department": {"Desk": "Front"}},
        date_format="%d/%m/%Y %H:%M",
    )
    assert done.rows == [
        ["17", "2024-04-03T08:30:00", "", "Present", "Front"],
        ["18", "", "", "Other", "Front"],
    ]


def test_no_header():
    done = ingest("1\tAusten, Jane\n01\tZola, Émile\n", "authors", header=False)
    assert done.rows == [["1", "Austen, Jane"], ["01", "Zola, Émile"]]
    done = ingest("x;Zola;7\n", "authors", header=False, columns={"author_id": 3, "name": 2})
    assert done.rows == [["7", "Zola"]]


def test_with_columns_by_position_no_row_is_taken_for_the_header():
    content = "Lookups,,\n,Flug,Ergebnis\n0,A,hit\n1,B,miss\n"
    columns = {"flight_id": 2, "cache_status": 3}
    assert [row[1] for row in ingest(content, "cache", columns=columns).rows] == ["A", "B"]
    columns |= {"cache_id": 1, "query_time": None}
    assert [row[0] for row in ingest(content, "cache", columns=columns).rows] == ["0", "1"]


def test_files_of_a_folder_each_have_their_own_form(here):
    (here / "in").mkdir()
    (here / "in/a.csv").write_text(written(ROWS[:3], delimiter=";"), encoding="utf-16")
    (here / "in/b [1].csv").write_text(written([r[::-1] for r in [ROWS[0], *ROWS[3:]]]), "utf-8")
    (here / "in/.DS_Store").write_bytes(b"\0\1")
    (here / "in/~$a.xlsx").write_bytes(b"\0\1")
    assert ingest(None, path="in").text == ATTENDANCE
    assert ingest(None, path=["in/*.csv", "in/a.csv"]).text == ATTENDANCE
    assert len(ingest(None, path="in/b [1].csv").rows) == 4


def test_an_exact_repeat_of_a_flight_is_dropped_and_one_of_attendance_is_not():
    done = ingest(FLIGHTS + FLIGHTS.splitlines()[1].replace("Scheduled", "scheduled"), "flights")
    assert (done.text, done.account.repeated) == (FLIGHTS, 1)
    assert len(ingest(ATTENDANCE + "E6,,,Absent,Sales\n").rows) == 7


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
