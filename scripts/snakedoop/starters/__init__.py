"""Files for a user to start from: a configuration, and a job that passes as it is."""

import os
import re
import shlex
import shutil
from pathlib import Path

from snakedoop.config.job_folders import RESERVED_NAMES, example_folders, load_jobs
from snakedoop.errors import UserError
from snakedoop.layout import COMMAND, WORKFLOW
from snakedoop.programs.declaration import NAME
from snakedoop.starters.from_program import program_lines

_TEMPLATES = Path(__file__).parent


def write_config(directory: Path) -> str:
    config, schema = directory / "config.yaml", directory / "config.schema.json"
    if os.path.lexists(config):
        raise UserError(f"{config} exists already, and is left as it is.")
    directory.mkdir(parents=True, exist_ok=True)
    message = f"Wrote {config}. Name your files under `datasets` there, then run snakedoop."
    shutil.copyfile(WORKFLOW / config.name, config)
    if os.path.lexists(schema):
        return f"{message}\n{schema} exists already, and is left as it is."
    shutil.copyfile(WORKFLOW / schema.name, schema)
    return message


def _check_name(name: str) -> None:
    jobs, tables = load_jobs(example_folders())
    if not re.fullmatch(NAME, name):
        raise UserError("A job's name is a letter, and then letters, digits, `_` or `-`.")
    if name.lower() in (*jobs, *tables, *RESERVED_NAMES):
        raise UserError(f"{name} is the name of a built-in job or table. Choose another.")


def write_job_for(directory: Path, name: str, program: Path) -> str:
    """Write a job.yaml for an existing program. The job's folder may exist already."""
    _check_name(name)
    folder = directory / name
    lines = "\n".join(program_lines(program, folder))
    if os.path.lexists(folder / "job.yaml"):
        raise UserError(f"{folder / 'job.yaml'} exists already, and is left as it is.")
    folder.mkdir(parents=True, exist_ok=True)
    has_oracle = any(map(os.path.lexists, (folder / "expected.sql", folder / "expected.py")))
    for file in ("job.yaml", *([] if has_oracle else ["expected.sql"])):
        text = (_TEMPLATES / f"existing/{file}.template").read_text(encoding="utf-8")
        (folder / file).write_text(text.replace("@PROGRAM@", lines), encoding="utf-8")
    return (
        f"Wrote {folder / 'job.yaml'}. It takes the program for a word count: correct its `output`,"
        " and expected.sql.\nThen put this into config.yaml, and run it:"
        f"\n  job_folders: [{name}]\n  datasets: {{mine: {{text: YOUR_FILES}}}}"
    )


def write_job(directory: Path, name: str, python: bool) -> str:
    _check_name(name)
    folder = directory / name
    if os.path.lexists(folder):
        raise UserError(f"{folder} exists already, and is left as it is.")
    table = "journeys" if name.lower() == "trips" else "trips"
    for kind in ("common", "python" if python else "java"):
        for template in (_TEMPLATES / kind).rglob("*.template"):
            relative = str(template.relative_to(_TEMPLATES / kind).with_suffix(""))
            target = folder / relative.replace("TABLE", table)
            target.parent.mkdir(parents=True, exist_ok=True)
            text = template.read_text(encoding="utf-8")
            target.write_text(text.replace("TABLE", table).replace("@JOB@", name), encoding="utf-8")
    elsewhere = "" if directory == Path() else f" --directory {shlex.quote(str(directory))}"
    sample = shlex.quote(str(folder / "sample.yaml"))
    return (
        f"Wrote {folder}/. Prove it on its sample data with:"
        f"\n  {COMMAND} --configfile {sample}{elsewhere}"
    )
