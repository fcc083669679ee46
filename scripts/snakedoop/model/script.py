"""Python code that runs in a folder of its own, with only the files that it is given."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from snakedoop.files import visible_files
from snakedoop.model.task import Values


class Script(Struct, frozen=True):
    main: str  # one of the files
    files: dict[str, Path]  # by their path in that folder
    settings: Values = {}
    defines: Literal["mapper and reducer", "rounds"] = "mapper and reducer"
    cached: Sequence[str] = ()  # inputs that are passed to `rounds` instead of the mapper
    side_files: Sequence[Path] = ()  # put in the working directory

    @classmethod
    def of(cls, main: Path, folder: Path, resources: Sequence[Path], settings: Values) -> "Script":
        """Bundle `main` with the folder's modules and the resources, keeping relative paths."""
        modules = (f for f in visible_files(folder) if f.suffix == ".py" and f.is_file())
        files = [main, *modules, *resources]
        top = os.path.commonpath([os.path.abspath(file.parent) for file in files])
        named = {os.path.relpath(file, top): file for file in files}
        data = [file for file in resources if file.suffix != ".py"]
        return cls(os.path.relpath(main, top), named, settings, side_files=data)
