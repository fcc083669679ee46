"""The step that joins the merged tables' lists of conflicts into one."""

import shutil
from pathlib import Path

from snakedoop.files import replacing


def run(lists: list[Path], target: Path) -> None:
    with replacing(target) as draft, draft.open("wb") as joined:
        for number, path in enumerate(lists):
            with path.open("rb") as rows:
                if number:
                    rows.readline()
                shutil.copyfileobj(rows, joined)
