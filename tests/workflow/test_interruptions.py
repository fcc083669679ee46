"""Ctrl-C, `kill -9`, a time-out, a full disk, and a second run in the same directory."""

import os
import signal

import pytest

from harness import ATTENDANCE, REPORT, TIME_SLOTS, edit, wait_for
from held_job import has_ended, start_and_hold, with_slow_job

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("stop", "engine"),
    [
        (lambda run: os.killpg(run.pid, signal.SIGINT), "simulator"),
        (lambda run: os.killpg(run.pid, signal.SIGKILL), "simulator"),
        (lambda run: run.kill(), "local"),
    ],
    ids=["Ctrl-C", "kill -9 of all", "kill -9 of Snakemake alone"],
)
def test_the_same_command_finishes_a_stopped_run(project, tmp_path, stop, engine):
    with_slow_job(project, engine)
    project.passes()
    (temporary := tmp_path / "my tmp").mkdir()
    project.environment = {"TMPDIR": str(temporary)}
    process, job = start_and_hold(project)
    stop(process)
    stopped = project.finish(process)
    assert stopped.status != 0
    assert "Traceback" not in stopped.output
    assert not (project / REPORT).exists() or not project.report()["passed"]
    wait_for(lambda: has_ended(job), seconds=30)

    (project / "hold").unlink()
    assert "ingest.mine.numbers" not in project.passes().steps
    assert project.table("slow") == [["1", "1"], ["2", "1"]]
    assert list(temporary.iterdir()) == []


def test_a_second_run_is_refused_and_disturbs_nothing(project):
    with_slow_job(project)
    first, _ = start_and_hold(project)
    folders = set((project / "results/logs").iterdir())
    for arguments in (["validate"], ["--config", "no_such=setting"], ["--delete-all-output"]):
        second = project.run(*arguments)
        assert (second.status, "Another run" in second.output) == (1, True)
    assert project.run("-n").status == 0
    assert set((project / "results/logs").iterdir()) == folders
    assert not (project / REPORT).exists()
    (project / "hold").unlink()
    assert project.finish(first).status == 0


@pytest.mark.parametrize("engine", ["simulator", "local"])
def test_a_time_out_is_a_failed_check(project, engine):
    with_slow_job(project, engine, hadoop={"timeout_minutes": 0.02})
    project.write("hold", "")
    project.fails()
    assert "hadoop.timeout_minutes" in project.check("slow")["errors"][0]


@pytest.mark.parametrize("file", ["expected.sql", "job.yaml"])
def test_endless_sql_is_stopped_too(project, file):
    with_slow_job(project, hadoop={"timeout_minutes": 0.05})
    endless = "(select max(n) from range(1000000000000000) as numbers(n))"
    old, new = (
        ("count(*)", endless) if file == "expected.sql" else ("key:", f"part: '{endless}', key:")
    )
    edit(project / "slow" / file, old, new)
    assert project.run("validate").status == 1
    assert "ran past `hadoop.timeout_minutes` (0.05)" in project.check("slow")["cause"]
    assert file in project.check("slow")["cause"]


def test_a_log_keeps_its_start_and_its_end(project):
    with_slow_job(project)
    flood = "print('first words'); [print('x' * 999) for _ in range(20_000)]; print('last words')"
    edit(project / "slow/job.py", "    yield n,", f"    {flood}\n    yield n,")
    project.passes()
    log = project.log("run.mine.slow")
    assert ("first words" in log, log.endswith("last words\n"), len(log) <= 3 << 20) == (True,) * 3


def test_a_disk_that_fills_up(project):
    project.supply("simulator", attendance=ATTENDANCE)
    project.passes()
    project.write("attendance.csv", ATTENDANCE + "\n" * 2_000_000)
    # A limit on the size of files fails a write just as a full disk does.
    project.prefix = ["sh", "-c", 'ulimit -f 1000; exec "$@"', "sh"]
    assert "File too large" in project.fails().output
    project.prefix = []
    project.passes()
    assert project.table("time_slots") == TIME_SLOTS
