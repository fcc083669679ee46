"""Loading and checking job folders, the built-in ones and the user's alike."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from snakedoop.config.documents import checked, read_yaml
from snakedoop.config.job_settings import JobSettings
from snakedoop.config.job_tables import check_name
from snakedoop.config.job_tasks import declared_task, oracle_in
from snakedoop.config.job_yaml import Declaration
from snakedoop.config.sources import matches
from snakedoop.errors import UserError
from snakedoop.inputs.builtin import TABLES
from snakedoop.job_files import job_file
from snakedoop.layout import EXAMPLES
from snakedoop.model.inputs import InputTable
from snakedoop.model.job import Job
from snakedoop.model.program import Program
from snakedoop.model.task import Task, Values
from snakedoop.oracles.reference import ReferenceOracle
from snakedoop.programs.java import NoSourcesError

# A table of the final database, a JAR, and a placeholder of `java.args`.
RESERVED_NAMES = ("checks", "snakedoop-launcher", "output")


def example_folders() -> list[Path]:
    return [file.parent for file in sorted(EXAMPLES.glob("*/job.yaml"))]


def listed_folders(entries: Iterable[str]) -> list[Path]:
    """Expand `job_folders`. A glob matches only folders that have a job.yaml."""
    folders = []
    for entry in entries:
        literal = Path(entry).expanduser()
        if literal.exists() or not re.search(r"[*?[]", entry):
            folders.append(literal)
        elif found := [match for match in matches(entry) if _is_job_folder(match)]:
            folders += found
        else:
            raise UserError(f"`job_folders` lists {entry}, which finds no folder with a job.yaml.")
    return list(dict.fromkeys(folders))


def _is_job_folder(folder: Path) -> bool:
    """Check for a job.yaml. Reject a near miss, such as job.yml, rather than skip the job."""
    if (folder / "job.yaml").is_file():
        return True
    for file in sorted(folder.glob("*")):
        if re.fullmatch(r"jobs?\.ya?ml(\.txt|\.ya?ml)?", file.name.strip(), re.IGNORECASE):
            raise UserError(
                f"{file} is not read. A job's file has to be named job.yaml: rename it."
            )
    return False


def load_jobs(
    folders: Iterable[Path], settings: dict[str, Any] | None = None, graded: str | None = None
) -> tuple[dict[str, Job], dict[str, InputTable]]:
    """Return the jobs and all tables that a dataset may supply. `settings` is section `jobs`."""
    found = _declarations(folders)
    declared = {name: declaration for name, (_, declaration) in found.items()}
    _refuse_cycles(declared)
    jobs: dict[str, Job] = {}
    tables, job_settings = dict(TABLES), JobSettings(settings or {})
    for name, (folder, declaration) in found.items():
        job = jobs[name] = _load_job(
            name, folder, declaration, job_settings, declared, name == graded
        )
        for table in job.task.inputs:
            if tables.setdefault(table.name, table) != table:
                raise UserError(
                    f"{folder / 'job.yaml'}: the table {table.name} is declared in two ways."
                    " Give it the same columns and types everywhere, or another name."
                )
    job_settings.refuse_unread()
    supplied = [name for name, table in tables.items() if not table.is_result]
    taken = [name.lower() for name in (*RESERVED_NAMES, *jobs, *supplied)]
    for name in taken:
        if taken.count(name) > 1:
            raise UserError(f"The name {name} is taken by a job or table already: rename yours.")
    return jobs, tables


def load_job(folder: Path, settings: dict[str, Any] | None = None) -> Job:
    (job,) = load_jobs([folder], settings)[0].values()
    return job


def _declarations(folders: Iterable[Path]) -> dict[str, tuple[Path, Declaration]]:
    found: dict[str, tuple[Path, Declaration]] = {}
    for folder in folders:
        name, file = folder.resolve().name, folder / "job.yaml"
        if not _is_job_folder(folder):
            raise UserError(f"`job_folders` lists {folder}, but there is no {file}.")
        for other, (place, _) in found.items():
            if other.lower() == name.lower():
                where = "a built-in job" if place.parent == EXAMPLES else place
                raise UserError(f"Two jobs are named {name}: {where} and {folder}. Rename one.")
        found[name] = folder, declaration_in(folder)
    return found


def declaration_in(folder: Path) -> Declaration:
    file = folder / "job.yaml"
    return checked(read_yaml(file), Declaration, str(file))


def _refuse_cycles(jobs: dict[str, Declaration]) -> None:
    reads = {
        name: [t for t in job.inputs if job.inputs[t] == "result"] for name, job in jobs.items()
    }
    try:
        TopologicalSorter(reads).prepare()
    except CycleError as cycle:
        chain = ", which reads that of ".join(reversed(cycle.args[1][:-1]))
        raise UserError(
            f"A cycle of jobs: {cycle.args[1][-1]} reads the result of {chain}."
        ) from None


def _load_job(
    name: str,
    folder: Path,
    declared: Declaration,
    job_settings: JobSettings,
    others: dict[str, Declaration],
    graded: bool,
) -> Job:
    file = folder / "job.yaml"
    with _errors_in(file):
        check_name(name)
    key, values = _settings(folder, declared, job_settings)
    with _errors_in(file):
        task = declared_task(name, folder, declared, values, others)
        oracle = oracle_in(folder, declared, task)
        program = _program(name, folder, declared, task, graded)
        answers = job_file(folder, declared.answers) if declared.answers else None
        other = job_file(folder, declared.reference or ".")
    task = replace(task, oracle=oracle or _reference(name, task, other, job_settings, others))
    shown = declared.description, declared.summary, declared.chart
    return Job(name, folder, task, program, *shown, key, answers, declared.reducers)


def _program(
    name: str, folder: Path, declared: Declaration, task: Task, graded: bool = False
) -> Program | None:
    section = declared.program_section
    try:
        return section.program(name, folder, task) if section else None
    except NoSourcesError:
        if graded:
            return None
        raise


def _settings(folder: Path, declared: Declaration, given: JobSettings) -> tuple[str | None, Values]:
    if isinstance(declared.settings, dict):
        return folder.resolve().name, given.with_defaults(folder.resolve().name, declared.settings)
    with _errors_in(folder / "job.yaml"):
        model = job_file(folder, declared.settings) if declared.settings else None
    return given.read(model) if model else (None, {})


def _reference(
    job: str, task: Task, folder: Path, job_settings: JobSettings, others: dict[str, Declaration]
) -> ReferenceOracle:
    """Load a job's reference. A setting that both declare takes the job's value."""
    file = folder / "job.yaml"
    if not file.is_file():
        raise UserError(f"The `reference` of {job} has to be a job's folder, with a {file}.")
    declared = declaration_in(folder)
    own = _settings(folder, declared, job_settings)[1]
    values = {setting: task.settings.get(setting, value) for setting, value in own.items()}
    with _errors_in(file):
        its_task = declared_task(job, folder, declared, values, others)
        program = _program(f"{job}+reference", folder, declared, its_task)
        if not program:
            raise UserError(f"as the reference of {job}, it needs a program.")
        if odd := [table.name for table in its_task.inputs if table not in task.inputs]:
            raise UserError(f"it is the reference of {job}, which has to declare {odd[0]} alike.")
        if len(its_task.output.columns) != len(task.output.columns):
            raise UserError(f"it is the reference of {job}, so its `output` needs as many columns.")
    return ReferenceOracle(
        folder, program, list(declared.inputs), its_task.output, declared.reducers
    )


@contextmanager
def _errors_in(file: Path) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"{file}: {error}") from None
