"""Hard links that restore a step's outputs, which Snakemake deletes before it starts the step.

So a step whose inputs came out with the same bytes has nothing to do. The links last for one run.
"""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from snakedoop.files import remove, replacing
from snakedoop.layout import SCRATCH


def hold(name: str, outputs: Sequence[str]) -> None:
    """Hard-link the outputs. If the file system cannot, hold nothing, so that the step runs."""
    folder = _folder(name)
    try:
        folder.mkdir(parents=True)
        for number, output in enumerate(_outermost(outputs)):
            if output.is_dir() and not output.is_symlink():
                shutil.copytree(output, folder / str(number), copy_function=os.link)
            elif output.is_symlink():
                (folder / str(number)).symlink_to(output.readlink())
            else:
                os.link(output, folder / str(number))
    except OSError:
        remove(folder)


def is_held(name: str) -> bool:
    return _folder(name).exists()


def restore(name: str, outputs: Sequence[str]) -> None:
    for number, output in enumerate(_outermost(outputs)):
        with replacing(output) as draft:
            (_folder(name) / str(number)).rename(draft)


def discard(name: str) -> None:
    remove(_folder(name))


def _folder(name: str) -> Path:
    return SCRATCH / "held" / name


def _outermost(outputs: Sequence[str]) -> list[Path]:
    paths = dict.fromkeys(map(Path, outputs))
    return [path for path in paths if path.parent not in paths]
