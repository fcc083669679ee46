"""The program that a job.yaml declares."""

import re
import shlex
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from snakedoop.config.job_tables import NAME
from snakedoop.config.job_yaml import Declaration, Java, Mrjob, Setting, Streaming
from snakedoop.errors import UserError, suggestion
from snakedoop.files import visible_files
from snakedoop.job_files import job_file, job_files
from snakedoop.model.program import JarCall, JarRecipe, Program, filled, path_arguments
from snakedoop.model.schedule import Properties
from snakedoop.model.task import Task
from snakedoop.programs.java import JavaProgram, from_folders
from snakedoop.programs.java_main import main_class
from snakedoop.programs.mrjob import MrjobSteps
from snakedoop.programs.named_files import named_files, scripts_among
from snakedoop.programs.python import PythonProgram, bundled
from snakedoop.programs.streaming import (
    AGGREGATE,
    DRIVER,
    PHASES,
    PipedStep,
    Steps,
    StreamingProgram,
    files_of,
    shell_command,
)


def declared_program(
    name: str, folder: Path, declared: Declaration, task: Task, graded: bool = False
) -> Program | None:
    """The `java` of a job that is graded may say only how submissions are called."""
    kinds = [kind for kind in ("java", "python", "streaming", "mrjob") if getattr(declared, kind)]
    if len(kinds) > 1:
        raise UserError(f"give one program, not both `{kinds[0]}` and `{kinds[1]}`.")
    if declared.java:
        return _java_program(name, folder, declared.java, task, graded)
    if declared.streaming:
        return _streaming_program(name, folder, declared.streaming, task)
    if declared.mrjob:
        mrjob = Mrjob(declared.mrjob) if isinstance(declared.mrjob, str) else declared.mrjob
        return _mrjob_program(name, folder, mrjob, task)
    if declared.python:
        main = job_file(folder, declared.python)
        code = bundled("mapper and reducer", main, folder, task.resources, task.settings)
        return PythonProgram(name, task.inputs, code)
    return None


def java_arguments(java: Java, task: Task) -> list[str]:
    paths = path_arguments(task.inputs)
    return paths if java.args is None else _checked_arguments(java.args, paths, task)


def _java_program(
    name: str, folder: Path, java: Java, task: Task, graded: bool
) -> JavaProgram | None:
    args = java_arguments(java, task)
    recipe, properties = _java_recipe(folder, java, task), _properties(java.properties, task)
    if not recipe and graded:
        return None
    if not recipe:
        raise UserError(f"there is no .java file in {folder}. Give `java.sources` or `java.jar`.")
    main = main_class(recipe, java.main)
    mentions = [*args, *map(str, java.properties.values())]
    recipe = replace(recipe, maven=java.maven, main=main, mentions=mentions)
    call = JarCall(
        name,
        main,
        args,
        recipe.libjars,
        properties,
        java.cached,
        java.fit_reducers,
        task.settings,
        task.resources,
        java.share_jvm,
    )
    call = _with_named_files(call, args, task)
    if not java.simulation:
        return JavaProgram(recipe, call)
    simulation = job_file(folder, java.simulation)
    script = bundled("rounds", simulation, folder, task.resources, task.settings, java.cached)
    return JavaProgram(recipe, call, script)


def _java_recipe(folder: Path, java: Java, task: Task) -> JarRecipe | None:
    libjars = job_files(folder, java.libjars)
    if java.jar:
        return JarRecipe(libjars=libjars, ready_jar=job_file(folder, java.jar))
    if java.sources is not None:
        sources = job_files(
            folder, [java.sources] if isinstance(java.sources, str) else java.sources
        )
    elif (folder / "src").is_dir():
        sources = [folder / "src"]
    elif not (sources := [file for file in visible_files(folder) if file.suffix == ".java"]):
        return None
    return from_folders(sources, task.resources, libjars, java.release)


def _streaming_program(name: str, folder: Path, given: Streaming, task: Task) -> StreamingProgram:
    if given.combiner and not given.reducer:
        raise UserError("Hadoop runs no combiner in a job without a reducer.")
    files, aggregates = files_of(folder, task.resources), given.reducer == AGGREGATE
    commands = {
        phase: shell_command(command, files, task.settings)
        for phase in PHASES
        if (command := getattr(given, phase)) is not None
    }
    step = PipedStep(commands, {"snakedoop.aggregate": True} if aggregates else {})
    words = [word for command in commands.values() for word in shlex.split(command)]
    call = _with_named_files(_piped_call(name, given.properties, task), words, task)
    return StreamingProgram(call, files, Steps([step]))


def _mrjob_program(name: str, folder: Path, given: Mrjob, task: Task) -> StreamingProgram:
    script = job_file(folder, given.script)
    files = files_of(folder, task.resources)
    if script not in files.values():  # it lies elsewhere, with the modules beside it
        files |= {file.name: file for file in (*sorted(script.parent.glob("*.py")), script)}
    main = next(name for name, file in files.items() if file == script)
    args = [filled(arg, task.settings) for arg in _checked_arguments(given.args, [], task)]
    call = _with_named_files(_piped_call(name, given.properties, task), args, task)
    return StreamingProgram(call, files, MrjobSteps(main, files, args))


def _with_named_files(call: JarCall, words: list[str], task: Task) -> JarCall:
    """Add the files of this machine that the words or the call's properties name."""
    texts = [*(filled(word, task.settings) for word in words), *map(str, call.properties.values())]
    paths = named_files(texts)
    return replace(call, outside_scripts=scripts_among(paths), outside_paths=paths)


def _piped_call(name: str, own: Mapping[str, Setting], task: Task) -> JarCall:
    args = [name, *path_arguments(task.inputs)]
    return JarCall(name, DRIVER, args, properties=_properties(own, task), piped=True)


def _properties(own: Mapping[str, Setting], task: Task) -> Properties:
    settings = {f"snakedoop.{setting}": value for setting, value in task.settings.items()}
    return {
        n: filled(v, task.settings) if isinstance(v, str) else v for n, v in own.items()
    } | settings


def _checked_arguments(given: list[str | int], paths: list[str], task: Task) -> list[str]:
    arguments, valid = [*map(str, given)], [*(path.strip("{}") for path in paths), *task.settings]
    for argument in arguments:
        for placeholder in re.findall(rf"(?<!\$)\{{({NAME})\}}", argument):
            if placeholder not in valid:
                raise UserError(f"`args` has {{{placeholder}}}. {suggestion(placeholder, valid)}")
    return arguments
