"""The layers of the configuration, from the workflow's own file up to the command line."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from snakedoop.config.documents import checked, read_yaml
from snakedoop.config.model import Config
from snakedoop.layout import WORKFLOW

# These name files, or choose among datasets that name files, so they belong to one directory.
_OF_ONE_DIRECTORY = ("datasets", "run", "job_folders")
# `datasets:` with every line below it commented out loads as null.
_MAY_BE_LEFT_EMPTY = ("datasets", "job_folders", "jobs")


def _merged(lower: Mapping[str, Any], upper: Mapping[str, Any]) -> dict[str, Any]:
    result = dict(lower)
    for key, value in upper.items():
        both_mappings = isinstance(value, dict) and isinstance(result.get(key), dict)
        result[key] = _merged(result[key], value) if both_mappings else value
    return result


def load(config_files: Iterable[Path], command_line: Mapping[str, Any]) -> Config:
    own = read_yaml(WORKFLOW / "config.yaml")
    settings = {key: value for key, value in own.items() if key not in _OF_ONE_DIRECTORY}
    local = [path for path in [Path("config.yaml")] if path.exists()]
    for layer in (*map(read_yaml, [*local, *config_files]), command_line):
        settings = _merged(settings, layer)
    for key in _MAY_BE_LEFT_EMPTY:
        if settings.get(key, ...) is None:
            del settings[key]
    return checked(settings, Config, "Configuration")
