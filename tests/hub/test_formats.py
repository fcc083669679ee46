"""Parquet, JSON Lines, compressed files, partitioned folders, and the kinds that are not read."""

import bz2
import gzip
import io
import json
import lzma
import re
import tarfile
import zipfile
from pathlib import Path

import duckdb
import pytest

from harness import ATTENDANCE, read_rows
from ingesting import ingest, refusal
from snakedoop.hadoop_files import zstd
from snakedoop.inputs.rows import RowsInput
from snakedoop.model.tables import Column

pytestmark = pytest.mark.usefixtures("here")
CLEAN = ATTENDANCE.encode()
READINGS = RowsInput(
    "readings",
    (Column("place"), Column("at", "timestamp"), Column("value", "decimal")),
    exact_times=True,
)


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def tarred(data):
    content, member = io.BytesIO(), tarfile.TarInfo("a.csv")
    member.size = len(data)
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(data))
    return content.getvalue()


def parquet(query):
    duckdb.connect().execute(f"copy ({query}) to 'made.parquet'")
    return Path("made.parquet").read_bytes()


PACKERS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "zstd": zstd().compress,
    "zip": lambda data: zipped({"in/": "", "in/a.csv": data, "__MACOSX/in/._a.csv": "\0"}),
}


@pytest.mark.parametrize("kind", PACKERS)
def test_a_compressed_file_is_read_whole_or_not_at_all(kind):
    pack = PACKERS[kind]
    assert ingest(pack(CLEAN)).text == ATTENDANCE
    assert ingest(pack(b"one two\n"), "documents").rows == [["source.csv", "one two"]]
    assert f"source.csv cannot be read as {kind}" in refusal(pack(CLEAN)[:-9])
    if kind != "zip":  # as `cat a.gz b.gz` and the parallel compressors leave it
        assert ingest(pack(CLEAN[:90]) + pack(CLEAN[90:])).text == ATTENDANCE


def test_a_file_that_unpacks_past_the_limit_is_refused(here):
    (here / "source.csv").write_bytes(zstd().compress(b"\n" * (16 << 20)) * 1000)
    assert "unpacks to over 256 MiB" in refusal(None)


def test_parquet_has_its_own_types():
    content = parquet(
        """from (values
            ('1.10', timestamp '2024-03-04 08:30:00.25', 1.234::double, [1]),
            (e'a\\r\\nb', null, 'nan', null), (null, null, null, null), ('', null, 1e-5, null)
        ) as t("Place", "At", "Value", more)"""
    )
    for form in (content, gzip.compress(content)):
        assert ingest(form, READINGS, decimal_mark=",").rows == [
            ["1.10", "2024-03-04T08:30:00.250000", "1.234"],
            ["a b", "", ""],
            ["", "", ""],
            ["", "", "0.00001"],
        ]
    assert ingest(content, READINGS, columns={"place": "more"}).rows[0][0] == "[1]"
    assert "source.csv cannot be read as Parquet" in refusal(content[:-20], READINGS)


def test_a_bad_row_of_parquet_is_named_by_its_number():
    content = parquet("from (values ('1', 'Ada'), (null, 'Bo')) as t(author_id, name)")
    assert "source.csv, line 2: author_id is empty" in refusal(content, "authors")


def test_shifts_that_parquet_has_as_instants_ask_for_a_timezone():
    content = parquet(
        "select timestamptz '2024-01-01 09:00Z' as check_in, '' status, '' department"
    )
    assert "timezone: " in refusal(content)
    assert ingest(content, timezone="Europe/Madrid").rows[0][1] == "2024-01-01T10:00:00"


def test_json_lines_may_order_omit_and_nest_their_keys():
    lines = [
        '{"place": 12345678901234567890.10, "at": "2024-03-04 08:30"}',
        "",
        '{"Value": 1.234, "Place": "caf\\u00e9\\n\\"x\\"", "user": {"id": 7}}',
        '{"place": ["a", 1.50, null], "value": "0,5"}',
        "{}",
    ]
    done = ingest("\r\n".join(lines).encode("utf-16"), READINGS)
    assert done.rows == [
        ["12345678901234567890.10", "2024-03-04T08:30:00", ""],
        ['café "x"', "", "1.234"],
        ['["a",1.50,null]', "", "0.5"],
        ["", "", ""],
    ]
    assert done.account.blank == 1
    assert ingest("\n".join(lines), READINGS, columns={"place": "user.id"}).rows[1][0] == "7"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('{"author_id": 2, "name": "cut', "not one whole JSON object"),
        ("[2]", "not one whole JSON object"),
        ('{"author_id": 2, "name": "a", "name": "b"}', "has the key name twice"),
        ('{"author_id": 2, "name": {"first": "a"}}', "name is an object here"),
        ('{"author_id": 2, "name": "\\ud800"}', "half a character"),
        ('{"name": "a"}', "author_id is empty"),
    ],
)
def test_a_bad_line_of_json_is_set_aside_whole(line, words):
    done = ingest(f'{{"author_id": 1, "name": "Ada"}}\n{line}\n', "authors", "quarantine")
    ((_, number, reason, row),) = done.rejected
    assert (done.rows, number, row) == ([["1", "Ada"]], "2", line)
    assert words in reason


def test_a_partitioned_folder(here):
    header = "timestamp,product\n"
    files = {
        "department=A%3AB/part-0.csv": f"{header}2024-03-04 08:30,Milk\n\n,\n",
        "department=A%3AB/part-1.csv": "",
        "department=A%3AB/.part-0.csv.crc": "\0",
        "department=__HIVE_DEFAULT_PARTITION__/part-0.csv": f"{header}2024-03-05 08:30,Tea\n",
        "department=C/_temporary/0/part-0.csv": f"{header}2024-03-06 08:30,Half\n",
        **dict.fromkeys(["_SUCCESS", "_common_metadata", "_committed_17"], "\0"),
    }
    for name, text in files.items():
        (here / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (here / "in" / name).write_text(text)
    rows = [["2024-03-04T08:30:00", "A:B", "Milk"], ["2024-03-05T08:30:00", "", "Tea"]]
    assert ingest(None, "sales", path="in").rows == rows
    assert ingest(None, "sales", path="in/**/*.csv").rows == rows
    assert ingest(None, "sales", path="in", only={"department": "a:b"}).rows == rows[:1]
    (here / "in/_delta_log").mkdir()
    assert "is a Delta Lake table" in refusal(None, "sales", path="in")


def test_a_partition_of_hives_own_text(here):
    (here / "year=1815").mkdir()
    (here / "year=1815/000000_0").write_text("1\x01Emma, é\n\\N\x01Anon\n", "utf-8")
    done = ingest(None, "books", path="year=1815", header=False)
    assert done.rows == [["1", "1815", "Emma, é"], ["", "1815", "Anon"]]


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "an xls workbook"),
        (b"{\\rtf1\\ansi Hello}", "rich text (RTF)"),
        (gzip.compress(b"%PDF-1.7\n1 0 obj"), "a PDF"),
        (tarred(CLEAN), "a tar archive"),
        (b"Obj\x01\x04", "an Avro file"),
        (b"SQLite format 3\0", "a SQLite database"),
        (zipped({"a.csv": CLEAN, "b.csv": CLEAN}), "a zip of 2 files"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_kind_that_is_not_read_is_named(content, kind):
    for table in ("attendance", "documents"):
        assert f"source.csv is {kind}" in refusal(content, table)


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (zipped({"mimetype": "", "content.xml": ""}), "an OpenDocument file"),
        (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "a Word document"),
        (b"<html><table><tr><td>author_id", "HTML or XML"),
        (json.dumps([{"author_id": 1}]), "one JSON document"),
        (json.dumps({"rows": [{"author_id": 1}]}, indent=2), "one JSON document"),
    ],
    ids=lambda value: value if isinstance(value, str) and value[0].isalpha() else "",
)
def test_a_document_is_no_table(content, kind):
    assert f"source.csv is {kind}" in refusal(content, "authors")


def test_text_that_starts_like_a_signature_is_text():
    for name in ("ORCID", "PAR1", "SEQ", "BZh9"):
        assert ingest(f"{name},author_id,name\nx,1,Ada\n", "authors").rows == [["1", "Ada"]]


def test_the_advice_for_fixed_width_works():
    message = refusal("author_id  name\n007        Ada King\n2          NA\n", "authors")
    assert "fixed width" in message
    exec(re.sub("FILE(?=')", "source.csv", message.splitlines()[-1].strip()))
    assert read_rows(Path("FILE.csv")) == [["007", "Ada King"], ["2", "NA"]]
