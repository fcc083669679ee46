"""Each line of a source is kept, counted, or the cause of a stop."""

import csv
import io
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness import ATTENDANCE
from ingesting import ingest, refusal
from snakedoop.config.documents import parse_yaml
from snakedoop.config.job_tables import declared_input
from snakedoop.inputs.rows import RowsInput
from snakedoop.model.tables import Column

pytestmark = pytest.mark.usefixtures("here")
HEADER, _, BODY = ATTENDANCE.partition("\n")
SALES = "2024-03-13 08:30;Dairy;Milk\n2024-03-13 08:45;Dairy;Tea\n"
BY_POSITION = {"timestamp": 1, "department": 2, "product": 3}
BOOKS = 'author_id\tyear\ttitle\n1\t2001\t"Open\n1\t2003\tThird\n1\t2004\tMix 12"\n'


@pytest.mark.parametrize(
    "above",
    [
        "emp_id,check_in,status,department\n" + "E0,2024-01-15 08:30,Present,Bar\n" * 150,
        "emp_id;check_in;status;department\nE0;2024-01-15 08:30;Present;Bar\n",
        "E0,2024-01-15 08:30,,Present,Bar\n",
        "E0,,,Absent,Bar\n",
        "Abteilung;Nr;Beginn\n" + "Bar;E0;15.01.2024 08:30\n" * 3,
    ],
    ids=["narrower", "semicolons", "no header", "an absence", "other names"],
)
def test_rows_above_the_header_stop_the_run(above):
    line = above.count("\n") + 1
    message = refusal(above + ATTENDANCE, on_bad_rows="quarantine")
    assert f"line {line}: this is the header, but the rows above it read as data" in message
    assert f"`header: {line}`" in message
    done = ingest(above + ATTENDANCE, header=line)
    assert (done.text, done.account.title_rows) == (ATTENDANCE, line - 1)


@pytest.mark.parametrize(
    "titles",
    [
        "Attendance\n\n",
        "From,2024-03-01,To,2024-03-31,\nExported,2024-04-01 10:00,,,\n",
        "Employee,Times,,Details,\n",
        "Site:,North\nBy:,Payroll\nRows:,6\nPage:,1\n",
    ],
)
def test_title_rows_are_counted_and_told(titles):
    done = ingest(titles + ATTENDANCE)
    assert (done.text, done.account.title_rows) == (ATTENDANCE, titles.count("\n"))
    assert "above a header" in done.account.notes[0]


@pytest.mark.parametrize(
    ("first", "second", "table"),
    [
        (ATTENDANCE, "emp_id,check_in,status,department\nE9,,Absent,Bar\n", "attendance"),
        (ATTENDANCE, "emp_id,check_out,check_in,status,department\n", "attendance"),
        (ATTENDANCE, ATTENDANCE.replace(",", ";"), "attendance"),
        (ATTENDANCE + BODY * 50, f"{HEADER},note\n", "attendance"),
        ("author_id,name\n1,Ada\n", "Name,Author ID\nBo,2\n", "authors"),
    ],
    ids=["narrower", "reordered", "semicolons", "far down", "all text"],
)
def test_a_second_and_different_header_stops_quarantine_too(first, second, table):
    message = refusal(first + second, table, on_bad_rows="quarantine")
    assert f"line {len(first.splitlines()) + 1}: this is a second header" in message


@pytest.mark.parametrize("title", ["", "Sales\n", "Sales;;\n"])
@pytest.mark.parametrize(("after_header", "after_rows"), [("", ";"), (";", ""), (";", ";;")])
def test_columns_by_position_and_lines_that_end_in_a_delimiter(title, after_header, after_rows):
    content = f"{title}When;Dept;Item{after_header}\n" + SALES.replace("\n", f"{after_rows}\n")
    assert [row[2] for row in ingest(content, "sales", columns=BY_POSITION).rows] == ["Milk", "Tea"]


def test_a_first_row_that_reads_as_data_is_not_taken_for_a_header():
    assert "line 1: this reads as data" in refusal(SALES, "sales", columns=BY_POSITION)
    assert "line 2: this reads as data" in refusal(f"When\n{SALES}", "sales", columns=BY_POSITION)
    assert len(ingest(SALES, "sales", columns=BY_POSITION, header=False).rows) == 2
    assert len(ingest(SALES, "sales", columns=BY_POSITION, header=1).rows) == 1


def test_a_first_row_of_text_alone_asks_whether_it_is_a_header():
    by_position = {"table": "authors", "columns": {"author_id": 1, "name": 2}}
    assert "line 1: this may be a header or data (1, Ada)" in refusal(
        "1,Ada\n2,Bo\n", **by_position
    )
    for header, rows in ((False, 2), (True, 1), (1, 1)):
        assert len(ingest("1,Ada\n2,Bo\n", header=header, **by_position).rows) == rows
    assert ingest("Author ID,Name\n2,Bo\n", **by_position).rows == [["2", "Bo"]]


def test_a_quote_that_swallows_rows_asks_what_it_is():
    message = refusal(BOOKS, "books", on_bad_rows="quarantine")
    assert "line 2: a quote opens a cell that runs on to line 4" in message
    assert "quote: none" in message
    titles = [row[2] for row in ingest(BOOKS, "books", quote="none").rows]
    assert titles == ['"Open', "Third", 'Mix 12"']
    assert len(ingest(BOOKS, "books", quote='"').rows) == 1


def test_a_cell_of_several_lines_with_commas_is_one_cell():
    content = 'author_id,year,title\n1,2001,"Eats\nShoots, and, Leaves"\n'
    assert ingest(content, "books").rows == [["1", "2001", "Eats Shoots, and, Leaves"]]


def test_another_quote_and_a_longer_delimiter():
    rows = [["1", 'O\'Neil, "Jo"'], ["2", "a::b"]]
    assert (
        ingest("author_id,name\n1,'O''Neil, \"Jo\"'\n2,a::b\n", "authors", quote="'").rows == rows
    )
    content = 'author_id::name\n1::O\'Neil, "Jo"\n2::"a::b"\n'
    assert ingest(content, "authors", delimiter="::").rows == rows
    assert "has 3 cells" in refusal(f"{content}3::a::b\n", "authors", delimiter="::")


def test_only_keeps_some_rows_and_counts_the_others():
    content = "User,Time,State\n1,2024-03-13 08:30,In\n1,soon,Out\n2,2024-03-13 13:00, IN\n3,,\n"
    columns = {"emp_id": "User", "check_in": "Time", "status": None, "department": None}
    for only in ({"State": ["In"]}, {"3": "In"}):
        done = ingest(content, columns=columns, only=only)
        assert ([row[0] for row in done.rows], done.account.filtered) == (["1", "2"], 2)
        assert "leaves out 2 rows by `only`" in done.account.notes
    assert "has no column 9, which `only` names" in refusal(
        content, columns=columns, only={"9": ""}
    )
    assert "has 2 cells" in refusal(f"{content}4,Out\n", columns=columns, only={"State": "In"})


def test_only_is_read_from_yaml_as_it_is_typed():
    given = parse_yaml("{path: a.csv, only: {3: [007, no, 1.10, null]}, header: no}", "config")
    assert given == {"path": "a.csv", "only": {"3": ["007", "no", "1.10", None]}, "header": False}


def test_a_row_whose_columns_are_all_missing_is_a_row():
    delays = RowsInput("delays", (Column("delay", "integer"),))
    done = ingest("flight,delay\nA,5\nB,NA\nC,\n,\n\n", delays)
    assert (done.text, done.account.blank) == ('delay\n5\n""\n""\n', 2)
    assert done.account.notes == ["keeps 2 rows with nothing in its columns"]


@pytest.mark.parametrize("columns", [{"shop": "text", "at": "timestamp"}, {"shop": "text"}, {}])
def test_a_total_is_a_bad_row_unless_it_is_said_to_be_data(columns):
    table = declared_input("takings", columns | {"amount": "decimal"})
    content = "shop,at,amount\nNorth,2024-03-04 08:30,5\nTotal,,5\n"
    message = refusal(content, table)
    assert 'line 3: the row "Total" reads as a total' in message
    assert len(ingest(content, table, "quarantine").rows) == 1
    assert len(ingest(content, table, **parse_yaml(message.split("`")[1], "advice")).rows) == 2


def test_a_row_that_is_named_total_and_has_more_than_numbers_is_data():
    table = declared_input("takings", {"shop": "text", "at": "timestamp", "amount": "decimal"})
    assert len(ingest("shop,at,amount\nTotal,2024-03-04 08:30,5\n", table).rows) == 1


def folder(**files):
    Path("in").mkdir(exist_ok=True)
    for name, text in files.items():
        Path(f"in/{name}.csv").write_text(text, "utf-8")
    return {"path": "in"}


def test_a_row_that_two_files_share_counts_as_often_as_one_has_it():
    once, twice, keyless = (
        "E1,2024-03-04 08:30,,Present,A\n",
        "E2,4 Mar 2024 9am,,Present,A\n",
        "E3,,,Absent,A\n",
    )
    changed = once.replace(",,", ",2024-03-04 17:00,")
    files = folder(
        a=f"{HEADER}\n{once}{twice}{keyless}",
        b=f"{HEADER}\n",
        c=f"{HEADER}\n{twice}{keyless}{once}{twice}{changed}".replace(",", ";"),
    )
    done = ingest(None, **files)
    assert [row[0] for row in done.rows] == ["E1", "E2", "E3", "E3", "E2", "E1"]
    assert done.account.repeated == 2
    assert done.account.notes == [
        "drops 2 rows that an earlier file has too",
        "keeps 1 row whose key an earlier file has with other cells",
    ]


def test_copies_of_a_file_with_no_key_are_kept_and_told():
    content = f"timestamp;department;product\n{SALES}"
    done = ingest(None, "sales", **folder(a=content, b=content))
    assert len(done.rows) == 4
    assert "each of in/a.csv and in/b.csv, which are the same" in done.account.notes[0]


KINDS = [
    "good",
    "two lines",
    "blank",
    "commas",
    "bad time",
    "short",
    "long",
    "other site",
    "shared",
]


def line_of(kind, number):
    cells = [f"E{number}", "2024-03-04 08:30", "Present", "Bar", "North"]
    return {
        "good": cells,
        "two lines": [*cells[:3], "Front\ndesk", "North"],
        "blank": [],
        "commas": [""] * 5,
        "bad time": [cells[0], "soon", *cells[2:]],
        "short": cells[:3],
        "long": [*cells, "more"],
        "other site": [*cells[:4], "South"],
        "shared": ["Shared", *cells[1:]],
    }[kind]


files = st.tuples(
    st.integers(0, 2), st.sampled_from(",;\t"), st.lists(st.sampled_from(KINDS), max_size=8)
)


@settings(max_examples=40)
@given(st.lists(files, min_size=1, max_size=3))
def test_every_line_is_accounted_for(drawn):
    paths, rows = [], []
    for titles, delimiter, kinds in drawn:
        own = [(kind, line_of(kind, len(rows) + n)) for n, kind in enumerate(["good", *kinds])]
        text = io.StringIO()
        header = ["emp_id", "check_in", "status", "department", "site"]
        csv.writer(text, delimiter=delimiter).writerows(
            [*[["A title"]] * titles, header, *(cells for _, cells in own)]
        )
        paths.append(f"{len(paths)}.csv")
        Path(paths[-1]).write_text(text.getvalue(), newline="")
        rows += own

    def ids(*kinds):
        return [cells[0] if cells else "" for kind, cells in rows if kind in kinds]

    done = ingest(None, on_bad_rows="quarantine", path=paths, only={"site": "North"})
    account, shared = done.account, max(kinds.count("shared") for *_, kinds in drawn)
    assert [row[0] for row in done.rows if row[0] != "Shared"] == ids("good", "two lines")
    assert account.kept == len(done.rows) == len(ids("good", "two lines")) + shared
    set_aside = [row[3].split(",")[0] for row in done.rejected] if account.rejected else []
    assert set_aside == ids("bad time", "short", "long")
    assert (account.blank, account.filtered) == (
        len(ids("blank", "commas")),
        len(ids("other site")),
    )
    assert account.repeated == len(ids("shared")) - shared
    lines = sum(len(Path(path).read_text().splitlines()) for path in paths)
    assert lines == account.title_rows + len(paths) + account.read + len(ids("two lines"))
