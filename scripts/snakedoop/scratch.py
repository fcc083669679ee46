"""Scratch space for temporary files.

The processes of one workflow run share a root folder. Outside the workflow, each call of the
library opens a `session` with a root of its own, so nothing is left over for the next call.
"""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from pathlib import Path

from snakedoop.temporary import private_folder

_run_root: Path | None = None
_session: ContextVar[tuple[Path, ExitStack] | None] = ContextVar("session", default=None)


def use(run_root: Path) -> None:
    """Join a workflow run. The process that started the run empties the folder afterwards."""
    global _run_root
    _run_root = run_root


@contextmanager
def session() -> Iterator[None]:
    """Provide a scratch root for the duration of the block, unless there is one already."""
    with ExitStack() as cleanup:
        if not _run_root and not _session.get():
            token = _session.set((cleanup.enter_context(private_folder()), cleanup))
            cleanup.callback(_session.reset, token)
        yield


def session_name() -> str | None:
    return (current := _session.get()) and current[0].name


def at_session_end(callback: Callable[[], None]) -> None:
    """Register a cleanup. Do nothing in a workflow run, which cleans up after all its steps."""
    if current := _session.get():
        current[1].callback(callback)


def root() -> Path:
    if current := _session.get():
        return current[0]
    assert _run_root, "this needs scratch.session()"
    _run_root.mkdir(parents=True, exist_ok=True)
    return _run_root


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Yield an empty folder whose path has none of the special characters of the user's paths."""
    if not _run_root:
        with private_folder() as private:
            yield private
        return
    with tempfile.TemporaryDirectory(dir=root(), ignore_cleanup_errors=True) as folder:
        yield root() / Path(folder).name
