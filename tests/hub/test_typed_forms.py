"""Times and numbers as people type them."""

import pytest

from ingesting import ingest, refusal
from snakedoop.config.job_tables import declared_input
from snakedoop.inputs.rows import RowsInput
from snakedoop.model.tables import Column

pytestmark = pytest.mark.usefixtures("here")


def column_file(cells):
    return "id;cell\n" + "".join(f"x;{cell}\n" for cell in cells)


def table_of(kind):
    return RowsInput("things", (Column("id"), Column("cell", kind)))


def read(kind, *cells, **options):
    return [row[1] for row in ingest(column_file(cells), table_of(kind), **options).rows]


def refused(kind, *cells, **options):
    return refusal(column_file(cells), table_of(kind), **options)


def test_times_that_need_no_order():
    forms = [
        "2024-02-09T17:05:00",
        "2024-02-09 17:05",
        "2024-02-09t17:05:00.999z",
        "2024-02-09T17:05:00,5+05:30",
        "2024-02-09 17:05:00 -0800",
        "2024-02-09 17:05:00 UTC",
        "20240209T170500Z",
        "20240209T1705",
        "2024/2/9 5:05 PM",
        "2024.02.09 17.05",
        "9 Feb 2024 17:05",
        "09-FEB-24 05:05:00PM",
        "February 9, 2024 at 5:05 p.m.",
        "Friday, February 9th, 2024 5:05\u202fPM",
        "Fri, 09 Feb 2024 17:05:00 GMT",
        "2024-Feb-09 17:05",
    ]
    assert read("timestamp", *forms) == ["2024-02-09T17:05:00"] * len(forms)


def test_the_edges_of_the_clock_and_the_calendar():
    assert read(
        "timestamp",
        "1 Jan 69 12:00 AM",
        "1 Sept 68 12:30 PM",
        "31 Dec 2024 9pm",
        "2024-02-28T24:00:00",
        "0001-01-01T00:00:00",
        "04/04/2024 08:00",
        "NULL",
    ) == [
        "1969-01-01T00:00:00",
        "2068-09-01T12:30:00",
        "2024-12-31T21:00:00",
        "2024-02-29T00:00:00",
        "0001-01-01T00:00:00",
        "2024-04-04T08:00:00",
        "",
    ]


@pytest.mark.parametrize(
    "cell",
    [
        "2023-02-29T10:00:00",
        "2024-02-09T24:01:00",
        "2024-02-09T10:60:00",
        "2024-02-09T10:00:60",
        "0000-01-01T00:00:00",
        "9 Foo 2024 10:00",
        "9 Feb 2024 13:00 PM",
        "9 Feb 2024 10",
        "9 Feb 202 10:00",
        "2024-02-09 10:00 EST",
        "45332.5",
        "epoch",
        "infinity",
    ],
)
def test_what_is_no_time(cell):
    assert f'line 2: cell "{cell}" is not a real date and time' in refused("timestamp", cell)


def test_half_a_time_suggests_joining_columns():
    assert "a date without a time" in refused("timestamp", "2024-02-09")
    assert "a date without a time" in refused("timestamp", "09/02/2024", date_format="%d/%m/%Y")
    assert "{cell: [Date, Time]}" in refused("timestamp", "08:30")


@pytest.mark.parametrize(("decider", "month"), [("13/04/2024 8:00", "04"), ("4/13/24 8:00", "03")])
def test_the_last_row_of_a_long_file_decides_the_order(decider, month):
    times = read("timestamp", *["03/04/2024 08:30"] * 5000, decider)
    assert (times[0][5:7], times[-1]) == (month, "2024-04-13T08:00:00")


def test_an_order_that_no_row_decides_or_that_rows_dispute_stops_even_quarantine():
    for cells in (["03/04/2024 08:30"], ["13/04/2024 08:30"] * 5000 + ["04/13/2024 08:30"]):
        message = refused("timestamp", *cells, on_bad_rows="quarantine")
        assert 'date_format: "%d/%m/%Y %H:%M"' in message
        assert f"line {len(cells) + 1}" in message


@pytest.mark.parametrize(
    ("date_format", "cell", "time"),
    [
        ("%m/%d/%Y %H:%M", "03/04/2024 08:30", "2024-03-04T08:30:00"),
        ("%d/%m/%Y %H:%M", "03/04/24 08:30:15", "2024-04-03T08:30:15"),
        ("%d/%m/%Y", "03/04/2024 08:30", "2024-04-03T08:30:00"),
        ("%y%m%d %H%M", "240304 0830", "2024-03-04T08:30:00"),
        ("%Y-%d-%m %H:%M:%S", "2024-03-04 08:30:00", "2024-04-03T08:30:00"),
        ("%d.%m.%Y %Hh%M %z", "03.04.2024 08h30 +0200", "2024-04-03T08:30:00"),
    ],
)
def test_date_format(date_format, cell, time):
    assert read("timestamp", cell, date_format=date_format) == [time]


def test_a_date_format_that_cannot_work():
    assert "date_format: %Q" in refused("timestamp", "x", date_format="%Q %Y %H")


def test_timezone_converts_only_times_with_an_offset():
    cells = "2024-07-01T22:30:00Z", "2024-01-01T10:00:00-03:30", "2024-01-01T10:00:00+530"
    assert read("timestamp", *cells, "2024-03-31T02:30:00", timezone="Europe/Madrid") == [
        "2024-07-02T00:30:00",
        "2024-01-01T14:30:00",
        "2024-01-01T05:30:00",
        "2024-03-31T02:30:00",
    ]


@pytest.mark.parametrize("zone", ["Z", "+00", "+00:00", "-0000", " UTC"])
def test_shifts_in_utc_ask_for_a_timezone(zone):
    content = f"check_in,status,department\n2024-01-01T10:00:00{zone},Present,A\n"
    assert "timezone: " in refusal(content, on_bad_rows="quarantine")
    assert ingest(content, timezone="UTC").rows[0][1] == "2024-01-01T10:00:00"


def test_decimals():
    assert read("decimal", "+1.50", ".5", "-0.0", "1e-3", "−2", "1,234.5", "1,234", "NaN") == [
        *("1.5", "0.5", "0", "0.001", "-2", "1234.5", "1234", ""),
    ]
    assert read("decimal", "0,25", "1.234,5", "1 234,5", "1,234", "1.234") == [
        *("0.25", "1234.5", "1234.5", "1.234", "1234"),
    ]
    assert read("decimal", "0.30000000000000004", "-0.0000000005", "1.234") == [
        *("0.3", "-0.000000001", "1.234"),
    ]
    assert read("decimal", "0,5", "0.75") == ["0.5", "0.75"]


def test_a_late_decimal_comma_settles_the_rows_before_it():
    assert read("decimal", *["1.234"] * 5000, "0,5")[0] == "1234"


def test_a_number_with_two_readings_asks_for_the_mark():
    assert "decimal_mark" in refused("decimal", "1,234")
    assert "decimal_mark" in refused("decimal", "0,5", "0.5", "1.234")
    assert "decimal_mark" in refused("integer", "1.000")
    assert read("decimal", "1,234", decimal_mark=",") == ["1.234"]
    assert read("integer", "1.000", decimal_mark=",") == ["1000"]


def test_integers():
    largest = str(2**63 - 1)
    assert read("integer", "2019.0", "+07", "-0", "1,000,000", largest) == [
        *("2019", "7", "0", "1000000", largest),
    ]


@pytest.mark.parametrize(
    "cell", ["2019.5", str(2**63), "0x10", "1_0", "12 kg", "1,23,4", "-", "inf"]
)
def test_what_is_no_integer(cell):
    assert f'"{cell}" is not a whole number' in refused("integer", cell)


@pytest.mark.parametrize("cell", ["0.0000000001", "-4e-10", "1e-400"])
def test_a_decimal_that_would_round_to_zero_is_bad(cell):
    assert "is not zero" in refused("decimal", "0.0", "0e5", cell)
    assert "is not a whole number" in refused("integer", "0", "1e-30")


def test_a_number_with_two_readings_stops_quarantine_too():
    assert "decimal_mark" in refused("decimal", "5", "1,234", on_bad_rows="quarantine")


def test_a_decimal_comma_in_one_file_puts_a_point_in_another_in_doubt(here):
    def both(first, **options):
        (here / "a.csv").write_text(column_file(first).replace(";", ","))
        (here / "b.csv").write_text(column_file(["1.234,5"]))
        return {"content": None, "table": table_of("decimal"), "path": "?.csv", **options}

    assert "a.csv: 1.234 may have a decimal point" in refusal(**both(["7", "1.234"]))
    assert ingest(**both(["1.234"], decimal_mark=",")).rows == [["x", "1234"], ["x", "1234.5"]]
    assert ingest(**both(["1.234", "0.5"])).rows[0] == ["x", "1.234"]


def test_the_null_of_databases_is_empty_in_any_column():
    assert read("text", "\\N", "NA", "\\n") == ["", "NA", "\\n"]


def days(*dates, **options):
    return [time[:10] for time in read("timestamp", *(f"{d} 08:30" for d in dates), **options)]


@pytest.mark.parametrize(
    "dates",
    [
        ["24-02-28", "24-03-01"],
        ["28-02-24", "01-03-24"],
        ["24/02/28", "24/03/01"],
        ["13/03/24"],
        ["24-Feb-28", "24-Mar-01"],
        ["24/02/28", "2024-03-01"],
    ],
)
def test_a_year_that_may_be_at_either_end_asks(dates):
    message = refused("timestamp", *(f"{d} 08:30" for d in dates), on_bad_rows="quarantine")
    assert "may have its year first or last" in message


@pytest.mark.parametrize(
    ("dates", "first"),
    [
        (["28/02/24", "01/03/24"], "2024-02-28"),
        (["28.02.24", "01.03.24"], "2024-02-28"),
        (["28-02-24", "01-03-99"], "2024-02-28"),
        (["28-02-24", "01-03-2024"], "2024-02-28"),
        (["02-28-24"], "2024-02-28"),
        (["28-Feb-24"], "2024-02-28"),
        (["12/12/12"], "2012-12-12"),
    ],
)
def test_a_year_that_the_table_shows_to_be_last(dates, first):
    assert days(*dates)[0] == first


def test_the_dates_of_all_of_a_tables_files_decide_where_the_year_is(here):
    for day in (13, 14):
        (here / f"{day}.csv").write_text(column_file([f"{day}/03/24 08:30"]))
    assert ingest(None, table_of("timestamp"), path="*.csv").rows[0][1] == "2024-03-13T08:30:00"


@pytest.mark.parametrize(
    ("date_format", "date", "day"),
    [
        ("%y/%m/%d", "12/12/05", "2012-12-05"),
        ("%y/%m/%d %H:%M:%S", "24-02-28", "2024-02-28"),
        ("%y-%b-%d %T", "24-Feb-28", "2024-02-28"),
        ("%d/%m/%Y", "24-02-28", "2028-02-24"),
        ("%Y-%d-%m", "2024-03-04", "2024-04-03"),
        ("%b %d %Y", "03/04/2024", "2024-03-04"),
        ("%m%d%Y", "1122024", "2024-01-12"),
    ],
)
def test_date_format_always_wins(date_format, date, day):
    assert days(date, date_format=date_format) == [day]


def test_a_time_that_was_stored_as_a_number():
    cells = [f"2013-07-07 {time}" for time in ("130", "5", "1545", "517.0", "2400")]
    assert [t[8:16] for t in read("timestamp", *cells, date_format="%Y-%m-%d %H%M")] == [
        *("07T01:30", "07T00:05", "07T15:45", "07T05:17", "08T00:00"),
    ]
    assert read("timestamp", "130 7/7/2013", date_format="%H%M %d/%m/%Y") == ["2013-07-07T01:30:00"]
    for cell in ("2013-07-07 2401", "2013-07-07 160", "2013-07-07 12345"):
        assert "does not fit" in refused("timestamp", cell, date_format="%Y-%m-%d %H%M")
    assert "does not fit" in refused("timestamp", "20130707130", date_format="%Y%m%d%H%M")


def test_an_empty_mark_among_the_cells_of_a_time():
    content = "id,day,time\na,2013-07-07,NA\nb,\\N,08:30\nc,2013-07-07,-\n"
    options = {"columns": {"cell": ["day", "time"]}, "values": {"cell": {"-": None}}}
    assert [row[1] for row in ingest(content, table_of("timestamp"), **options).rows] == [""] * 3


@pytest.mark.parametrize("ending", ["08:30-17:00", "08:30:00-17:00", "08:30 -13", "08:30:00+14:30"])
def test_an_offset_that_no_place_has_is_bad(ending):
    assert "is not a real date and time" in refused("timestamp", f"2024-03-04 {ending}")


def test_an_offset_in_the_middle_of_a_date_format():
    cell, form = "Wed Oct 10 20:19:24 -0500 2018", "%a %b %d %H:%M:%S %z %Y"
    assert read("timestamp", cell, date_format=form) == ["2018-10-10T20:19:24"]
    assert read("timestamp", cell, date_format=form, timezone="UTC") == ["2018-10-11T01:19:24"]


@pytest.mark.parametrize(("cell", "code"), [("1709541000.5", "%s"), ("1709541000500", "%Q")])
def test_a_count_since_1970_is_read_once_it_is_said_to_be_one(cell, code):
    assert f'`date_format: "{code}"`' in refused("timestamp", cell)
    times = read("timestamp", cell, date_format=code, timezone="Europe/Madrid")
    assert times == ["2024-03-04T09:30:00"]
    assert "does not fit" in refused("timestamp", "9" * 17, date_format=code)


CALLS = declared_input("calls", {"began": "timestamp", "ended": "timestamp"})


def test_a_jobs_own_table_keeps_microseconds():
    content = """began;ended
2024-03-13T10:00:00.100Z;2024-03-13 10:00:00.9999999+00:00
13 Mar 2024 10:00:00,25;2024-03-13T10:00:00.000Z
"""
    assert ingest(content, CALLS).rows == [
        ["2024-03-13T10:00:00.100000", "2024-03-13T10:00:00.999999"],
        ["2024-03-13T10:00:00.250000", "2024-03-13T10:00:00"],
    ]


@pytest.mark.parametrize("ended", ["2024-03-31T03:01:00+02:00", "31 Mar 2024 03:01 +0200"])
def test_differing_offsets_in_a_jobs_own_table_ask_for_a_timezone(here, ended):
    content = f"began,ended\n2024-03-31T01:59:00+01:00,{ended}\n"
    assert "have different offsets" in refusal(content, CALLS)
    assert [t[11:16] for t in ingest(content, CALLS, timezone="UTC").rows[0]] == ["00:59", "01:01"]
    as_written = ingest(content, CALLS, timezone="as_written").rows[0]
    assert [time[11:16] for time in as_written] == ["01:59", "03:01"]
    (here / "a.csv").write_text("began,ended\n2024-03-31T01:59:00Z,\n")
    (here / "b.csv").write_text(f"began,ended\n,{ended}\n")
    assert f"{ended} in b.csv have different offsets" in refusal(None, CALLS, path="?.csv")


def test_dates():
    cells = [
        "2024-03-04",
        "13/03/2024",
        "04/03/24",
        "4 Mar 2024",
        "2024-03-04 00:00:00",
        "20240304",
    ]
    assert read("date", *cells, "NA") == ["2024-03-04", "2024-03-13", *["2024-03-04"] * 4, ""]
    assert read("date", "03/04/2024", date_format="%m/%d/%Y %H:%M") == ["2024-03-04"]
    assert "date_format" in refused("date", "03/04/2024")
    assert "year first or last" in refused("date", "24-02-28")
    assert 'cell "2024-03-04 08:30" is not a real date' in refused("date", "2024-03-04 08:30")


def test_booleans():
    assert read("boolean", "TRUE", "no", "1", "N/A") == ["true", "false", "true", ""]
    assert read("boolean", "ja", values={"cell": {"ja": "true"}}) == ["true"]
    assert "is not true or false" in refused("boolean", "maybe")


def test_doubles():
    cells = ["1", "0,10", "1.234,5", "1e-300", "-0", "0,30000000000000004"]
    assert read("double", *cells) == [
        "1.0",
        "0.1",
        "1234.5",
        "1e-300",
        "0.0",
        "0.30000000000000004",
    ]
    for cell in ("1e999", "1e-999", "inf"):
        assert "is not a number" in refused("double", cell)
