"""Work that many steps need and that only the first of a run should do."""

import fcntl
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from snakedoop import scratch
from snakedoop.errors import MachineError, UserError


@contextmanager
def exclusive_lock(name: str) -> Iterator[None]:
    with (scratch.root() / f"{name}.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def once_per_run(name: str, work: Callable[[], None]) -> None:
    """Do the work once per run. A failure is cached too, so other steps do not retry it."""
    outcome = scratch.root() / f"{name}.outcome"  # each run starts with an empty scratch folder
    with exclusive_lock(name):
        if not outcome.exists():
            try:
                work()
            except UserError as error:
                outcome.write_text(str(error), encoding="utf-8")
            else:
                outcome.touch()
    if failure := outcome.read_text(encoding="utf-8"):
        raise MachineError(failure)


def forget(*names: str) -> None:
    for name in names:
        (scratch.root() / f"{name}.outcome").unlink(missing_ok=True)
