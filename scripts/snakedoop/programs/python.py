"""A Python file with `mapper` and `reducer`. On Hadoop it runs through Streaming."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from snakedoop.files import visible_files
from snakedoop.layout import WORKER_SCRIPTS
from snakedoop.model.inputs import InputTable
from snakedoop.model.program import PORTABLE_RELEASE, JarCall, JarRecipe, Script, path_arguments
from snakedoop.model.task import Values
from snakedoop.programs.streaming import DRIVERS


class PythonProgram(Struct, frozen=True):
    name: str
    inputs: Sequence[InputTable]
    code: Script

    def recipe(self) -> JarRecipe:
        """The user's files, with the script that calls them and the driver that submits it."""
        inputs = {table.name: table.cell_types for table in self.inputs}
        description = {"main": self.code.main, "inputs": inputs, "settings": self.code.settings}
        return JarRecipe(
            visible_files(DRIVERS),
            {f"python/job/{name}": file for name, file in self.code.files.items()}
            | {"python/_snakedoop_task.py": WORKER_SCRIPTS / "python_task.py"},
            {"python/job.json": json.dumps(description)},
            release=PORTABLE_RELEASE,
        )

    def call(self) -> JarCall:
        return JarCall(
            self.name,
            "snakedoop.streaming.PythonDriver",
            [self.name, *path_arguments(self.inputs)],
            side_files=self.code.side_files,
        )

    def script(self) -> Script:
        return self.code

    def python(self) -> Script:
        return self.code


def bundled(
    defines: Literal["mapper and reducer", "rounds"],
    main: Path,
    folder: Path,
    resources: Sequence[Path],
    settings: Values,
    cached: Sequence[str] = (),
) -> Script:
    """`main` with the folder's modules and the resources, which keep their places to each other."""
    modules = (file for file in visible_files(folder) if file.suffix == ".py" and file.is_file())
    files = [main, *modules, *resources]
    top = os.path.commonpath([os.path.abspath(file.parent) for file in files])
    named = {os.path.relpath(file, top): file for file in files}
    data = [file for file in resources if file.suffix != ".py"]
    return Script(defines, os.path.relpath(main, top), named, settings, cached, data)
