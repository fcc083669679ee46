"""A working directory that release 0.1.0 left, without its logs and its PDF, still works."""

import json
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from harness import REPORT, TIME_SLOTS

STORED = ("results/bd_project.db", "data/hub/data_master.db")


@pytest.fixture
def old(project):
    archive = Path(__file__).with_name("first_release.tar.gz")
    subprocess.run(["tar", "-xzf", archive, "-C", project.folder], check=True)
    return project


def dumped(file):
    with closing(sqlite3.connect(file)) as db:
        return [*db.iterdump(), db.execute("pragma user_version").fetchall()]


def test_the_same_run_gives_the_same_files_in_the_same_formats(old):
    databases = [dumped(old / file) for file in STORED]
    quality = json.loads((old / "results/data_quality_report.json").read_text())
    report, files = old.report(), set(old.snapshot())

    old.passes("all", "results/export/time_slots.csv", "results/export/mine.xlsx")
    assert [dumped(old / file) for file in STORED] == databases
    for table in quality["tables"]:
        table["rows"] |= {"filtered": 0, "title_rows": 0}  # which that release did not count
        table["times_out_of_order"] = 0
    assert json.loads((old / "results/data_quality_report.json").read_text()) == quality
    assert old.report()["format"] == report["format"]
    for before, now in zip(report["checks"], old.report()["checks"], strict=True):
        assert before.items() <= now.items()
    moved = {file.suffix for file in files - set(old.snapshot())}
    assert (moved, old.table("time_slots")) == ({".parquet"}, TIME_SLOTS)
    assert old.passes("all").steps == set()


def test_its_pass_is_not_taken_on_trust(old):
    database = (old / STORED[0]).read_bytes()
    assert old.run("validate", "--touch").status == 1
    assert not old.claims_a_pass()
    assert list(old.folder.glob("results/export/*")) == []
    assert (old / STORED[0]).read_bytes() == database


def test_its_results_are_known_to_prune(old):
    old.configure(engine="simulator", run=["exact"])
    assert "the dataset master and the dataset mine" in old.passes("prune").output
    left = {
        str(file.relative_to(old.folder)) for file in old.snapshot() if "logs" not in file.parts
    }
    assert (left - {"results/export/time_slots.csv"}, (old / REPORT).exists()) == (
        {STORED[0]},
        False,
    )
