"""Bad input gets a message with its place and its fix, and nothing is lost."""

import gzip
import subprocess
import sys

import pytest

from harness import ATTENDANCE, CHECKOUT, FLIGHTS
from ingesting import ingest, refusal
from snakedoop.config.job_tables import declared_input
from snakedoop.errors import UserError

pytestmark = pytest.mark.usefixtures("here")
TWO_LINE_CELL = ATTENDANCE.replace("Qualité", '"Front\ndesk"')


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("E9,soon,,Present,Sales", 'check_in "soon" is not a real date'),
        ("E9,,,Leave,Sales", 'values: {status: {"Leave": Other}}'),
        ("E9,,,Present", "has 4 cells, not 5"),
        ("E9,,,Present,Sales, East", "has 6 cells, not 5"),
        ("Total,,,,", 'the row "Total" has no check_in or status or department'),
        (ATTENDANCE.splitlines()[0], "the row is a header"),
    ],
)
def test_a_bad_row_is_named_by_the_line_on_which_it_starts(row, words):
    for content, line in ((ATTENDANCE, 8), ("Title\n\n" + TWO_LINE_CELL + "\n", 12)):
        message = refusal(f"{content}{row}\n")
        assert message.startswith(f"source.csv, line {line}: ")
        assert words in message


def test_a_required_cell_and_a_month_out_of_range():
    message = refusal("year,month,temperature,quality\n,1,5,1\n2020,13,5,1\n", "temperatures")
    assert "line 2: year is empty" in message
    assert 'line 3: month "13" is not a whole number from 1 to 12' in message


def test_one_run_reveals_every_kind_of_fault_and_the_count():
    rows = [f"E{n},day {n},,Present,A\n" for n in range(50)] + ["E9,,,Leave,A\n"]
    message = refusal(ATTENDANCE + "".join(rows))
    assert "line 8: " in message
    assert 'line 58: status "Leave"' in message
    assert "51 bad rows, of which 8 are shown" in message


def test_quarantine_keeps_each_bad_row_whole():
    done = ingest(TWO_LINE_CELL + '=1,soon,,Present,"a, b"\nshort,row\n', on_bad_rows="quarantine")
    assert (done.account.kept, done.account.rejected) == (6, 2)
    assert [(file, line, row) for file, line, _, row in done.rejected] == [
        ("source.csv", "9", '\'=1,soon,,Present,"a, b"'),
        ("source.csv", "10", "short,row"),
    ]
    assert (
        not ingest(ATTENDANCE, on_bad_rows="quarantine").hub.with_suffix(".rejected.csv").exists()
    )


def test_two_flights_with_one_id_are_both_bad(here):
    (here / "a.csv").write_text(FLIGHTS)
    (here / "b.csv").write_text(FLIGHTS.replace("JFK", "EWR"))
    message = refusal(None, "flights", path="?.csv")
    assert 'b.csv, line 2: flight_id "FL-1" has a different row on line 2 of a.csv' in message
    done = ingest(None, "flights", "quarantine", path="?.csv")
    assert ([row[0] for row in done.rows], done.account.rejected) == (["007"], 2)


@pytest.mark.parametrize(
    ("content", "line"),
    [
        (ATTENDANCE.replace(",NA", ',"NA'), 6),
        (ATTENDANCE.replace(",Qualité", ',"Qualité'), 2),
        (ATTENDANCE + 'E9,,,Absent,"Sales', 8),
    ],
)
def test_an_unclosed_quote_stops_quarantine_too(content, line):
    assert f"line {line}: a quote opens" in refusal(content, on_bad_rows="quarantine")


def test_a_missing_column():
    message = refusal(ATTENDANCE.replace("check_in", "arrived"))
    assert "source.csv has no column for check_in" in message
    assert "emp_id, arrived, check_out" in message
    assert "columns: {check_in: " in message


def test_a_column_that_no_job_reads_may_be_missing():
    assert ingest("flight_id,cache_status\nA,hit\n", "cache").rows == [["", "A", "", "Hit"]]


def test_two_columns_with_one_header():
    assert "columns: {name: 2}" in refusal("author_id,name,name\n1,a,b\n", "authors")


def test_a_header_that_was_declared_absent():
    assert "Remove `header: false`" in refusal("author_id,name\n1,a\n", "authors", header=False)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "is empty"),
        (b"\x01\x02\0\x03", "is not text"),
        (FLIGHTS.encode("utf-16-le"), "encoding: utf-16-le"),
        (b"\xd0\xcf\x11\xe0 an old workbook", "Save it as xlsx"),
        (b"PK\x03\x04 no workbook", "cannot be read as zip"),
        (gzip.compress(ATTENDANCE.encode())[:-20], "cannot be read"),
        (("," * 2000 + "x\n").encode(), "2,000 columns"),
        ((ATTENDANCE + "x," * 2001).encode(), "line 8: the row is over the limit of 2,000"),
    ],
)
def test_a_file_that_is_no_table(content, words):
    assert words in refusal(content)


def test_a_stray_byte_in_utf8_is_located():
    content = (ATTENDANCE + "E9,,,Absent,Sales\n" * 20_000).encode() + b"E9,,,Absent,B\xfcro\n"
    assert "line 20008: this is not text in UTF-8" in refusal(content)


def test_a_long_line_within_the_limit_is_kept():
    name = "é" * (5 << 20)
    assert ingest(f"author_id,name\n1,{name}\n", "authors").text == f"author_id,name\n1,{name}\n"


def test_100_megabytes_on_one_line_are_refused_in_little_memory(here):
    (here / "huge.csv").write_bytes(b"abc," * (25 << 20))
    program = """
import resource, sys
if sys.platform == "linux":
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
from ingesting import refusal
print(refusal(None, path="huge.csv"))"""
    paths = {"PYTHONPATH": f"{CHECKOUT / 'scripts'}:{CHECKOUT / 'tests'}"}
    said = subprocess.check_output([sys.executable, "-c", program], env=paths, text=True)
    assert "huge.csv, line 1: the line is over the limit of 16 MiB" in said


def test_a_table_with_every_row_set_aside_is_an_error():
    message = refusal("timestamp,department,product\nsoon,a,b\n", "sales", on_bad_rows="quarantine")
    assert "source.csv, line 2" in message
    assert "No row is left" in message


@pytest.mark.slow
def test_a_table_may_declare_over_a_thousand_columns_but_not_over_the_limit(here):
    table = declared_input("wide", {f"c{n}": "text" for n in range(1001)})
    row = [f"é{n}" for n in range(1001)]
    assert ingest(f"{','.join(table.names)}\n{','.join(row)}\n", table).rows == [row]
    with pytest.raises(UserError, match="2,001 columns, and the limit is 2,000"):
        declared_input("wider", {f"c{n}": "text" for n in range(2001)})
