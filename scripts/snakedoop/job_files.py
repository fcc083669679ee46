"""The files that a job.yaml names."""

from collections.abc import Iterable
from pathlib import Path

from snakedoop.errors import UserError
from snakedoop.layout import EXAMPLES, JAVA_SOURCES

# A path in a job.yaml may start with one of these, wherever snakedoop is installed.
_PATH_PREFIXES = {"{examples}": EXAMPLES, "{java}": JAVA_SOURCES}


def job_file(folder: Path, given: str) -> Path:
    start, _, rest = given.partition("/")
    path = _PATH_PREFIXES[start] / rest if start in _PATH_PREFIXES else folder / given
    if not path.exists():
        raise UserError(f"the job needs {path}, which does not exist.")
    return path


def job_files(folder: Path, given: Iterable[str]) -> list[Path]:
    return [job_file(folder, path) for path in given]
