"""One step: the files that it reads and writes, and the work between them."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from snakedoop.errors import UserError
from snakedoop.layout import STEP_LOGS, STEPS
from snakedoop.model.budget import Budget
from snakedoop.model.listing import Listing
from snakedoop.model.step_graph import StepGraph


class Context(NamedTuple):
    """What the work is told when it starts. None of it may decide what is right."""

    budget: Budget
    graph: Callable[[], StepGraph]


class DiscoveredDependencies(NamedTuple):
    """Files that the work turned out to depend on."""

    imported: Iterable[Path] = ()  # they were there before it began
    fetched: Iterable[Path] = ()
    named: Iterable[Path] = ()  # a program may have read them; those that it wrote do not count


class Step(Struct, frozen=True):
    # The work gets its arguments and a Context, and never the plan. So the arguments, which are
    # sealed, hold every setting that it can depend on.
    work: partial[DiscoveredDependencies] | partial[None]
    outputs: Sequence[str]
    inputs: Sequence[str] = ()  # files and folders that other steps make
    sources: Sequence[Path] = ()  # files that no step makes
    remote: Listing | None = None  # and those at a URI
    # What it left at a URI when it was last done, and how that is listed now.
    left_elsewhere: tuple[Listing, Listing] | None = None
    optional_outputs: Sequence[str] = ()  # outputs that it may or may not have
    claims_pass: bool = False  # its outputs claim a pass, so all before it has to hold
    # Called when the work has failed, to find out more. It is not sealed, as no pass rests on it.
    explain: Callable[[UserError, Context], None] | None = None
    # Where the arguments come from. These only put a change into words.
    settings: Sequence[tuple[str, ...]] = ()  # keys of the configuration
    declared_in: Sequence[Path] = ()


def keys(*dotted: str) -> list[tuple[str, ...]]:
    return [tuple(key.split(".")) for key in dotted]


def state_folder(name: str) -> Path:
    """A step's name is its kind and then its subject, such as `check/march/delays`."""
    return STEPS / name


def trigger_file(name: str) -> Path:
    return state_folder(name) / "trigger"


def log_file(name: str) -> Path:
    return STEP_LOGS / f"{name}.log"


def cause_file(name: str) -> Path:
    return STEP_LOGS / f"{name}.cause.txt"


def label(name: str) -> str:
    return name.replace("/", " ", 1)
