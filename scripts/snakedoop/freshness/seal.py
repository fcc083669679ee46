"""A seal: the digests of a step's arguments, of the files that it read, and of its outputs."""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from snakedoop.files import visible_files, write_text
from snakedoop.freshness import digests
from snakedoop.freshness.step import Digests, Step, state_folder


@dataclass(frozen=True)
class Seal:
    arguments: str
    origins: Digests  # of the settings and declarations that the arguments came from
    sources: Digests
    found: Digests
    code: Digests  # by path within the package, to compare with the copy that is in use
    inputs: Digests
    outputs: Digests
    seconds: float
    peak_mb: int


def seal_file(name: str) -> Path:
    return state_folder(name) / "seal.json"


def read_seal(name: str) -> Seal | None:
    try:
        return Seal(**json.loads(seal_file(name).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def write_seal(name: str, seal: Seal) -> None:
    write_text(seal_file(name), json.dumps(vars(seal), indent=1))


def arguments_digest(step: Step) -> str:
    return digests.of_text(repr((step.work.func.__name__, step.work.args, step.work.keywords)))


def digest_of(path: str | Path) -> str | None:
    try:
        return digests.sha256(path)
    except OSError:
        return None


def source_digests(files: Iterable[str | Path]) -> Digests:
    return {str(file): digest_of(file) for file in files}


def sources_of(step: Step) -> Digests:
    return source_digests(step.sources) | step.remote_sources


def expand_folders(paths: Iterable[str]) -> Iterator[str]:
    """Yield the paths, replacing each folder with the files in it."""
    for path in paths:
        if os.path.isdir(path) and not os.path.islink(path):
            yield from map(str, visible_files(Path(path)))
        else:
            yield path


def file_digests(paths: Iterable[str]) -> Digests:
    return {
        file: f"a link to {os.readlink(file)}" if os.path.islink(file) else digest_of(file)
        for file in expand_folders(paths)
    }
