"""The guard that keeps text from being a formula, whichever separator a spreadsheet takes."""

import csv
import io
import re

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st

from snakedoop.formulas import guarded, guarded_in_sql, unguarded

cells = st.text(';,"=+-@ a1é\\', max_size=8)


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("=1+1", "'=1+1"),
        (" @a", "' @a"),
        ("x;=6*7;", "x;'=6*7;"),
        ('-a;"+b"; -c', "'-a;'\"+b\";' -c"),
        ("a=b; c-d, -e", "a=b; c-d, -e"),
        ('"--and', '"--and'),
    ],
)
def test_where_the_guard_goes(text, written):
    assert guarded(text) == written


@given(st.lists(cells, min_size=1, max_size=3), st.sampled_from(",;"))
def test_no_cell_starts_a_formula(row, separator):
    line = io.StringIO()
    csv.writer(line).writerow(map(guarded, row))
    (seen,) = csv.reader([line.getvalue()], delimiter=separator)
    assert [cell for cell in seen if cell.lstrip().startswith(tuple("=+-@"))] == []


@given(cells)
def test_sql_guards_as_python_does_and_the_guard_comes_off(cell):
    assert duckdb.execute(f"select {guarded_in_sql('$1')}", [cell]).fetchall() == [(guarded(cell),)]
    assert unguarded(guarded(cell)) == cell


def test_each_file_for_a_spreadsheet_is_guarded_and_the_hub_is_not(project):
    header = "emp_id,check_in,check_out,status,department\n"
    row = "E;=1;,2024-03-01T09:00:00,,Present,{}\n"
    project.write("a.csv", header + row.format("x;=2;") + "E3,y;=3;,,Present,Sales\n")
    project.write("b.csv", header + row.format("z;=4;"))
    project.configure(
        engine="simulator",
        datasets={"a": {"attendance": "a.csv"}, "b": {"attendance": "b.csv"}},
        master={"sources": ["a", "b"]},
        run=["a", "b", "master"],
        on_bad_rows="quarantine",
    )
    files = {
        "results/tables/a/department_slots.csv": ["'=2"],
        "results/export/department_slots.csv": ["'=2", "'=4", "'=2"],
        "data/hub/a/attendance.rejected.csv": ["'=3", "'=3"],
        "data/hub/master_conflicts.csv": ["'=1", "'=2", "'=4"],
        "data/hub/b/attendance.csv": ["=1", "=4"],
    }
    project.passes("results/export/department_slots.csv", "hub")
    for name, wanted in files.items():
        assert re.findall(r";('?=\d);", (project / name).read_text()) == wanted, name
