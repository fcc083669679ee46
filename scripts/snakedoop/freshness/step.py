"""One step: the files that it reads and writes, and the work between them."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from msgspec import Struct

from snakedoop.errors import UserError
from snakedoop.layout import STEPS

Digests = dict[str, str | None]  # by path, with None for a file that is not there


class DiscoveredDependencies(NamedTuple):
    """The files that a step turned out to depend on while it worked."""

    imported: Iterable[Path] = ()  # modules that were there before it began
    fetched: Iterable[Path] = ()  # libraries that it downloaded
    named: Iterable[Path] = ()  # a program may have read these; those that it wrote do not count


class Step(Struct, frozen=True):
    # The work never sees the plan. So its arguments, which are sealed, hold every setting that it
    # can depend on.
    work: partial[DiscoveredDependencies] | partial[None]
    inputs: Sequence[str] = ()  # files and folders that other steps make
    sources: Sequence[Path] = ()  # files that no step makes
    outputs: Sequence[str] = ()
    optional_outputs: Sequence[str] = ()
    remote_sources: Digests = {}  # the size and date of each source at a URI
    # The same for its outputs at a URI: as the step wrote them, and as they are now.
    remote_outputs: tuple[Digests, Digests] | None = None
    claims_pass: bool = False  # so it may run only if every step before it is fresh
    # Called with the error when the work has failed. It is not sealed, as no pass rests on it.
    explain: Callable[[UserError, Any], None] | None = None
    # Where the arguments come from. These are used only to say what has changed.
    settings: Sequence[tuple[str, ...]] = ()  # keys of the configuration
    declared_in: Sequence[Path] = ()


class StepSource(Protocol):
    """A graph of steps, each with a name such as `check/march/delays`."""

    def step(self, name: str) -> Step:
        """Return the step, or raise a UserError that says why it cannot be done."""

    def before(self, name: str) -> list[str]:
        """Return the names of the steps that make its inputs."""

    def origins(self, step: Step) -> Digests:
        """Return the digests of the settings and files that its arguments came from."""


def state_folder(name: str) -> Path:
    return STEPS / name


def trigger_file(name: str) -> Path:
    return state_folder(name) / "trigger"


def label(name: str) -> str:
    return name.replace("/", " ", 1)
