"""The shortcut for canonical files takes no row that the full reading would change or refuse."""

import datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from snakedoop import sql
from snakedoop.hub.convert.conventions import find_conventions
from snakedoop.hub.convert.counted_file import count_file, count_rows
from snakedoop.hub.convert.plain_rows import DATE, bytes_if_plain
from snakedoop.hub.convert.row_queries import RowQueries
from snakedoop.hub.formats.columns.wanted import ColumnRequest
from snakedoop.hub.formats.opening import open_grid
from snakedoop.inputs.builtin import TABLES
from snakedoop.inputs.rows import RowsInput
from snakedoop.model.budget import Budget
from snakedoop.model.source import Source, SourceFile
from snakedoop.model.tables import Column

PLAIN = {
    "text": ["a", "a b", "NA", "007", "=1+1", "Total x", "a;b", "[~]"],
    "integer": ["0", "7", "-12", "1234"],
    "decimal": ["0", "1.5", "-0.25", "1234.567"],
    "boolean": ["true", "false"],
    "date": ["2024-02-29", "2000-02-29", "1999-12-31"],
    "timestamp": ["2024-02-29T23:59:59", "1000-01-01T00:00:00"],
}
NEARLY = {
    "text": [" a", "a ", "\\N", "e\u0301", "a\tb", '"a,b"', '"a""b"', "Total", "TEXT", "name"],
    "integer": ["-0", "07", "+7", "7.0", "NA", "13", "1e3", "9" * 19],
    "decimal": ["1.50", "1.234", '"1,5"', "-0", ".5", "0.0000000001"],
    "boolean": ["True", "1", "yes"],
    "date": ["2023-02-29", "1900-02-29", "2024-04-31", "2024-1-05", "0000-01-01"],
    "timestamp": ["2023-02-29T00:00:00", "2024-01-01T24:00:00", "2024-01-01T00:00:00Z"],
}
TRIED = [
    RowsInput("every", tuple(Column(kind, kind) for kind in PLAIN), exact_times=True),
    RowsInput("texts", (Column("text"), Column("name"))),
    RowsInput("totals", (Column("text"), Column("integer", "integer"))),
    RowsInput("one", (Column("text"),)),
    *(TABLES[name] for name in ("attendance", "flights", "temperatures")),
]


@pytest.fixture(scope="module")
def db():
    with sql.connect(Budget()) as db:
        yield db


def by_the_shortcut(db, folder, table, rows):
    """Return None if the shortcut does not accept the rows."""
    file = Path(folder, "rows.csv")
    file.write_text("".join(f"{','.join(row)}\n" for row in [table.names, *rows]), "utf-8")
    given, source = SourceFile(file, file.name), Source("")
    queries = RowQueries(table, source, open_grid(db, given, ColumnRequest(table, source), folder))
    if bytes_if_plain(db, queries, next(iter(queries.grid.readings))) is None:
        return None
    return count_file(db, given, source, table, folder)


def plain_cells(column):
    return list(column.words) or (["1", "12"] if column.bounds else PLAIN[column.type])


def assert_as_in_full(db, quick):
    conventions = find_conventions(db, quick.queries, quick.records, whole=False)
    full = count_rows(db, quick.queries, quick.records, conventions)
    assert (quick.account(), quick.evidence(db)) == (full.account(), full.evidence(db))
    assert quick.canonical_copy() == full.canonical_copy()
    values = ", ".join(f"v{n}" for n in range(len(quick.queries.table.columns)))
    one, other = (f"select {values} from ({c.good_rows(numbered=False)})" for c in (quick, full))
    assert db.execute(one).fetchall() == db.execute(other).fetchall()


@pytest.mark.parametrize("table", TRIED, ids=lambda table: table.name)
def test_plain_rows_take_the_shortcut(db, tmp_path, table):
    choices = [plain_cells(column) for column in table.columns]
    rows = [[cells[n % len(cells)] for cells in choices] for n in range(8)]
    quick = by_the_shortcut(db, tmp_path, table, rows)
    assert quick.plain
    assert_as_in_full(db, quick)


@pytest.mark.parametrize("table", TRIED, ids=lambda table: table.name)
@settings(max_examples=20)
@given(data=st.data())
def test_any_row_that_takes_it_is_read_as_in_full(db, tmp_path_factory, table, data):
    row = [data.draw(st.sampled_from(["", *plain_cells(column)])) for column in table.columns]
    at = data.draw(st.integers(0, len(row) - 1))
    row[at] = data.draw(st.sampled_from(["", *NEARLY[table.columns[at].type]]))
    first = [plain_cells(column)[0] for column in table.columns]
    if quick := by_the_shortcut(db, tmp_path_factory.mktemp("rows"), table, [first, row, first]):
        assert_as_in_full(db, quick)


@pytest.mark.parametrize("row", [["Total", "7"], ["text", "integer"], ["NAME", "Text"], ["", ""]])
def test_a_stray_row_does_not(db, tmp_path, row):
    table = TRIED[1] if row[0] == "NAME" else TRIED[2]
    assert not by_the_shortcut(db, tmp_path, table, [["a", "1"], row, ["a", "1"]])


@pytest.mark.parametrize("kind", NEARLY)
def test_a_cell_that_is_nearly_plain_does_not(db, tmp_path, kind):
    table = RowsInput("pair", (Column("first", "boolean"), Column("second", kind)))
    taken = [
        cell for cell in NEARLY[kind] if by_the_shortcut(db, tmp_path, table, [["true", cell]])
    ]
    assert taken == {"text": ["Total", "TEXT", "name"], "integer": ["13"]}.get(kind, [])


def test_its_calendar_is_the_real_one(db):
    written = "printf('%04d-%02d-%02d', y, m, d)"
    days = "range(1000, 10000) as y(y), range(14) as m(m), range(33) as d(d)"
    found = f"""
        select count(*), count(try_cast(day as date)) from (select {written} as day from {days})
        where regexp_full_match(day, '{DATE}')"""
    real = (datetime.date.max - datetime.date(1000, 1, 1)).days + 1
    assert db.execute(found).fetchall() == [(real, real)]
