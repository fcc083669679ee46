"""The step that writes a job's answers on `exact`, from how that dataset is constructed."""

import importlib
from pathlib import Path

from snakedoop.files import write_rows
from snakedoop.jobs.declaration import Values


def run(job: str, header: list[str], settings: Values, target: Path) -> None:
    write_rows(
        target, header, importlib.import_module(f"snakedoop.jobs.{job}.answers").rows(settings)
    )
