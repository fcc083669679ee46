"""Drafting a job.yaml for an existing program, which stays where it is."""

import json
import os
from pathlib import Path

from snakedoop.errors import UserError, listed
from snakedoop.files import visible_files
from snakedoop.model.jar import JarRecipe
from snakedoop.programs.java_main import drivers_of
from snakedoop.programs.recognition import command_of, mrjob_scripts, phase_scripts, python_jobs

_BUILD_FOLDERS = r"\..*|target|build|out|bin|node_modules|venv|__pycache__|__MACOSX"


def program_lines(path: Path, folder: Path) -> list[str]:
    """Return the lines of `folder`'s job.yaml that declare the program at `path`."""
    if not path.exists():
        raise UserError(f"{path} does not exist.")
    files = (
        [f for f in visible_files(path, _BUILD_FOLDERS) if f.is_file()] if path.is_dir() else [path]
    )

    def named(file: Path) -> str:
        return json.dumps(os.path.relpath(file.resolve(), folder.resolve()), ensure_ascii=False)

    if java := [file for file in files if file.suffix == ".java"]:
        sources = path / "src" if (path / "src").is_dir() else path
        return ["java:", f"  sources: [{named(sources)}]", *_java_lines(JarRecipe(java))]
    if jar := _single([file for file in files if file.suffix == ".jar"], "JARs"):
        return ["java:", f"  jar: {named(jar)}", *_java_lines(JarRecipe(ready_jar=jar))]
    if script := _single(mrjob_scripts(files), "mrjob jobs"):
        return [f"mrjob: {named(script)}"]
    if script := _single(python_jobs(files), "Python jobs"):
        return [f"python: {named(script)}"]
    phases = {
        phase: script
        for phase, scripts in phase_scripts(files).items()
        if (script := _single(scripts, f"{phase}s"))
    }
    if "mapper" not in phases:
        raise UserError(
            f"{path} has no program that can be told by its look: Java sources, a JAR, an mrjob"
            " script, or scripts named mapper and reducer."
        )
    modules = (f for f in files if f.suffix == ".py" and f.parent == phases["mapper"].parent)
    needs = dict.fromkeys([*phases.values(), *modules])
    outside = [file for file in needs if file.resolve().parent != folder.resolve()]
    return [
        "streaming:",
        *(f"  {phase}: {json.dumps(command_of(script.name))}" for phase, script in phases.items()),
        *([f"resources: [{', '.join(map(named, outside))}]"] if outside else []),
    ]


def _single(files: list[Path], kind: str) -> Path | None:
    if len(files) > 1:
        raise UserError(f"There are several {kind}: {listed(files)}. Name one, or its folder.")
    return next(iter(files), None)


def _java_lines(recipe: JarRecipe) -> list[str]:
    first, *others = drivers_of(recipe) or ["ITS_CLASS"]
    choice = f"  # or {listed(others, 12).replace(' and ', ' or ')}" if others else ""
    return [f"  main: {first}{choice}", '  args: ["{text}", "{output}"]']
