"""Any table, written in any supported form, comes back the same."""

import csv
import datetime
import gzip
import io
import unicodedata
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingesting import ingest
from snakedoop.errors import UserError
from snakedoop.hub.convert.cells import times
from snakedoop.hub.formats import delimited
from snakedoop.inputs.rows import RowsInput
from snakedoop.model.tables import Column

pytestmark = pytest.mark.usefixtures("here")
TABLE = RowsInput(
    "things",
    (
        Column("name"),
        Column("moment", "timestamp"),
        Column("size", "decimal"),
        Column("n", "integer"),
    ),
)
# A row that settles the order of day and month, and the decimal mark.
DECIDER = ("x", datetime.datetime(2024, 1, 31), Decimal("0.5"), 1)
TIME_FORMS = [
    "%Y-%m-%dT%H:%M:%S",
    "%Y-%m-%d %H:%M:%S.999+05:30",
    "%d/%m/%Y %H:%M:%S",
    "%d.%m.%y, %H:%M:%S",
    "%m/%d/%Y %I:%M:%S %p",
    "%d-%b-%Y %I:%M:%S%p",
    "%B %d, %Y %H:%M:%S",
]

letters = st.characters(exclude_categories=["Cs", "Cc", "Cn", "Cf"]) | st.sampled_from(
    ",;|\"'\\# ="
)
names = st.text(letters, max_size=12).map(lambda text: unicodedata.normalize("NFC", text).strip())
moments = st.datetimes(datetime.datetime(1969, 1, 1), datetime.datetime(2068, 12, 31))
sizes = st.integers(-(10**26), 10**26).map(lambda n: Decimal(n).scaleb(-9))
rows = st.tuples(names, st.none() | moments, st.none() | sizes, st.integers(-(2**63), 2**63 - 1))
tables = st.lists(rows, max_size=8).map(lambda drawn: [*drawn, DECIDER])
forms = st.fixed_dictionaries(
    {
        "time": st.sampled_from(TIME_FORMS),
        "mark": st.sampled_from(".,"),
        "delimiter": st.sampled_from(",;\t|"),
        "newline": st.sampled_from(["\n", "\r\n", "\r"]),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
        "order": st.permutations(range(4)),
        "title": st.booleans(),
        "blanks": st.integers(0, 2),
        "margin": st.sampled_from(["", " "]),
        "zipped": st.booleans(),
    }
)


def cells(row, time=TIME_FORMS[0], mark="."):
    name, moment, size, n = row
    size = "" if size is None else f"{size.normalize():f}".replace(".", mark)
    return [name, moment.strftime(time) if moment else "", size, str(n)]


def saved(table, form):
    text = io.StringIO()
    writer = csv.writer(
        text, delimiter=form["delimiter"], lineterminator=form["newline"], quoting=form["quoting"]
    )
    writer.writerows([["A title"], []] * form["title"])
    for number, row in enumerate(
        [TABLE.names, *(cells(r, form["time"], form["mark"]) for r in table)]
    ):
        writer.writerow(form["margin"] + row[at] + form["margin"] for at in form["order"])
        writer.writerows([[], [""] * 4][: form["blanks"]] if number == 1 else [])
    content = text.getvalue().encode(form["encoding"])
    return gzip.compress(content) if form["zipped"] else content


@settings(max_examples=60)
@given(tables, forms)
def test_a_table_comes_back_and_a_second_ingest_changes_nothing(table, form):
    first = ingest(saved(table, form), TABLE)
    assert first.rows == [cells(row) for row in table]
    assert (first.account.kept, first.account.blank) == (len(table), form["blanks"])
    hub = first.text
    second = ingest(hub, TABLE)
    assert (second.text, second.account.changed_cells) == (hub, {})


def outcome(content):
    try:
        done = ingest(content, TABLE, "quarantine", delimiter=",")
    except UserError as error:
        return str(error)
    return done.text, done.account, done.account.rejected and done.rejected


pieces = st.sampled_from(
    ['"', '""', ",", "\n", " ", "  ", "a", "\t", "\\", "#", ",,,1\n", 'b",,,2\n']
)


@pytest.mark.slow
@settings(max_examples=100)
@given(st.lists(pieces, max_size=10).map("".join))
def test_duckdb_alone_reads_what_the_strict_reader_does(body):
    content = f"name,moment,size,n\nfirst,,,0\n{body},,,3\n"
    quickly = outcome(content)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "_read_with_duckdb", lambda *_: None)
        assert outcome(content) == quickly


@settings(max_examples=15)
@given(
    st.sampled_from(TIME_FORMS),
    st.lists(st.tuples(moments, st.integers(0, 18), st.sampled_from("0123469 "))),
)
def test_the_shortcuts_for_times_agree_with_the_general_pattern(form, damaged):
    written = [moment.strftime(form) for moment, _, _ in damaged]
    written += [
        t[:at] + digit + t[at + 1 :] for t, (_, at, digit) in zip(written, damaged, strict=True)
    ]
    content = "name,moment,size,n\n" + "".join(
        f'x,"{t}",,\n' for t in [DECIDER[1].strftime(form), *written]
    )
    quickly = outcome(content)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(times, "_iso_shortcuts", lambda *_: [])
        patch.setattr(times, "_numeric_shortcuts", lambda *_: [])
        assert outcome(content) == quickly
