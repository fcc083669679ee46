"""Edits to the real Java and SQL: a fault is caught and named, and only stale steps rerun."""

import pytest

from harness import (
    ATTENDANCE,
    CACHE,
    FLIGHTS,
    TIME_SLOTS,
    Project,
    Saved,
    copy_of_checkout,
    edit,
    read_rows,
)

pytestmark = pytest.mark.slow

JAVA = "java/src/main/java/snakedoop"
SLOT_JOBS = ("time_slots", "department_slots")
WRITE = "context.write(id, line.copyTo(cells));"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    root = tmp_path_factory.mktemp("faults")
    project = Project(root / "My data [é], 2", copy_of_checkout(root / "the {checkout} [1]"))
    project.supply(attendance=ATTENDANCE, flights=FLIGHTS, cache=CACHE)
    project.passes("validate", "databases")
    return project, Saved(root)


@pytest.fixture
def plant(built):
    return lambda file, old, new: edit(built.workflow / file, old, new)


def test_a_slot_boundary_off_by_one_until_it_is_mended(built, plant):
    database = (built / "results/bd_project.db").read_bytes()
    plant(f"{JAVA}/slots/Slots.java", "[minuteOfDay]", "[(minuteOfDay + 1439) % 1440]")
    run = built.fails_twice("validate", "databases")

    difference = "time_slot=Morning: present_count is 0, expected 1"
    assert difference in run.output
    check = built.check("time_slots")
    assert difference in check["errors"]
    assert [check[f"{n}_rows"] for n in ("expected", "actual", "matching", "mismatching")] == [
        4,
        4,
        2,
        2,
    ]
    kept = read_rows(built / "results/validation/mine/time_slots.diff.csv")
    assert ["changed", "time_slot=Morning", "present_count", "0", "1"] in kept
    assert not (built / "results/tables/mine/time_slots.csv").exists()
    assert not (built / "results/summaries/mine/time_slots.txt").exists()
    assert built.check("cache_join")["passed"]
    assert (built / "results/bd_project.db").read_bytes() == database

    plant(f"{JAVA}/slots/Slots.java", "[(minuteOfDay + 1439) % 1440]", "[minuteOfDay]")
    built.passes()
    assert built.report()["passed"]
    assert not list((built / "results/validation/mine").glob("*.diff.csv"))


def test_an_edit_to_a_mapper_reruns_only_its_jobs(built, plant):
    plant(f"{JAVA}/slots/TimeSlotMapper.java", "TOTAL, 1", "TOTAL, 1L + 0 * key.length()")
    # A check follows only if its output's bytes differ, and Hadoop's counters may or may not.
    steps = built.passes().steps - {"validation_report", *(f"check.mine.{j}" for j in SLOT_JOBS)}
    assert steps == {f"{kind}.{job}" for kind in ("compile", "run.mine") for job in SLOT_JOBS}


def test_another_engine_reruns_the_jobs_and_not_their_oracles(built):
    tables = {job: built.table(job) for job in (*SLOT_JOBS, "cache_join")}
    steps = built.passes("validate", "--config", "engine=simulator").steps - {"validation_report"}
    assert steps == {f"{kind}.mine.{job}" for kind in ("run", "check") for job in tables}
    assert {job: built.table(job) for job in tables} == tables
    assert {check["engine"] for check in built.report()["checks"]} == {"simulator"}


def test_a_row_dropped_and_a_row_doubled(built, plant):
    times = 'for (int n = id.find("007") == 0 ? 0 : id.find("FL-9") == 0 ? 2 : 1; n > 0; n--)'
    plant(f"{JAVA}/cache/CacheReducer.java", WRITE, f"{times} {WRITE}")
    built.fails()
    check = built.check("cache_join")
    assert [error.partition(",")[0].partition(" (")[0] for error in check["errors"]] == [
        "flight_id=007: the row is missing",
        "flight_id=FL-9: the row is extra",
    ]
    assert (check["actual_rows"], check["matching_rows"], check["mismatching_rows"]) == (3, 2, 1)


def test_a_slot_in_the_wrong_part_file(built, plant):
    plant(f"{JAVA}/slots/TimeSlotPartitioner.java", ".get(slot);", ".get(slot) ^ 1;")
    built.fails()
    check = built.check("time_slots")
    assert check["mismatching_rows"] == 0
    assert "time_slot=Morning: is in part-r-00001, expected in part-r-00000" in check["errors"]


def test_a_compile_error_is_a_failed_check_and_stops_no_other(built, plant):
    plant(f"{JAVA}/cache/CacheReducer.java", "sums.clear();", "sums.erase();")
    built.fails_twice()
    assert "CacheReducer.java:" in built.check("cache_join")["errors"][0]
    assert built.table("time_slots") == TIME_SLOTS


def test_an_oracle_that_agrees_with_a_wrong_job_is_caught_on_exact(built, plant):
    plant(f"{JAVA}/slots/Slots.java", "[minuteOfDay]", "[(minuteOfDay + 1439) % 1440]")
    minute = "60 * hour(check_in) + minute(check_in)"
    plant("scripts/snakedoop/examples/time_slots/slots.sql", minute, f"({minute} + 1439) % 1440")
    built.configure(engine="local", run=["exact"])
    built.fails("results/tables/exact/time_slots.csv")
    check = built.check("time_slots", "exact")
    assert check["mismatching_rows"] == 0
    assert all("the oracle, against the constructed answers" in error for error in check["errors"])
    assert check["errors"][0].startswith("time_slot=Afternoon: total_records is ")
