"""Reading the lists of imported modules that a program's Python tasks leave behind."""

import json
from pathlib import Path

from snakedoop.worker_scripts.python_task import IMPORTS_NOTE


def noted_imports(folder: Path) -> list[Path]:
    notes = (json.loads(note.read_bytes()) for note in folder.glob(f"{IMPORTS_NOTE}*"))
    return sorted({Path(file) for note in notes for file in note})
