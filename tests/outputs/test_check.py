"""`judge` alone, on part files written here."""

from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness import read_rows
from snakedoop.files import remove, write_rows
from snakedoop.inputs.builtin import TABLES
from snakedoop.model.budget import Budget
from snakedoop.model.inputs import Input
from snakedoop.model.output import JobRecord, Output
from snakedoop.model.tables import Column, Table
from snakedoop.model.task import Expected, OutputRules, Task
from snakedoop.oracles.sql import SqlOracle
from snakedoop.proof import judge as judging
from snakedoop.proof.differences import read_differences
from snakedoop.store.publish import write_table

pytestmark = pytest.mark.usefixtures("here")
COUNTS = Table("counts", (Column("word"), Column("n", "integer")), key=("word",))
EVIDENCE = Path("evidence")

NO_TEXT = "part-r-00001 is not lines of text in UTF-8"


def judge(expected, *parts, success=True, records=1, **rules):
    folder = Path("output")
    for made in (folder, EVIDENCE):
        remove(made)
        made.mkdir()
    for number, part in enumerate(parts):
        content = part if isinstance(part, bytes) else part.encode()
        (folder / f"part-r-{number:05}").write_bytes(content)
    if success:
        (folder / "_SUCCESS").touch()
    record = JobRecord("local", [{"Map-Reduce Framework": {"Map input records": records}}])
    write_rows(Path("expected.csv"), COUNTS.names, expected)
    inputs = [Input(TABLES["documents"], Path("unread.csv"), rows=1)]
    task = Task([TABLES["documents"]], COUNTS, SqlOracle([]), rules=OutputRules(**rules))
    answer = Expected(Path("expected.csv"), inputs)
    return judging.judge(task, answer, Output(folder, record), evidence=EVIDENCE)


rows = st.lists(
    st.tuples(st.sampled_from(["", "a", "A", "a "]), st.sampled_from(["", "1", "2"])), max_size=6
)


@settings(max_examples=40)
@given(rows, rows, rows)
def test_it_passes_only_equal_multisets(shared, more_expected, more_actual):
    expected, actual = shared + more_expected, more_actual + shared
    verdict = judge(expected, "".join(f"{word}\t{n}\n" for word, n in actual))
    matching = (Counter(expected) & Counter(actual)).total()
    assert verdict.passed == (Counter(expected) == Counter(actual)) == (not verdict.errors)
    assert (verdict.matching_rows, verdict.actual_rows) == (matching, len(actual))
    assert verdict.mismatching_rows == max(len(expected), len(actual)) - matching


def test_the_report_has_twenty_differences_and_the_file_has_all():
    verdict = judge(
        [(f"w{n:02}", 1) for n in range(30)], "".join(f"w{n:02}\t2\n" for n in range(30))
    )
    assert (len(verdict.errors), verdict.errors[0]) == (20, "word=w00: n is 2, expected 1")
    assert len(read_rows(EVIDENCE / judging.DIFFERENCES)) == 30


@pytest.mark.parametrize(
    ("parts", "options", "error"),
    [
        (["a\t\n", "a\t2\n"], {}, "word=a: is in both part-r-00000 and part-r-00001"),
        (["a\t2\na\t\n"], {"sorted_parts": True}, "word=a: is out of order in part-r-00000"),
        (["a\na\t2\n"], {}, "word=a: its line in part-r-00000 has 1 cells, expected 2"),
        (["a\t\na\t2\tx\n"], {}, "word=a: its line in part-r-00000 has 3 cells, expected 2"),
        (["a\t\na\t2\n"], {"success": False}, "_SUCCESS is missing from the output"),
        (
            ["a\t\na\t2\n"],
            {"mapped_once": ["documents"], "records": 2},
            "the mappers read 2 input records, but the hub has 1 rows",
        ),
        (["a\t\na\t2\n", b"\xff\n"], {}, f'{NO_TEXT}: line 1 is "\\xff"'),
        (["a\t\na\t2.4\n"], {}, "word=a: n is 2.4, expected 2"),
        (["a\t\na\t02\n"], {"canonical_text": True}, "word=a: n is 02, expected 2"),
        (["a\t\n\na\t2\n"], {}, "word=: its line in part-r-00000 has 1 cells, expected 2"),
        (["a\t\n\t\na\t2\n"], {}, "word=: the row is extra (, )"),
    ],
)
def test_what_fails_beside_plain_differences(parts, options, error):
    verdict = judge([("a", ""), ("a", 2)], *parts, **options)
    assert (verdict.passed, verdict.errors[0]) == (False, error)


@pytest.mark.parametrize(
    ("parts", "options", "cause"),
    [
        (["a\t1\nb\t2\nc\t3\n"], {}, "1 extra row (2 expected)"),
        (["a\t9\nc\t1\nc\t1\n"], {}, "1 wrong row, 1 missing row and 2 extra rows (2 expected)"),
        (["a\t1\nb\t2\n"], {"part": "1"}, "word=a: is in part-r-00000, expected in part-r-00001"),
        (["a\t1\n", b"b\t2\xff\n"], {}, f'{NO_TEXT}: line 1 is "b\\t2\\xff"'),
        (
            ["a,1\nb,2\n"],
            {},
            '2 of 2 lines lack the 2 cells of `output`. part-r-00000 has "a,1".'
            ' This in job.yaml would fit: read: {separator: ","}',
        ),
    ],
)
def test_a_failure_leads_with_its_cause(parts, options, cause):
    verdict = judge([("a", 1), ("b", 2)], *parts, **options)
    assert verdict.cause == cause
    assert verdict.errors[0] == cause or cause.endswith("expected)")


def test_a_table_sorts_by_code_point_and_guards_text_but_not_numbers():
    words = ["𠮷", "ｚ", "a", "Z", "=1+1", "-x", ""]
    assert judge([(word, -1) for word in words], "".join(f"{word}\t-1\n" for word in words)).passed
    write_table(COUNTS, EVIDENCE / judging.RESULT, Budget(), Path("table.csv"))
    assert read_rows("table.csv") == [[w, "-1"] for w in ["", "'-x", "'=1+1", "Z", "a", "ｚ", "𠮷"]]


def test_differences_are_guarded_in_their_file_and_exact_when_read_back():
    assert not judge([("a;=1", -1)], "a;=1\t2\n").passed
    file = EVIDENCE / judging.DIFFERENCES
    assert read_rows(file) == [["changed", "word=a;'=1", "n", "2", "-1"]]
    assert read_differences(file) == [["changed", "word=a;=1", "n", "2", "-1"]]
