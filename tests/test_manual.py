"""The manual's commands, configurations and queries work as shown."""

import contextlib
import re
import shlex
import sqlite3
from contextlib import closing
from xml.etree import ElementTree

import pygraphviz
import pytest
import typst

from harness import CHECKOUT
from snakedoop.config.datasets import checked_datasets
from snakedoop.config.documents import parse_yaml
from snakedoop.config.job_folders import example_folders, load_jobs
from snakedoop.config.layers import as_config
from snakedoop.inputs.builtin import TABLES

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]
JOBS = load_jobs(example_folders())[0]
BLOCK = re.compile(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def type_commands(project, block):
    for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block, re.MULTILINE):
        program, *arguments = shlex.split(command)
        if program == "cat":
            output = (project / arguments[0]).read_text()
        else:
            project.module = {"./run": "snakedoop", "snakemake": "snakemake"}[program]
            run = project.run(*arguments)
            output = run.output
            assert run.status == bool(re.search("^(FAILED|Configuration:)", shown, re.MULTILINE)), (
                output
            )
        for line in shown.splitlines():
            assert line in output


def marked(page):
    runs_commands = "```console" in page.read_text(encoding="utf-8")
    return pytest.param(page, id=page.name, marks=[pytest.mark.slow] * runs_commands)


@pytest.mark.parametrize("page", [*map(marked, PAGES)])
def test_page(project, page):
    text = page.read_text(encoding="utf-8")
    for language, file, block in BLOCK.findall(text):
        if file:
            project.write(file, block.replace("path/to/snakedoop", str(CHECKOUT)))
        elif language == "console":
            type_commands(project, block)
        elif language == "yaml":
            config = as_config(parse_yaml(block, page.name))
            checked_datasets(config, TABLES)
            load_jobs(example_folders(), config.jobs)
        elif language == "python":
            with contextlib.chdir(project.folder):
                exec(block, {})
        elif language == "sql":
            with closing(sqlite3.connect(project / "results/bd_project.db")) as db:
                assert db.execute(block).fetchall()
    for target, anchor in re.findall(r"\]\(([^)#]*)(?:#([^)]*))?\)", text):
        linked = page.parent / target if target else page
        assert linked.is_dir() or linked.stat().st_size
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]


def test_every_picture_is_shown_and_can_be_drawn():
    shown = {
        (page.parent / target).resolve()
        for page in PAGES
        for target in re.findall(r"!\[[^]]+\]\(([^)]+)\)", page.read_text(encoding="utf-8"))
    }
    assert shown == {file for file in (CHECKOUT / "docs").iterdir() if file.suffix != ".md"}
    for picture in shown:
        page = f'#image("{picture.name}")'.encode()  # Typst refuses a picture that it cannot decode
        assert typst.compile(page, root=picture.parent, format="png")


def test_the_picture_of_the_rules_has_todays_rules_and_arrows(project):
    dot = project.passes("--rulegraph", "--config", "run=[real]", "engine=local").stdout
    graph = pygraphviz.AGraph(string=dot)
    arrows = {(start.attr["label"], end.attr["label"]) for start, end in graph.edges()}
    groups = ElementTree.parse(CHECKOUT / "docs/rules.svg").findall(".//{*}g")
    drawn = {group.find("{*}title").text: group.findtext("{*}text") for group in groups}
    pairs = (title.split("->") for title in drawn if "->" in title)
    assert {(drawn[start], drawn[end]) for start, end in pairs} == arrows


def test_tables_and_jobs_are_described_as_they_are_declared():
    data, jobs = ((CHECKOUT / f"docs/{name}.md").read_text() for name in ("your-data", "jobs"))
    for table in filter(lambda table: table.kind == "rows", TABLES.values()):
        marks = ["**" if c.required else "*" if c.dispensable else "" for c in table.columns]
        columns = ", ".join(
            mark + name + mark for mark, name in zip(marks, table.names, strict=True)
        )
        assert f"| {table.name} | {columns} | {', '.join(table.key)}".rstrip() in data
    for job in JOBS.values():
        inputs, columns = ", ".join(job.tables), ", ".join(job.task.output.names)
        assert f"| `{job.name}` | {inputs} | {columns} |" in jobs


def test_no_rule_engine_or_validator_names_a_job():
    package = CHECKOUT / "scripts/snakedoop"
    code = [f for f in package.rglob("*.py") if f.relative_to(package).parts[0] != "examples"]
    files = [CHECKOUT / "Snakefile", *(CHECKOUT / "rules").iterdir(), *code]
    assert {"spark", "trials", "proof"} <= {file.parent.name for file in files}
    named = [(job, file.name) for job in JOBS for file in files if job in file.read_text()]
    assert named == []
