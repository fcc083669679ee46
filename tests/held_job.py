"""A job that a test can hold still, to do something while it runs."""

import psutil

from harness import wait_for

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
    project.supply(engine, {"job_folders": ["slow"], "trials": "none"} | settings, numbers="n\n1\n")


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def start_and_hold(project, *options):
    """Return the run and the process of its job."""
    project.write("hold", "")
    project.write("begun", "")
    project.write("numbers.csv", "n\n1\n2\n")
    process = project.start("validate", *options)
    return process, psutil.Process(int(wait_for((project / "begun").read_text)))
