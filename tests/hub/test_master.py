from pathlib import Path

from harness import read_rows
from ingesting import ingest, refusal
from snakedoop.files import read_json
from snakedoop.hub.reconcile import master
from snakedoop.inputs.builtin import TABLES
from snakedoop.model.budget import Budget
from snakedoop.model.receipt import Receipt

HEADER = "emp_id,check_in,status,department\n"
NINE = "2024-01-01T09:00:00"


def test_the_first_row_of_each_key_wins_and_every_conflict_is_listed(here):
    new = (
        f"B,{NINE},Absent,Sales\nA,{NINE},Present,Sales\nB,{NINE},Present,Sales\nC,,Absent,Sales\n"
    )
    old = f"A,{NINE},Present,Sales\nC,,Absent,Sales\nD,{NINE},Present,\nB,{NINE},Absent,\n"
    sources = [
        ingest(HEADER + rows, dataset=name).receipt for name, rows in [("new", new), ("old", old)]
    ]
    hub, conflicts, receipt = map(Path, ["m.csv", "c.csv", "data/hub/master/attendance.json"])
    receipts = [read_json(source, Receipt) for source in sources]
    master.merge(TABLES["attendance"], receipts, Budget(), hub, conflicts)

    assert [(row[0], row[3]) for row in read_rows(hub)] == [
        *(("B", "Absent"), ("A", "Present"), ("C", "Absent"), ("C", "Absent"), ("D", "Present")),
    ]
    assert [row[1:] for row in read_rows(conflicts)] == [
        [f"emp_id=B, check_in={NINE}", "new", "new", 'status: kept "Absent", dropped "Present"'],
        ["emp_id=C, check_in=", "new", "old", "none: the key is incomplete, so both rows are kept"],
        [f"emp_id=B, check_in={NINE}", "new", "old", 'department: kept "Sales", dropped ""'],
    ]
    account = read_json(receipt, Receipt).account
    assert (account.read, account.kept, account.repeated) == (8, 5, 3)
    assert [note.split()[:2] for note in account.notes] == [["dropped", "2"], ["keeps", "1"]]


JOINED = {"columns": {"check_in": ["Date", "In"], "department": None}}
MARCH = "emp_id,Date,In,status\nA,28/03/2024,08:30,Present\nB,29/03/2024,,Absent\nB,,,Absent\n"
APRIL = "emp_id,Date,In,status\nB,2024-03-29,NA,Absent\nB,2024-04-15,,Absent\nB,,,Absent\n"


def test_an_absence_that_two_exports_share_counts_once(here):
    sources = [ingest(MARCH, dataset="march", **JOINED), ingest(APRIL, dataset="april", **JOINED)]
    receipts = [read_json(source.receipt, Receipt) for source in sources]
    master.merge(TABLES["attendance"], receipts, Budget(), here / "m.csv", here / "c.csv")
    absence = ["B", "", "", "Absent", ""]
    assert read_rows(here / "m.csv")[1:] == [absence] * 4  # two have no date, so no key

    (here / "1.csv").write_text(MARCH)
    (here / "2.csv").write_text(APRIL)
    done = ingest(None, path="[12].csv", **JOINED)
    assert (done.rows[1:], done.account.repeated) == ([absence] * 4, 1)
    assert read_rows(done.hub.with_suffix(".dates.csv")) == [
        ["2", "2024-03-29"],
        ["4", "2024-04-15"],
    ]


def test_the_date_of_an_absence_is_read_like_any_other(here):
    content = "emp_id,Date,In,status\nB,03/04/2024,,Absent\n"
    assert "date_format" in refusal(content, **JOINED)
    for text, form in ((content, "%d/%m/%Y %H%M"), (content.replace("/", ""), "%d%m%Y %I:%M %p")):
        done = ingest(text, date_format=form, **JOINED)
        assert read_rows(done.hub.with_suffix(".dates.csv")) == [["1", "2024-04-03"]]
    assert not ingest(HEADER).hub.with_suffix(".dates.csv").exists()
