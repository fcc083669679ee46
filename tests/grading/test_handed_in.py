"""Finding submissions, and the program in each, as people hand them in."""

import contextlib
import io
import os
import signal
import stat
import tarfile
import tempfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classroom import JOB, MAPPER, MRJOB, PYTHON_JOB, REDUCER, java, zipped
from harness import Project
from snakedoop.build.java_sources import read_java
from snakedoop.config.job_folders import declaration_in, load_jobs
from snakedoop.config.submissions import find_submissions
from snakedoop.errors import UserError
from snakedoop.grading.assignment import Assignment
from snakedoop.grading.program_search import find_program
from snakedoop.grading.stopping import deadline, honouring_interrupts
from snakedoop.grading.unpacking import Unpacked
from snakedoop.model.grading import Submission, SubmissionError
from snakedoop.model.limits import LimitError, Limits
from snakedoop.model.settings import RunSettings

MEAN, OTHER = java(), java().replace("MeanMinutes", "WordCount")
HELPER = "class Try { public static void main(String[] args) {} }"
A_TEST = "import org.junit.Test;\n" + OTHER
A_CLASS = b"\0\4main([Ljava/lang/String;)V org/apache/hadoop"
SCRIPTS = {"mapper.py": MAPPER, "reducer.py": REDUCER}


def tarred(name, text):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        member = tarfile.TarInfo(name)
        member.size = len(text)
        archive.addfile(member, io.BytesIO(text.encode()))
    return content.getvalue()


def handed_in(files, job=JOB):
    project = Project(Path())
    project.write("mean/job.yaml", job)
    project.write("mean/expected.sql", "select 1")
    for name, content in files.items():
        project.write(f"handins/{name}", content)
    return find_submissions(Path("handins"), 1)


def program_of(submission):
    folder = Path("mean")
    task = load_jobs([folder], graded="mean")[0]["mean"].task
    assignment = Assignment("mean", folder, declaration_in(folder), task, RunSettings(), [], True)
    own = Unpacked(
        submission, Path(tempfile.mkdtemp(dir=".")).absolute() / "own", Limits(size_mb=1)
    )
    return find_program(own, assignment)


def found_in(files, job=JOB):
    return program_of(handed_in({f"one/{n}": text for n, text in files.items()}, job)["one"])


FOUND = {
    "a Maven project with a test and its build": (
        {
            "hw/src/main/java/Mean.java": MEAN,
            "hw/src/test/java/Run.java": OTHER,
            "hw/MeanTest.java": A_TEST,
            "hw/target/hw.jar": zipped({"Old.class": A_CLASS}),
            "hw/.history/Mean.java": OTHER,
        },
        "the class MeanMinutes in hw/src/main/java/Mean.java",
    ),
    "a main that is no driver": (
        {"A.java": HELPER, "B.java": MEAN},
        "the class MeanMinutes in B.java",
    ),
    "the main that the build names": (
        {"A.java": MEAN, "B.java": OTHER, "pom.xml": "<mainClass>WordCount</mainClass>"},
        "the class WordCount in B.java",
    ),
    "a copy": ({"A.java": MEAN, "backup/A.java": MEAN}, "the class MeanMinutes in A.java"),
    "a zip from a Mac, in a zip": (
        {"a.ZIP": zipped({"b.zip": zipped({"A.java": MEAN, "__MACOSX/A.java": OTHER})})},
        "the class MeanMinutes in a.ZIP/b.zip/A.java",
    ),
    "a zip from PowerShell": (
        {"a.zip": zipped({"hw\\": "", "hw\\mapper.py": MAPPER, "hw\\reducer.py": REDUCER})},
        "a.zip/hw/mapper.py with a.zip/hw/reducer.py",
    ),
    "a tar": ({"a.tar.gz": tarred("job.py", PYTHON_JOB)}, "the Python job a.tar.gz/job.py"),
    "a JAR beside Hadoop's": (
        {
            "hadoop-homework.jar": zipped({"a/Mean.class": A_CLASS}),
            "hadoop-common-3.3.6.jar": zipped({"Shell.class": A_CLASS}),
        },
        "the class a.Mean in hadoop-homework.jar",
    ),
    "scripts with tests, a runner and broken data": (
        SCRIPTS | {"test_mapper.py": "", "run_mapreduce.sh": "", "job.py": "", "data.zip": "?"},
        "mapper.py with reducer.py",
    ),
    "scripts by other names": (
        {"Mean_Map.py": "", "mean_reduce.py": "", "combiner.py": "", "mapreduce.sh": ""},
        "Mean_Map.py with combiner.py and mean_reduce.py",
    ),
    "mrjob": ({"src/hw 1.py": MRJOB, "plot_map.py": ""}, "the mrjob script src/hw 1.py"),
    "a file from Notepad": (
        {"A.java": MEAN.replace("\n", "\r\n").encode("utf-16")},
        "the class MeanMinutes in A.java",
    ),
}


@pytest.mark.parametrize(("files", "words"), FOUND.values(), ids=FOUND)
def test_the_program_is_found(here, files, words):
    assert found_in(files)[1] == words


REFUSED = {
    "two drivers": (
        {"A.java": MEAN, "B.java": OTHER},
        "It could be the class MeanMinutes in A.java or the class WordCount in B.java.",
    ),
    "two versions": ({"v1/A.java": MEAN, "v2/A.java": java("int x;")}, "v1/A.java or the class"),
    "two languages": ({"A.java": MEAN} | SCRIPTS, "A.java or mapper.py with reducer.py."),
    "no main": ({"A.java": "class A {}"}, "It has A.java. No Java class has a main."),
    "an unknown archive": ({"work.rar": "Rar!"}, "It has work.rar."),
    "only clutter": ({".DS_Store": ""}, "It has no file."),
    "half a zip": ({"a.zip": zipped(SCRIPTS)[:200]}, "a.zip cannot be read: File is not a zip"),
    "a zip of another kind": ({"a.zip": zipped(SCRIPTS, zipfile.ZIP_BZIP2)}, "which is Deflate"),
    "a file as a folder": ({"a.zip": zipped({"a": "", "a/b": ""})}, "a.zip cannot be read"),
    "a large zip": ({"a.zip": zipped({"a": bytes(2 << 20)})}, "larger than 1 MB when unzipped"),
    "a large JAR": ({"a.jar": zipped({"A.class": bytes(2 << 20)})}, "larger than 1 MB"),
    "countless files": (
        {"a.zip": zipped(dict.fromkeys(map(str, range(10_001)), ""))},
        "more than 10,000 files",
    ),
}


@pytest.mark.parametrize(("files", "words"), REFUSED.values(), ids=REFUSED)
def test_else_the_note_says_what_was_found(here, files, words):
    with pytest.raises(UserError) as refusal:
        found_in(files)
    assert words in str(refusal.value)


def test_the_assignment_names_the_main_and_gives_the_arguments(here):
    job = JOB + 'java: {main: WordCount, args: [-in, "{trips}", "{output}"], properties: {a: b}}'
    own = JOB + "java: {main: MeanMinutes, args: [mine]}"
    call = found_in({"A.java": MEAN, "B.java": OTHER, "job.yaml": own}, job)[0].call
    assert (call.main, call.args) == ("WordCount", ["-in", "{trips}", "{output}"])
    assert call.properties == {"a": "b"}


def test_a_link_is_not_followed(here):
    Path("answers").mkdir()
    Path("answers/Mean.java").write_text(MEAN)
    link = zipfile.ZipInfo("Mean.java")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    handed_in({"zip/a.zip": zipped({link: str(here / "answers/Mean.java")}), "folder/a.txt": ""})
    Path("handins/folder/Mean.java").symlink_to(here / "answers/Mean.java")
    Path("handins/folder/src").symlink_to(here / "answers")
    Path("handins/whole").symlink_to(here / "answers")
    os.mkfifo("handins/folder/mapper.py")
    found = find_submissions(Path("handins"), 1)
    assert [s.links for s in found.values()] == [["Mean.java", "src"], ["whole"], []]
    for submission in found.values():
        with pytest.raises(UserError, match=r"It has (a\.txt|no file)\.$"):
            program_of(submission)


PARTS = st.sampled_from(["..", ".", "", "a", "C:", "~", "x" * 300, "é", "{a}"])
NAMES = st.builds(str.join, st.sampled_from(["/", "\\"]), st.lists(PARTS, min_size=1, max_size=5))


@settings(max_examples=150)
@given(st.lists(NAMES.filter(bool), min_size=1, max_size=3, unique=True))
def test_a_zip_writes_nothing_outside_its_folder(names):
    with tempfile.TemporaryDirectory() as top:
        (deep := Path(top, *"123456")).mkdir(parents=True)
        names = [*names, f"{top}/absolute"]
        (deep / "a.zip").write_bytes(zipped(dict.fromkeys(names, "planted")))
        own = Unpacked(Submission("one", {"a.zip": deep / "a.zip"}), deep / "own", Limits())
        with contextlib.suppress(SubmissionError):
            own.open_archives()
        written = {file for file in Path(top).rglob("*") if file.is_file()} - {deep / "a.zip"}
        assert all(file.is_relative_to(deep / "own/a.zip") for file in written)


def test_the_files_of_one_student_on_canvas_are_one_submission(here):
    found = handed_in(
        {
            "lee_1201_880011_mapper-1.py": MAPPER,
            "lee_LATE_1201_880012_reducer.py": REDUCER,
            "roy_1202_880013_Mean-2.java": MEAN,
            "hw_2024_01_job.py": PYTHON_JOB,
            "hw_2024_02_job.py": PYTHON_JOB,
            ".DS_Store": "",
            "__MACOSX/._lee": "",
        }
    )
    assert {name: program_of(submission)[1] for name, submission in found.items()} == {
        "lee_1201": "mapper.py with reducer.py",
        "roy_1202_880013_Mean-2.java": "the class MeanMinutes in Mean.java",
        "hw_2024_01_job.py": "the Python job hw_2024_01_job.py",
        "hw_2024_02_job.py": "the Python job hw_2024_02_job.py",
    }


def test_a_large_folder_is_refused_before_it_is_read(here):
    large = handed_in({"large/data": bytes(2 << 20), "large/A.java": MEAN})["large"]
    assert (large.files, large.obstacle[0]) == ({}, "size")


def test_a_jar_beside_an_archive_counts_once_towards_the_size(here):
    files = {"data.jar": zipped({"rows": bytes(600_000)}), "a.zip": zipped({"notes.txt": ""})}
    with pytest.raises(SubmissionError, match=r"It has a.zip/notes.txt and data.jar"):
        found_in(files)


def test_a_source_that_takes_for_ever_to_read_is_given_up(here):
    Path("A.java").write_text("/* " * 1_000_000)
    with pytest.raises(LimitError, match="Reading took more"), deadline(0.005, "Reading"):
        read_java(Path("A.java"))


def test_ctrl_c_is_not_lost_in_what_catches_a_submissions_faults():
    with (
        pytest.raises(KeyboardInterrupt),
        honouring_interrupts(),
        contextlib.suppress(BaseException),
    ):
        signal.raise_signal(signal.SIGTERM)


def test_a_file_whose_name_is_not_utf_8_can_go_into_the_jar(here):
    program, _ = found_in(SCRIPTS | {os.fsdecode(b"\xdcbung.txt"): ""})
    assert "job/?bung.txt" in program.jar_recipe().files
