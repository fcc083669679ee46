"""Many small files give the same, whether they are read as one or one by one."""

from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ingesting import ingest
from snakedoop.errors import UserError
from snakedoop.files import remove
from snakedoop.hub.convert import small_files
from snakedoop.hub.reconcile import tabular
from snakedoop.inputs.rows import RowsInput
from snakedoop.model.tables import Column

pytestmark = pytest.mark.usefixtures("here")
COLUMNS = (Column("name"), Column("moment", "timestamp"), Column("size", "decimal"))
TABLE = RowsInput("things", COLUMNS, key=("name", "moment"))
HEADER = "name,moment,size\n"
USUAL = [
    "a,2024-01-02T03:04:05,1.5\n",
    "é,2024-01-02 03:04,2\n",
    '"b, c",,1.50\r\n',
    "d,,\n",
]
ODD = [
    *("a,31/01/2024 03:04,1\n", "a,01/02/2024 03:04,1\n", "a,02/13/24 03:04,1\n"),
    *('a,,"1,234"\n', "a,,1.234\n", 'a,,"1,5"\n', "a,2024-01-02T03:04:05+02:00,1\n"),
    *("\n", "a,,x\n", '"open,,1\n', 'close",,1\n', "Total,,9\n", HEADER, "a,,1"),
]


def outcome(files, fewest):
    remove(Path("folder"))
    Path("folder").mkdir()
    for number, lines in enumerate(files):
        Path(f"folder/{number}.csv").write_bytes("".join([HEADER, *lines]).encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(small_files, "MIN_FILES", fewest)
        try:
            done = ingest(None, TABLE, "quarantine", path="folder")
        except UserError as error:
            return str(error)
    return done.text, done.account, done.account.rejected and done.rejected


@settings(max_examples=20)
@given(st.lists(st.lists(st.sampled_from(3 * USUAL + ODD), max_size=2), min_size=2, max_size=3))
@example([["a,,1.5\n"], ['a,,"1,234"\n']])
@example([["a,31/01/2024 03:04,1\n"], ["a,01/02/2024 03:04,1\n"]])
@example([['a,,"1,5"\n'], ["a,,1.234\n"]])
@example([['"open,,1\n'], ['close",,1\n']])
@example([USUAL, [], USUAL[::-1]])
def test_joined_or_not(files):
    assert outcome(files, fewest=2) == outcome(files, fewest=99)


def test_ordinary_files_are_joined(monkeypatch):
    monkeypatch.setattr(tabular, "count_file", None)  # which reads one
    _, account, _ = outcome([USUAL, USUAL[:2], []], fewest=2)
    assert (account.read, account.kept, account.repeated) == (6, 4, 2)
