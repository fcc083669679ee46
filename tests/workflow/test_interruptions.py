"""Ctrl-C, `kill -9`, a time-out, a full disk, and a second run in the same directory."""

import os
import signal

import psutil
import pytest

from harness import ATTENDANCE, REPORT, TIME_SLOTS, wait_for

# It says that it has begun, and then waits for as long as the file `hold` exists.
JOB = """\
import os, time
def mapper(row):
    with open({begun!r}, "w") as file:
        file.write(str(os.getpid()))
    while os.path.exists({hold!r}):
        time.sleep(0.05)
    yield row["n"], 1
def reducer(n, ones):
    yield n, sum(ones)
"""


def with_slow_job(project, engine="simulator", **settings):
    project.write(
        "slow/job.py", JOB.format(begun=str(project / "begun"), hold=str(project / "hold"))
    )
    project.write("slow/expected.sql", "select n, count(*) as uses from numbers group by n")
    project.write(
        "slow/job.yaml",
        "{inputs: {numbers: {n: integer}}, output: {n: integer, uses: integer},"
        " key: [n], python: job.py}",
    )
    project.supply(engine, {"job_folders": ["slow"]} | settings, numbers="n\n1\n")


def start_and_hold(project):
    """Returns the run and the process of its job."""
    project.write("hold", "")
    project.write("begun", "")
    project.write("numbers.csv", "n\n1\n2\n")
    process = project.start("validate")
    return process, psutil.Process(int(wait_for((project / "begun").read_text)))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("stop", "engine"),
    [
        (lambda run: os.killpg(run.pid, signal.SIGINT), "simulator"),
        (lambda run: os.killpg(run.pid, signal.SIGKILL), "simulator"),
        (lambda run: run.kill(), "local"),
    ],
    ids=["Ctrl-C", "kill -9 of all", "kill -9 of Snakemake alone"],
)
def test_the_same_command_finishes_a_stopped_run(project, stop, engine):
    with_slow_job(project, engine)
    project.passes()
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
