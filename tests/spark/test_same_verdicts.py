"""Spark's verdict on an output is DuckDB's, word for word."""

import gzip
import tempfile
from pathlib import Path

import duckdb
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from proving import NOTES, TOTALS, TOTALS_SQL, TRIPS, answer, job_folder, write_files
from snakedoop.config.job_folders import load_job
from snakedoop.files import write_rows
from snakedoop.hadoop_files import compressed, data_files
from snakedoop.hub.publish.own_files import write_lines_table
from snakedoop.model.inputs import Input
from snakedoop.model.listing import Listing, RemoteFile
from snakedoop.model.output import JobRecord, Output
from snakedoop.proof.judge import DIFFERENCES, judge
from snakedoop.spark.judge import SparkComparison

pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.slow]


def new_folder():
    return Path(tempfile.mkdtemp(dir=".")).resolve()


def agreed_verdict(spark, task, parts, table=Path("trips.csv"), remote=None):
    inputs = [Input(task.inputs[0], table)]
    parts = parts if isinstance(parts, dict) else {"part-r-00000": parts}
    output = Output(write_files(new_folder(), parts | {"_SUCCESS": ""}), JobRecord("local"))
    ours, theirs, sent = new_folder(), new_folder(), new_folder()
    verdict = judge(task, answer(task, inputs, Path("expected.csv")), output, evidence=ours)

    case = SparkComparison(task, [replace(inputs[0], remote=remote)], output)
    case.pack(sent)
    spark.shipped = f"file:{sent}"
    assert case.judge(spark, None, theirs) == replace(verdict, oracle="spark")
    listed = [[file.read_text() for file in side.glob(DIFFERENCES)] for side in (ours, theirs)]
    assert listed[1] == listed[0]
    return verdict


def task_of(sql=TOTALS_SQL, **declared):
    Path("trips.csv").write_text(TRIPS)
    return load_job(job_folder("job", sql=sql, **declared)).task


TYPES = {"k": "text", "n": "integer", "d": "decimal", "r": "decimal(2)", "x": "double"}
# For each column, the ways to write each of a few values. The first is the oracle's.
SPELLINGS = [
    [[""], ["a"], ["A"], ["=é,'\\"]],
    [[""], ["2", "2.0", "+2"], ["-3000", "-3e3"]],
    [[""], ["0.1", "0.10", ".1000000004"], ["-7", "-7."]],
    [[""], ["2.68", "2.675", "2.6799999"], ["0", "-0.001"]],
    [[""], ["0.3", "0.30000000000000004"], ["1e+20", "1.0E20"], ["1e-07"], ["nan", "NaN"]],
]
ODD = ["x", "0.3000001", "1_0", " 2", "Infinity", "12345678.5", "1e400"]
rows = st.lists(st.tuples(*map(st.sampled_from, SPELLINGS)), max_size=8)


@settings(max_examples=12)
@given(rows, rows, rows, st.randoms(use_true_random=False), st.sampled_from([0, 0.2]))
@example([[ways[1] for ways in SPELLINGS]] * 3, [], [], None, 0)
def test_on_repeated_rows_empty_cells_decimals_and_doubles(spark, both, lost, added, random, noise):
    def written(ways):
        if random and random.random() < noise:
            return random.choice(ODD)
        return random.choice(ways) if random else ways[-1]

    inputs = {"t": TYPES | {"r": "decimal"}}
    task = task_of("from t", inputs=inputs, output=TYPES, key=["k"], key_spans_parts=True)
    write_rows(Path("t.csv"), list(TYPES), ([w[0] for w in row] for row in both * 2 + lost))
    lines = ["\t".join(map(written, row)) + "\n" for row in added + both * 2]
    parts = {"part-0": "".join(lines[::2]), "part-1": "".join(lines[1::2])}
    verdict = agreed_verdict(spark, task, parts, Path("t.csv"))
    assert verdict.passed or lost or added or noise


def test_on_the_other_types(spark):
    types = {"day": "date", "t": "timestamp", "b": "boolean"}
    Path("t.csv").write_text("day,t,b\n2024-02-29,2024-01-01T10:00:00.5,true\n,,false\n")
    task = task_of("from t", inputs={"t": types}, output=types, key=["day"])
    lines = "2024-02-29 00:00\t2024-01-01 10:00:00.500\t1\n2023-02-29\t2024-01-01\tno\n"
    assert agreed_verdict(spark, task, lines, Path("t.csv")).matching_rows == 1


RIGHT = {
    "codecs and odd names": (
        {},
        {
            "a b+%41/[x],{y}.gz": gzip.compress(b"AA\t75\t\n"),
            "p.snappy": compressed(b"BA\t95\n", "p.snappy"),
            "p.zst": compressed(b"KL\t75\nUA\t75", "p.zst"),
            "empty": "",
        },
    ),
    "quotes": (
        {"read": {"separator": ",", "quote": '"', "header": True, "empty": "-", "files": "in/*"}},
        {"in/a": 'c,t\n"A"A,"75"\nBA,95,\nKL,75\t\n"UA",75\n', "other": "x"},
    ),
    "a pattern": (
        {"read": {"pattern": r"(?P<total>\d{,3}) for (?P<carrier>\w+)(?: \((?P=total)\))?"}},
        "75 for AA\t\n95 for BA (95)\n75 for KL\n75 for UA\n",
    ),
    "json": (
        {"read": {"json": True}},
        '"\\u0041A"\t75\nnull\t["BA", 95]\n{"c": "KL", "n": [75]}\nUA\t75\n',
    ),
    "folders": ({}, {"carrier=AA/0": "75\n", "carrier=BA/0": "BA\t95\n", "0": "KL\t75\nUA\t75\n"}),
    "ties at the cut": ({"top": {"rows": 2, "by": "total desc"}}, "UA\t75\nBA\t95\n"),
}
WRONG = {
    "no output": ({}, {}),
    "below the cut": ({"top": {"rows": 2, "by": "total desc"}}, "UA\t75\nAA\t75\n"),
    "promises": (
        {"order": ["total desc"], "sorted_parts": True, "part": "total // 90"},
        {"part-r-00000": TOTALS, "part-r-00001": "AA\t75\n"},
    ),
    "another separator": ({}, TOTALS.replace("\t", ";")),
    "a sentence": ({}, TOTALS.replace("\t", " has flown ")),
    "misshapen lines": ({}, "\ufeff" + TOTALS + "\nAA\t1\t2\n"),
    "no text": ({}, {"a": TOTALS, "b": b"ok\t1\nAA\t\xff\n", "c": "AA\t1\r\n", "d": b"SEQ\x06"}),
    "odd quotes": (
        {"read": {"separator": ",", "quote": "'"}},
        "'A,''A',75\nBA,'9,\n,\n'K\tL','75',\nU'A,75\n1,2,3\n",
    ),
    "odd json": ({"read": {"json": True}}, '"AA"\t75 1\n"B\\tA"\tNaN\n[]\n"KL"\t\nUA\ttrue\n'),
    "no file": ({"read": {"files": "result/*"}}, TOTALS),
    "as written": ({"canonical_text": True}, TOTALS.replace("95", "95.0")),
}


@pytest.mark.parametrize("case", RIGHT | WRONG)
def test_on_outputs_of_each_shape(spark, case):
    declared, parts = (RIGHT | WRONG)[case]
    assert agreed_verdict(spark, task_of(**declared), parts).passed == (case in RIGHT)


def test_on_parquet(spark):
    duckdb.sql("copy (select 75e0 as Total, 1 as other) to 'part.parquet'")
    parts = {
        f"carrier={name}/0.parquet": Path("part.parquet").read_bytes() for name in ("AA", "BA")
    }
    assert agreed_verdict(spark, task_of(), parts).matching_rows == 1


def test_on_the_lines_of_files_that_spark_reads_in_place(spark):
    odd = {"x=1/a+b %41 [*].txt": b"\xe2\x82one\rtwo\n\n", "none": ""}
    files = data_files(write_files(new_folder(), NOTES | odd))
    write_lines_table(files, Path("notes.csv"))
    listing = Listing([], files=[RemoteFile(f"file:{f}", name, 0, 0) for name, f in files.items()])
    output = {"file": "text", "number": "integer", "line": "text"}
    task = task_of("from notes", inputs={"notes": "files"}, output=output, key=["file", "number"])
    assert agreed_verdict(spark, task, "", Path("notes.csv"), listing).expected_rows == 8
