"""The layers of the configuration, from the workflow's own file up to the command line."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from snakedoop.config.documents import checked, read_yaml
from snakedoop.errors import UserError
from snakedoop.layout import WORKFLOW
from snakedoop.model.config import GIVEN_KEY, SETTING_NAMES, Config

Settings = Mapping[str, Any]

SECTION = "snakedoop"  # holds our settings in a file that another workflow reads too
# These keys refer to files of one directory, so the default config.yaml does not supply them.
_PER_DIRECTORY_KEYS = ("datasets", "run", "job_folders", "grade")
# `datasets:` with every line below it commented out loads as null.
_MAY_BE_LEFT_EMPTY = ("datasets", "job_folders", "jobs")


def merge(layers: Iterable[Settings], shared: bool = False) -> dict[str, Any]:
    """Merge the layers over the default and local config.yaml. If `shared`, skip foreign keys."""
    own = read_yaml(WORKFLOW / "config.yaml")
    settings = {key: value for key, value in own.items() if key not in _PER_DIRECTORY_KEYS}
    local = [read_yaml(path) for path in [Path("config.yaml")] if path.exists()]
    for layer in (*local, *layers):
        settings = _merged(settings, _own_settings(layer, shared))
    for key in _MAY_BE_LEFT_EMPTY:
        if settings.get(key, ...) is None:
            del settings[key]
    return settings


def as_config(settings: Settings) -> Config:
    datasets, given = settings.get("datasets"), {}
    if isinstance(datasets, dict):
        settings = {**settings, "datasets": dict(datasets)}
        for name, tables in datasets.items():
            if outputs := outputs_in(tables):
                at = ["datasets", name, "outputs"]
                given[name] = checked(outputs, dict[str, str], "Configuration", at)
                settings["datasets"][name] = {t: tables[t] for t in tables if t != "outputs"}
    return checked({**settings, GIVEN_KEY: given}, Config, "Configuration")


def outputs_in(dataset: object) -> dict[str, object]:
    """Return a dataset's `outputs` section. One with a `path` is a table named "outputs"."""
    outputs = dataset.get("outputs") if isinstance(dataset, dict) else None
    return outputs if isinstance(outputs, dict) and "path" not in outputs else {}


def _own_settings(layer: Settings, shared: bool) -> Settings:
    if SECTION in layer:
        section = layer[SECTION] or {}
        if not isinstance(section, dict):
            raise UserError(f"Configuration: `{SECTION}` must hold settings, each as `key: value`.")
        return section
    return {k: v for k, v in layer.items() if not shared or k in SETTING_NAMES}


def _merged(lower: Settings, upper: Settings) -> dict[str, Any]:
    result = dict(lower)
    for key, value in upper.items():
        both_mappings = isinstance(value, dict) and isinstance(result.get(key), dict)
        result[key] = _merged(result[key], value) if both_mappings else value
    return result
