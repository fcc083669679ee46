"""The input functions, params and wildcard constraints that the rules share."""

import re
import shlex
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from snakedoop.model.plan import Plan
from snakedoop.workflow.session import Session
from snakedoop.workflow.step_server import PYTHON

Wildcards: TypeAlias = Any
# Snakemake leaves a param out of its own comparisons if its function takes `input`. The seals
# compare them, and Snakemake would import pandas on every run to do it again.
Param: TypeAlias = Callable[[Wildcards, Any], object]

_STEP_COMMAND = f"exec {shlex.join(PYTHON)} -m snakedoop.steps"


def step_command(wildcards: Wildcards, input: Any) -> str:
    return _STEP_COMMAND


def one_of(names: Iterable[str]) -> str:
    """Return a wildcard constraint that matches these names, or nothing if there are none."""
    return f"(?:{'|'.join(map(re.escape, names)) or '(?!)'})"


def tables_of_kind(plan: Plan, *kinds: str) -> str:
    return one_of(name for name, table in plan.tables.items() if table.kind in kinds)


class RuleParts:
    """Factories for inputs and params. A step is a pattern of wildcards, as in `check/{check}`."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def trigger(self, step: str) -> Callable[[Wildcards], str]:
        """Return an input that is newer than the step's outputs whenever the step is stale."""
        return lambda wildcards: self._session.trigger(step.format(**wildcards))

    def read_by(self, step: str, start: str) -> Callable[[Wildcards], list[str]]:
        """Return an input function for the step's planned inputs that begin with `start`."""

        def files(wildcards: Wildcards) -> list[str]:
            inputs = self._session.step(step.format(**wildcards)).inputs
            return [path for path in inputs if path.startswith(start)]

        return files

    def refusal(self, cause: str) -> Callable[[Wildcards], str]:
        """Return an input function that raises, to say why the rule's file cannot be made."""
        return lambda wildcards: self._session.refuse_target(cause.format(**wildcards))

    def settings_of(self, step: str) -> Param:
        """Show the settings that the step is sealed with, in Snakemake's logs and report."""

        def values(wildcards: Wildcards, input: Any) -> str:
            keys = self._session.step(step.format(**wildcards)).settings
            setting = self._session.plan.config.setting
            return ", ".join(f"{'.'.join(key)}={setting(*key)}" for key in dict.fromkeys(keys))

        return values

    def constant(self, text: str) -> Param:
        return lambda wildcards, input: text
