"""A user's own job, in Java or Python, is proven the way the built-in ones are."""

import subprocess

import pytest
import yaml

from harness import CHECKOUT, ENGINES, Project, edit
from proving import answer_rows, proven
from snakedoop.build.image import hadoop_versions
from snakedoop.config.job_folders import example_folders, load_jobs
from snakedoop.errors import UserError

TOTALS = [["AA", "75"], ["Air Hop, Ltd", "20"], ["BA", "95"]]
SAMPLE = ("validate", "--configfile", "totals/sample.yaml")


@pytest.mark.slow
def test_a_new_java_job_passes_and_its_faults_have_a_file_and_line(project, monkeypatch):
    assert "--configfile totals/sample.yaml" in project.passes("new-job", "totals").output
    project.passes(*SAMPLE)
    assert project.table("totals", "sample") == TOTALS
    run = project.fails(*SAMPLE, "--config", "engine=simulator")
    assert "simulator cannot run" in run.output

    monkeypatch.chdir(project / "totals")
    source = project / "totals/src/example/TotalMinutes.java"
    edit(source, "total += value.get();", "total += value.get() / (total * 0);")
    assert (
        proven(".", "local", trials=False)
        .errors[0]
        .endswith(
            "java.lang.ArithmeticException: / by zero\n"
            "  at example.TotalMinutes$TotalReducer.reduce(TotalMinutes.java:38)"
        )
    )
    edit(source, "total * 0", "nothing")
    with pytest.raises(UserError, match=r"src/example/TotalMinutes\.java:38: error"):
        proven(".", "local")


@pytest.mark.parametrize("engine", ENGINES)
def test_a_new_python_job_passes_and_its_faults_have_a_file_and_line(totals, engine):
    job, helper = totals / "job.py", totals / "helper.py"
    helper.write_text("def total(numbers):\n    return sum(numbers)\n")
    calling = "    import helper; print('a\\tb')\n    yield carrier, helper.total("
    edit(job, "    yield carrier, sum(", calling)
    verdict = proven(totals, engine, reducers=2)
    assert (verdict.passed, verdict.matching_rows) == (True, len(TOTALS))
    assert not (totals / "__pycache__").exists()

    edit(helper, "sum(numbers)", "numbers['é']")
    (error,) = proven(totals, engine, trials=False).errors
    assert ("TypeError: list indices" in error, "at total(helper.py:2)" in error) == (True, True)
    edit(job, '["minutes"] is not None:', '["minutes"] is not None')
    (error,) = proven(totals, engine, trials=False).errors
    assert "SyntaxError: expected ':'\n  at (job.py:3)" in error


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("-- note\n\nselect carrier,\n  sum(minuts) from trips", "expected.sql, line 4"),
        ("select 1;\nselect carrier\nfrm trips", "expected.sql, line 3"),
        ("select carrier, 1 as total from trips", "gives the columns carrier, total, but"),
        ("select carrier, 1.5 as total_minutes from trips", 'gives "1.5" for total_minutes'),
    ],
)
def test_errors_in_the_sql_have_a_file_and_line(totals, query, words):
    (totals / "expected.sql").write_text(query)
    with pytest.raises(UserError) as caught:
        answer_rows(totals)
    assert words in str(caught.value)


def declare(project, name, expected, **declaration):
    project.write(f"{name}/job.yaml", yaml.safe_dump(declaration, sort_keys=False))
    project.write(f"{name}/expected.sql", expected)


@pytest.mark.slow
def test_apaches_own_word_count_runs_unchanged(project):
    declare(
        project,
        "apache",
        r"""select word, count(*) as uses
            from (select unnest(regexp_extract_all(line, '[^ \t\f]+')) as word from notes)
            group by word""",
        inputs={"notes": "lines"},
        output={"word": "text", "uses": "integer"},
        key=["word"],
        java={
            "main": "org.apache.hadoop.examples.WordCount",
            "jar": "hadoop-mapreduce-examples.jar",
        },
    )
    artifact = (
        f"org.apache.hadoop:hadoop-mapreduce-examples:{hadoop_versions()['HADOOP_TOOLS_VERSION']}"
    )
    fetch = ["dependency:copy", f"-Dartifact={artifact}", "-Dmdep.stripVersion", "-DclasspathOnly"]
    target = f"-DoutputDirectory={project / 'apache'}"
    subprocess.run(["mvn", "-B", "-q", "-f", CHECKOUT / "java/pom.xml", *fetch, target], check=True)
    notes = '\ufeffTo be, or "not"\r\n\r\nto\tbe, é\rTo'
    project.supply(settings={"job_folders": ["apache"], "hadoop": {"reducers": 2}}, notes=notes)
    project.passes()
    assert project.table("apache") == [
        *(['"not"', "1"], ["To", "2"], ["be,", "2"], ["or", "1"], ["to", "1"], ["é", "1"]),
    ]


@pytest.mark.slow
def test_arguments_libraries_and_properties_reach_a_program(project):
    project.passes("new-job", "totals")
    project.write(
        "Scale.java",
        "package lib; public class Scale {"
        " public static long by(String n) { return Long.parseLong(n); } }",
    )
    subprocess.run(
        "javac -d lib Scale.java && jar cf totals/scale.jar -C lib .",
        shell=True,
        check=True,
        cwd=project.folder,
    )
    source = project / "totals/src/example/TotalMinutes.java"
    edit(
        source,
        "parseLong(cells.get(1))",
        'parseLong(cells.get(1)) * lib.Scale.by(context.getConfiguration().get("scale"))',
    )
    edit(source, "args[0]", "args[2].substring(5)")
    edit(project / "totals/expected.sql", "sum(minutes)", "60 * sum(minutes)")
    options = (
        "libjars: [scale.jar], properties: {scale: 60},"
        ' args: ["--out", "{output}", "--in={trips}"], '
    )
    edit(project / "totals/job.yaml", "java: {", "java: {" + options)
    project.passes(*SAMPLE)
    assert project.table("totals", "sample")[0] == ["AA", "4500"]


@pytest.mark.parametrize("engine", ENGINES)
def test_cells_reach_python_typed_and_compare_by_type(tmp_path, engine):
    project = Project(tmp_path)
    declare(
        project,
        "means",
        'select "when", avg(size) as mean, count(*) + (from notes select count(*)) as n'
        " from things group by all",
        inputs={"things": {"when": "timestamp", "size": "decimal"}, "notes": "lines"},
        output={"when": "timestamp", "mean": "decimal(2)", "n": "integer"},
        key=["when"],
        python="job.py",
    )
    project.write(
        "means/job.py",
        "def mapper(row):\n"
        "    if 'line' not in row:\n"
        "        yield (row['when'], 1 if row['size'] > 2 else 1.0), row['size']\n"
        "def reducer(key, sizes):\n"
        "    yield key[0] and str(key[0]), sum(sizes) / len(sizes), len(sizes) + 2.0\n",
    )
    things = "when;size\n2024-01-02 03:04;2,67\n2024-01-02 03:04;2,68\n;-0,001\n;0\n;0\n"
    project.supply(engine, {"job_folders": ["means"]}, things=things, notes="\na\tb")
    project.passes()
    assert project.table("means") == [["", "0.00", "5"], ["2024-01-02T03:04:00", "2.68", "4"]]


@pytest.mark.parametrize(
    ("name", "change", "words"),
    [
        ("word_count", {}, "Two jobs are named word_count"),
        ("flights", {}, "taken by a job or table"),
        ("mine", {"inputs": {"flights": {"id": "text"}}}, "declared in two ways"),
        ("mine", {"inputs": {"trips": {"id": "integer"}}}, "declared in two ways"),
        ("mine", {"output": {"id": "intger"}}, "Did you mean `integer`?"),
        ("mine", {"key": ["idd"]}, "Did you mean `id`?"),
        ("mine", {"java": {"main": "Main"}}, "not both `java` and `python`"),
        ("mine", {"python": "gone.py"}, "gone.py, which does not exist"),
        ("mine", {"kee": ["id"]}, "Did you mean `key`?"),
    ],
)
def test_a_wrong_declaration(project, name, change, words):
    right = {
        "inputs": {"trips": {"id": "text"}},
        "output": {"id": "text"},
        "key": ["id"],
        "python": "job.py",
    }
    for folder, declaration in (("first", right), (name, right | change)):
        declare(project, folder, "", **declaration)
        project.write(f"{folder}/job.py", "")
    with pytest.raises(UserError) as caught:
        load_jobs([*example_folders(), project / "first", project / name])
    assert words in str(caught.value)
