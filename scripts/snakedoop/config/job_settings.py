"""The configuration's `jobs` section, in which each job declares its own settings."""

import runpy
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from snakedoop.config.documents import checked
from snakedoop.errors import UserError, suggestion
from snakedoop.model.task import Values


def settings_model(file: Path) -> Any:
    """Load the file's `Settings` class, a msgspec Struct with a `values` method."""
    try:
        model = runpy.run_path(str(file), run_name=_key_of(file))["Settings"]
        model.values  # noqa: B018
    except Exception as error:
        raise UserError(
            f"{file} must define a class `Settings` with a method `values`: {error!r}"
        ) from None
    return model


def _key_of(file: Path) -> str:
    """Return the file's key under `jobs`: its folder's name. Jobs can share a settings file."""
    return file.parent.resolve().name


def _type_of(default: object) -> Any:
    if isinstance(default, list):
        return list[_type_of(default[0]) if default else str]  # type: ignore[misc]
    return type(default)


class JobSettings:
    def __init__(self, section: dict[str, Any]) -> None:
        self._section = section
        self._keys: set[str] = set()

    def read(self, file: Path) -> tuple[str, Values]:
        key = _key_of(file)
        self._keys.add(key)
        given = self._section.get(key, {})
        return key, checked(given, settings_model(file), "Configuration", ["jobs", key]).values()

    def with_defaults(self, job: str, defaults: Values) -> Values:
        """Return the job's settings over their defaults. Each must have its default's type."""
        self._keys.add(job)
        fields = [
            (name, _type_of(value), msgspec.field(default_factory=partial(copy, value)))
            for name, value in defaults.items()
        ]
        model = msgspec.defstruct("Settings", fields, forbid_unknown_fields=True)
        given = checked(self._section.get(job, {}), model, "Configuration", ["jobs", job])
        return msgspec.structs.asdict(given)

    def refuse_unread(self) -> None:
        for key in self._section:
            if key not in self._keys:
                advice = suggestion(key, sorted(self._keys))
                raise UserError(f"Configuration: `jobs.{key}` is not a setting. {advice}")
