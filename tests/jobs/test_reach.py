"""What a job's SQL or program can read is tracked, and the rest is out of its reach."""

import re
from pathlib import Path

import pytest

from harness import ENGINES, edit
from proving import SPLIT_PY, SUM_AWK, proven, word_job, write_files
from snakedoop.errors import UserError
from snakedoop.programs.named_files import named_files


def cause(project):
    assert project.run("validate").status == 1
    return project.check("totals")["errors"][0]


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("expected.sql", "sum(minutes)", "sum(minutes) * (from 'rates.csv')"),
        ("expected.sql", "select", "copy (select 1) to 'rates.csv'; select"),
        ("job.yaml", "key:", "part: (from 'rates.csv') - 1\nkey:"),
    ],
)
def test_sql_opens_no_file(totals, file, old, new):
    (totals / "rates.csv").write_text("rate\n1\n")
    edit(totals / file, old, new)
    with pytest.raises(UserError, match=r"rates\.csv.*List a CSV under `resources`"):
        proven(totals, trials=False)
    assert (totals / "rates.csv").read_text() == "rate\n1\n"


def test_nor_does_the_sql_of_a_summary(project):
    project.with_totals().write("rates.csv", "rate\n1\n")
    edit(project / "totals/job.yaml", "key:", "summary: from 'rates.csv'\nkey:")
    assert re.search(r"rates\.csv.*List a CSV under `resources`", cause(project))


@pytest.mark.parametrize("engine", ENGINES)
def test_resources_reach_the_sql_and_the_program_and_are_tracked(project, engine):
    project.with_totals(engine).write("rates.csv", "rate\n1\n")
    project.write("lib/scale.py", "FACTOR = 1\n")
    resources = "[{../rates.csv: {rate: integer}}, ../lib/scale.py]"
    edit(project / "totals/job.yaml", "key:", f"resources: {resources}\nkey:")
    edit(project / "totals/expected.sql", "sum(minutes)", "sum(minutes) * (from rates)")
    beside = (
        "import pathlib, sys\nsys.path.append(str(pathlib.Path(__file__).parents[1] / 'lib'))\n"
    )
    edit(project / "totals/job.py", "def mapper", f"{beside}from scale import FACTOR\ndef mapper")
    edit(project / "totals/job.py", "sum(minutes)", "FACTOR * sum(minutes)")
    project.passes()
    project.write("rates.csv", "rate\n2\n")
    assert "total_minutes is 75, expected 150" in cause(project)
    project.write("lib/scale.py", "FACTOR = 3\n")
    assert "total_minutes is 225, expected 150" in cause(project)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_module_from_elsewhere_is_tracked_or_not_found(project, engine):
    project.with_totals(engine).write("lib/scale.py", "FACTOR = 1\n")
    job = project / "totals/job.py"
    edit(
        job,
        "def mapper",
        "import sys\nsys.path.append('lib')\nfrom scale import FACTOR\ndef mapper",
    )
    edit(job, "sum(minutes)", "FACTOR * sum(minutes)")
    assert "No module named 'scale'. A job has the .py files of its folder" in cause(project)

    edit(job, "'lib'", repr(str(project / "lib")))
    project.passes()
    project.write("lib/scale.py", "FACTOR = 2\n")
    assert "total_minutes is 150, expected 75" in cause(project)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_relative_path_leads_to_no_file_of_the_users(totals, engine):
    (totals / "factor.txt").write_text("1")
    edit(totals / "job.py", "sum(minutes)", "sum(minutes) * int(open('factor.txt').read())")
    assert "No such file or directory: 'factor.txt'" in proven(totals, engine, trials=False).cause


@pytest.mark.slow
def test_the_files_that_a_command_names_are_tracked_but_not_its_log(project):
    mapper = SPLIT_PY.replace("import sys", "import sys, marks").replace("word, 1", "word, marks.N")
    files = {"m.py": mapper, "marks.py": "N = 1\n", "sum.awk": SUM_AWK, "more.txt": ""}
    at = write_files(project.folder.parent / "else where", files)
    reducer = f"""sh -c "cat - '{at}/more.txt' | awk -f '{at}/sum.awk' | tee '{at}/log'" """
    word_job(
        {}, folder=project / "job", streaming={"mapper": f"python3 '{at}/m.py'", "reducer": reducer}
    )
    project.supply(settings={"job_folders": ["job"], "trials": "none"}, notes="the cat\n")
    project.passes()
    for name, content in files.items():
        (at / name).write_text("broken(\n")
        assert f"{at / name} has changed" in project.passes("validate", "-n").output
        (at / name).write_text(content)
    (at / "log").unlink()
    assert project.passes().steps == set()
    (at / "m.py").write_text("broken(\n")
    assert "SyntaxError" in project.run("validate").output
    assert not project.claims_a_pass()


def test_paths_are_found_within_options_and_shell_commands(monkeypatch):
    monkeypatch.setenv("HOME", "/home/ann")
    words = ["--stop=/a/words.txt", "b/relative.py", "perl ~/m.pl<$HOME/in|sort", "it's"]
    assert named_files(words) == [*map(Path, ("/a/words.txt", "/home/ann/m.pl", "/home/ann/in"))]
