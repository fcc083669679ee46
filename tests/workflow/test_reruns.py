"""Snakemake starts only the stale steps. Each test starts from a directory that is up to date."""

import os
import shutil

import pytest

from harness import (
    ATTENDANCE,
    CACHE,
    FLIGHTS,
    REPORT,
    TIME_SLOTS,
    Project,
    Saved,
    copy_of_checkout,
    edit,
)

pytestmark = pytest.mark.slow

SLOT_JOBS = ("time_slots", "department_slots")
GENERATED = ("results/tables/real/time_slots.csv", "results/tables/real/cache_join.csv")
SOURCES = {
    "attendance": "clock",
    "flights": "flights.csv",
    "cache": "cache.csv",
    "documents": "a.txt",
}


# Snakemake plays the same part in these as in other tests, which run on its oldest release too.
decided_by_seals = pytest.mark.parametrize("libraries", ["locked"], indirect=True)


def configure(project, **settings):
    project.configure(**{"engine": "simulator", "datasets": {"mine": SOURCES}} | settings)


def steps(kinds, jobs, dataset="mine"):
    return {f"{kind}.{dataset}.{job}" for kind in kinds.split() for job in jobs}


def rerun(project, *targets):
    return project.passes(*targets).steps - {"validation_report", "links"}


@pytest.fixture(scope="module")
def saved(libraries, tmp_path_factory):
    root = tmp_path_factory.mktemp("reruns")
    project = Project(root / "My data [é], 2", copy_of_checkout(root / "the {checkout} [1]"))
    project.libraries = libraries
    project.write("clock/march.csv", ATTENDANCE)
    project.write("flights.csv", FLIGHTS)
    project.write("cache.csv", CACHE)
    project.write("a.txt", "to be or not to be")
    configure(project)
    project.passes("validate", *GENERATED)
    assert project.table("time_slots") == TIME_SLOTS
    return project, Saved(root)


def test_nothing(built):
    before = {file: time for file, time in built.snapshot().items() if "logs" not in file.parts}
    os.utime(built / "flights.csv")
    run = built.passes()
    assert run.steps == set()
    assert "ok    mine/time_slots" in run.output
    assert before.items() <= built.snapshot().items()


def test_an_edit_to_a_generator_that_changes_no_byte(built):
    edit(built.workflow / "scripts/snakedoop/generate/attendance.py", "three shifts", "3 shifts")
    assert rerun(built, *GENERATED) == {"generate.real"}
    assert rerun(built, *GENERATED) == set()


@decided_by_seals
def test_an_edit_to_a_module_that_a_generator_imports(built):
    edit(built.workflow / "scripts/snakedoop/generate/employees.py", '"Finance"', '"Legal"')
    assert rerun(built, *GENERATED) == {
        "generate.real",
        "ingest.real",
        *steps("run oracle check", ["time_slots"], "real"),
    }


@decided_by_seals
def test_changed_settings(built):
    slots = [{"name": "All", "from": "00:00"}]
    configure(built, jobs={"time_slots": {"slots": slots}, "word_count": {"min_length": 2}})
    assert rerun(built) == steps("run oracle check", [*SLOT_JOBS, "word_count"])
    assert built.table("time_slots")[0] == ["All", "5", "3", "1"]
    assert built.table("word_count")[:2] == [["be", "2"], ["to", "2"]]


@decided_by_seals
def test_a_new_file_an_older_file_of_the_same_size_and_a_file_saved_another_way(built):
    built.write("cache.csv", CACHE.replace("FL-9", "FL-1"))
    os.utime(built / "cache.csv", (1e9, 1e9))
    built.write("a.txt", "\ufeffto be or not to be\r\n")
    built.write("clock/april.csv", ATTENDANCE.replace("2024-", "2028-"))
    assert rerun(built) == {
        *steps("ingest", ["attendance", "cache", "documents"]),
        *steps("run oracle check", [*SLOT_JOBS, "cache_join"]),
    }
    assert built.table("time_slots")[0] == ["Morning", "4", "2", "0"]


@decided_by_seals
def test_a_deleted_source_is_an_error(built):
    (built / "a.txt").rename(built / "b.txt")
    run = built.fails_twice()
    assert (run.steps, "a.txt does not exist" in run.output) == (set(), True)
    (built / "b.txt").rename(built / "a.txt")
    assert rerun(built) == set()
    assert built.report()["passed"]


def test_a_source_that_goes_bad_fails_every_target_until_it_is_mended(built):
    good = (built / "cache.csv").read_text()
    built.write("cache.csv", good + "C5,FL-1,soon,Hit\n")
    assert "cache.csv, line 6" in built.fails_twice("results/tables/mine/cache_join.csv").output
    assert not (built / "results/tables/mine/cache_join.csv").exists()
    built.write("cache.csv", good)
    assert rerun(built) == {"ingest.mine.cache", "check.mine.cache_join"}


def test_files_edited_or_deleted_by_hand_are_rebuilt(built):
    table = built.table("time_slots")
    edit(built / "results/output/mine/time_slots/part-r-00000", "Morning", "Evening")
    (built / "results/output/mine/cache_join/part-r-00000").unlink()
    (built / "results/summaries/mine/word_count.txt").unlink()
    edit(built / "data/hub/mine/attendance.csv", "Present", "Absent")
    report = (built / REPORT).read_bytes()
    assert rerun(built) == {
        "ingest.mine.attendance",
        "check.mine.word_count",
        *steps("run", ["time_slots", "cache_join"]),
    }
    assert (built.table("time_slots"), (built / REPORT).read_bytes()) == (table, report)


def test_a_missing_link_hides_nothing_stale_behind_it(built):
    (built / "data/input/mine/documents.csv").unlink()
    (built / "results/tables/mine/word_count.csv").unlink()
    assert built.passes().steps == {"links", "check.mine.word_count"}
    assert (built / "data/input/mine/documents.csv").exists()


def test_forcing_a_rule_runs_all_that_follows_it(built):
    run = rerun(built, "results/tables/mine/word_count.csv", "--forcerun", "ingest")
    assert steps("run oracle check", ["word_count"]) <= run


@pytest.mark.parametrize("option", [["--force"], ["--forcerun", "check"]])
def test_a_forced_step_really_runs(built, option):
    assert "check.mine.word_count" in rerun(built, "results/tables/mine/word_count.csv", *option)
    assert rerun(built) == set()


def test_a_copy_of_the_directory_with_other_dates_runs_no_step(built, tmp_path):
    copy = Project(tmp_path, built.workflow)
    copy.libraries = built.libraries
    shutil.copytree(built.folder, tmp_path, symlinks=True, dirs_exist_ok=True)
    os.utime(copy / "results/expected/mine/word_count.csv", (1e9, 1e9))
    os.utime(copy / "results/output/mine/time_slots/_SUCCESS", (4e9, 4e9))
    assert copy.passes().steps == set()


@decided_by_seals
def test_without_snakemakes_records_nothing_is_trusted(built):
    shutil.rmtree(built / ".snakemake")
    configure(built, jobs={"word_count": {"min_length": 9}})
    built.passes()
    assert built.table("word_count") == []
