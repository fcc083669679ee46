"""Room for files that are needed only while the work lasts."""

import atexit
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from snakedoop.temporary import private_folder

_root: Path | None = None


def use(shared: Path) -> None:
    """For processes that work together. Whoever starts them empties the folder afterwards."""
    global _root
    _root = shared


def root() -> Path:
    """Unless another is in use, a temporary folder that goes when this process ends."""
    global _root
    if _root is None:
        lifetime = ExitStack()
        _root = lifetime.enter_context(private_folder())
        atexit.register(lifetime.close)
    _root.mkdir(parents=True, exist_ok=True)
    return _root


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A private folder. Below a relative root, no character of the user's is in its path."""
    with tempfile.TemporaryDirectory(dir=root(), ignore_cleanup_errors=True) as folder:
        yield root() / Path(folder).name
