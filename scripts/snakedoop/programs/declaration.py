"""Shared code for reading a program's section of job.yaml."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from snakedoop.errors import UserError, suggestion
from snakedoop.model.jar import JarCall, fill_placeholders
from snakedoop.model.program import Program
from snakedoop.model.settings import Properties
from snakedoop.model.task import Task
from snakedoop.programs.named_files import named_files, scripts_among

NAME = r"[A-Za-z][A-Za-z0-9_-]{0,63}"
Setting = str | int | float | bool


class ProgramSection(Struct, forbid_unknown_fields=True):
    def program(self, name: str, folder: Path, task: Task) -> Program:
        """Return the program that this section declares, in the job folder `folder`."""
        raise NotImplementedError


def checked_arguments(given: list[str | int], paths: list[str], task: Task) -> list[str]:
    """Refuse a {placeholder} that is neither one of the paths nor a setting of the job."""
    arguments, valid = [*map(str, given)], [*(path.strip("{}") for path in paths), *task.settings]
    for argument in arguments:
        for placeholder in re.findall(rf"(?<!\$)\{{({NAME})\}}", argument):
            if placeholder not in valid:
                raise UserError(f"`args` has {{{placeholder}}}. {suggestion(placeholder, valid)}")
    return arguments


def hadoop_properties(own: Mapping[str, Setting], task: Task) -> Properties:
    """Return the section's properties, and each of the job's settings as `snakedoop.NAME`."""
    properties = {
        n: fill_placeholders(v, task.settings) if isinstance(v, str) else v for n, v in own.items()
    }
    return properties | {f"snakedoop.{name}": value for name, value in task.settings.items()}


def with_named_files(call: JarCall, argv: Sequence[str], task: Task) -> JarCall:
    """Add to the call the local files that the arguments or the call's properties name."""
    texts = [
        *(fill_placeholders(arg, task.settings) for arg in argv),
        *map(str, call.properties.values()),
    ]
    paths = named_files(texts)
    return replace(call, outside_scripts=scripts_among(paths), outside_paths=paths)
