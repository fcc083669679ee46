"""An assignment, and programs to hand in for it."""

import csv
import io
import json
import zipfile

from harness import CHECKOUT

JOB = """\
inputs:
  trips: {carrier: text, minutes: integer}
output: {carrier: text, mean: decimal(4)}
key: [carrier]
"""
SAMPLE = "carrier,minutes\nAA,30\nBA,95\nAA,60\nKL,20\nAA,15\nBA,7\n"
SECRET = "Zq7"  # a carrier that only the hidden dataset has
FINAL = f"carrier,minutes\n{SECRET},-4177\n{SECRET},8123\nAA,3\n{SECRET},11\n"

MEAN = (CHECKOUT / "benchmarks/MeanMinutes.java").read_text()
MAPPER = """\
import sys
for line in sys.stdin:
    carrier, minutes = line.strip().split(",")
    if minutes != "minutes":
        print(carrier, minutes, sep="\\t")
"""
REDUCER = """\
import sys
from itertools import groupby
for name, rows in groupby((line.split() for line in sys.stdin), lambda row: row[0]):
    minutes = [float(row[1]) for row in rows]
    print(name, sum(minutes) / len(minutes), sep="\\t")
"""
PYTHON_JOB = """\
def mapper(row):
    yield row["carrier"], row["minutes"]

def reducer(carrier, minutes):
    yield carrier, sum(minutes) / len(minutes)
"""
MRJOB = """\
from mrjob.job import MRJob
from mrjob.protocol import RawProtocol

class Mean(MRJob):
    OUTPUT_PROTOCOL = RawProtocol

    def mapper(self, _, line):
        carrier, minutes = line.split(",")
        if minutes != "minutes":
            yield carrier, int(minutes)

    def reducer(self, carrier, minutes):
        minutes = list(minutes)
        yield carrier, str(sum(minutes) / len(minutes))

if __name__ == "__main__":
    Mean.run()
"""


def java(before="", after=""):
    """The right program, with more that its driver does before and after the job."""
    ending = "System.exit(job.waitForCompletion(true) ? 0 : 1);"
    assert ending in MEAN
    steps = f"{before}\nif (!job.waitForCompletion(true)) System.exit(1);\n{after}"
    return "import java.io.*; import java.nio.file.*;\n" + MEAN.replace(ending, steps)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """A name may be a ZipInfo."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def set_up(project, handins, hadoop=None, trials="own", job=JOB, **grade):
    """`handins` are files, by their paths in that folder."""
    project.write("mean/job.yaml", job)
    project.write("mean/expected.sql", "select carrier, avg(minutes) mean from trips group by 1")
    project.write("sample.csv", SAMPLE)
    project.write("final.csv", FINAL)
    for name, content in handins.items():
        project.write(f"handins/{name}", content)
    project.configure(
        engine="local",
        job_folders=["mean"],
        datasets={"final": {"trips": "final.csv"}, "sample": {"trips": "sample.csv"}},
        trials=trials,
        hadoop=hadoop or {},
        grade={"job": "mean", "submissions": "handins", "hidden": ["final"], "trusted": True}
        | grade,
    )
    return project


def grades(project):
    with (project / "results/grades.csv").open(encoding="utf-8", newline="") as file:
        return {row["submission"]: row for row in csv.DictReader(file)}


def gradescope(project, name):
    return json.loads((project / f"results/feedback/{name}/results.json").read_bytes())


def all_feedback(project, name):
    files = (project / f"results/feedback/{name}").iterdir()
    return "".join(file.read_text(encoding="utf-8") for file in files)
