import hashlib
import json
import os
import sqlite3
from collections import Counter
from contextlib import closing

import openpyxl
import pypdf
import pytest

from harness import ATTENDANCE, CACHE, FLIGHTS, NO_ROWS, read_rows
from snakedoop import sql
from snakedoop.errors import UserError
from snakedoop.model.budget import Budget
from snakedoop.model.tables import Column, Table
from snakedoop.store import workbook


def query(project, statement, database="results/bd_project.db"):
    with closing(sqlite3.connect(project / database)) as db:
        return db.execute(statement).fetchall()


def quality(project):
    report = json.loads((project / "results/data_quality_report.json").read_text())
    return {(table["dataset"], table["table"]): table for table in report["tables"]}


def test_the_manifest_is_true_and_the_databases_hold_all_of_it(everything):
    manifest = read_rows(everything / "data/hub/data_hub_manifest.csv")
    assert len(manifest) == 13 + 5 + 8
    for dataset, table, path, rows, columns, size, sha256 in manifest:
        content = (everything / path).read_bytes()
        assert (len(content), hashlib.sha256(content).hexdigest()) == (int(size), sha256)
        assert content.partition(b"\n")[0].count(b",") + 1 == int(columns)
        sample = read_rows(everything / f"data/hub/samples/{dataset}/{table}.csv")
        assert sample == read_rows(everything / path)[:100]
        count = f"select count(*) from {table}"
        assert query(everything, f"{count} where dataset = '{dataset}'") == [(int(rows),)]
        if dataset == "master":
            assert query(everything, count, "data/hub/data_master.db") == [(int(rows),)]
    for database in ("results/bd_project.db", "data/hub/data_master.db"):
        assert query(everything, "pragma integrity_check", database) == [("ok",)]
        assert query(everything, "pragma user_version", database) == [(1,)]


def test_links_and_masters(everything):
    assert (
        os.readlink(everything / "data/cache/mine/flights.csv")
        == "../../../data/hub/mine/flights.csv"
    )
    assert (everything / "data/input/mine/cache.csv").samefile(
        everything / "data/hub/mine/cache.csv"
    )
    assert read_rows(everything / "data/hub/MASTER_FLIGHTS_DATASET.csv")[1][:2] == ["007", "=1+1"]
    conflicts = read_rows(everything / "data/hub/master_conflicts.csv")
    assert ["flights", "flight_id=007", "mine", "real"] in [row[:4] for row in conflicts]
    assert "mine/attendance: 1 bad row set aside" in everything.output


def test_the_orphans_that_sqlite_finds_are_those_that_the_report_counts(everything):
    found = Counter()
    for table, rowid, parent, _ in query(everything, "pragma foreign_key_check"):
        found[
            query(everything, f"select dataset from {table} where rowid = {rowid}")[0][0],
            table,
            parent,
        ] += 1
    counted = Counter()
    for (dataset, table), profile in quality(everything).items():
        for orphans in profile["orphans"]:
            counted[dataset, table, orphans["refers_to"]] += orphans["rows"]
    assert found == +counted
    assert found["mine", "cache", "flights"] == 1


def test_types_keys_and_checks(everything):
    assert query(
        everything,
        "select flight_id, airline, arrival_time, lookups from cache_join where dataset = 'mine'",
    )[0] == ("007", "=1+1", None, 1)
    assert query(
        everything, "select temperature, quality from temperatures where dataset = 'mine'"
    ) == [("123456789.123456789", 1.0)]
    keys = "select name from pragma_table_info('{}') where pk order by pk"
    assert query(everything, keys.format("flights")) == [("dataset",), ("flight_id",)]
    assert query(everything, keys.format("attendance")) == []
    plan = query(
        everything, "explain query plan select * from cache where dataset = 'a' and flight_id = 'b'"
    )
    assert "cache by flight_id" in plan[0][-1]
    assert query(everything, "select count(*), min(passed) from checks") == [
        (len(everything.report()["checks"]), 1)
    ]


def test_the_quality_report(everything):
    attendance = quality(everything)["mine", "attendance"]
    assert attendance["rows"] == NO_ROWS | {"read": 22, "kept": 20, "rejected": 1, "blank": 1}
    assert attendance["duplicate_keys"] == 7
    emp_id, check_in, *_ = attendance["columns"]
    assert (emp_id["value_types"], emp_id["distinct"]) == ({"integer": 1, "text": 19}, 13)
    assert (check_in["empty"], check_in["min"], check_in["max"]) == (
        1,
        "2024-02-28T05:59:59",
        "2024-03-07T09:00:00",
    )
    cache = quality(everything)["mine", "cache"]
    assert (cache["changed_cells"], cache["columns"][3]["commonest"][0]) == (
        2,
        {"value": "Hit", "count": 2},
    )


def test_the_quality_pdf_keeps_text_as_text(everything):
    pdf = everything / "results/data_quality_report.pdf"
    text = "\n".join(page.extract_text() for page in pypdf.PdfReader(pdf).pages)
    for words in ("mine/attendance", "#panic() $x$ *b*", "Склад"):
        assert words in text


@pytest.mark.parametrize("job", ["department_slots", "mean_temperature"])
def test_an_export_has_the_rows_of_the_tables(everything, job):
    exported = read_rows(everything / f"results/export/{job}.csv")
    for dataset in ("real", "mine"):
        assert [row[1:] for row in exported if row[0] == dataset] == everything.table(job, dataset)


def test_a_workbook_has_typed_cells_and_no_formula(everything, hostile):
    book = openpyxl.load_workbook(everything / "results/export/mine.xlsx")
    assert book.sheetnames == [
        "cache_join",
        "department_slots",
        "mean_temperature",
        "peak_hour",
        "time_slots",
    ]
    flight = book["cache_join"][2]
    assert [(flight[n].value, flight[n].data_type) for n in (0, 2, 8)] == [
        ("007", "s"),
        ("=1+1", "s"),
        (1, "n"),
    ]
    assert flight[5].is_date
    departments = {cell.value: cell.data_type for cell in book["department_slots"]["B"]}
    assert {departments[name] for name in hostile} == {"s"}


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("select 'a' as x from range(1048576)", "1,048,576 rows"),
        ("select repeat('𠮷', 16384) as x", "32,767"),
    ],
)
def test_a_result_that_a_sheet_would_cut_is_refused(here, rows, words):
    with sql.connect(Budget()) as db:
        db.execute(f"copy ({rows}) to 'result.parquet'")
    with pytest.raises(UserError, match=words):
        workbook.write_workbook(
            [Table("big", (Column("x"),))], [here / "result.parquet"], here / "book.xlsx"
        )
    assert not (here / "book.xlsx").exists()


def test_a_database_is_the_same_on_two_cores_as_on_one(project):
    project.supply("simulator", attendance=ATTENDANCE, flights=FLIGHTS, cache=CACHE)
    dumps = []
    for threads in (1, 2):
        options = ["--cores", "2", "--set-threads", f"final_database={threads}"]
        project.passes("results/bd_project.db", "--force", *options)
        assert f"with {threads} of the cores" in project.log("final_database")
        with closing(sqlite3.connect(project / "results/bd_project.db")) as db:
            dumps.append(list(db.iterdump()))
    assert dumps[0] == dumps[1]
    assert query(project, "select count(*) from attendance") == [(6,)]
