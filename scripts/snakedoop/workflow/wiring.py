"""What the classes that give rules their inputs and params have in common.

A param that is JSON comes from a function, since Snakemake reads braces in plain text as wildcards.
"""

import re
from collections.abc import Iterable
from typing import Any, TypeAlias

import msgspec

from snakedoop.layout import MASTER, STEP_LOGS, WORKFLOW

Wildcards: TypeAlias = Any
CONDA_ENVIRONMENT = re.sub("([{}])", r"\1\1", str(WORKFLOW / "envs/environment.yaml"))


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def one_of(names: Iterable[str]) -> str:
    """A wildcard's constraint. With no names it matches nothing."""
    return "|".join(map(re.escape, names)) or "(?!)"


def step_log(name: str) -> str:
    return f"{STEP_LOGS}/{name}.log"


def of_master(pattern: str) -> str:
    return pattern.replace("{dataset}", MASTER)
