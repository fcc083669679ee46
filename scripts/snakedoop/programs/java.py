"""A program for `hadoop jar`: Java sources, or a ready JAR."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from snakedoop.build.recipes import recipe_from_folders
from snakedoop.errors import UserError
from snakedoop.files import visible_files
from snakedoop.job_files import job_file, job_files
from snakedoop.model.jar import JarCall, JarRecipe, path_arguments
from snakedoop.model.script import Script
from snakedoop.model.task import Task
from snakedoop.programs.declaration import (
    ProgramSection,
    Setting,
    checked_arguments,
    hadoop_properties,
    with_named_files,
)
from snakedoop.programs.jar import JarProgram
from snakedoop.programs.java_main import main_class


class JavaProgram(JarProgram, frozen=True, kw_only=True):
    recipe: JarRecipe

    def jar_recipe(self) -> JarRecipe:
        return self.recipe


class NoSourcesError(UserError):
    """A `java` section without sources. An assignment may use one to say how to call programs."""


class JavaSection(ProgramSection):
    main: str | None = None
    sources: str | list[str] | None = None
    jar: str | None = None
    libjars: list[str] = []
    maven: list[Annotated[str, Meta(pattern=r"^[\w.-]+:[\w.-]+:[\w.+-]+$")]] = []
    args: list[str | int] | None = None
    properties: dict[str, Setting] = {}
    release: int | None = None
    cached: list[str] = []
    fit_reducers: bool = False
    share_jvm: bool = False
    simulation: str | None = None

    def arguments(self, task: Task) -> list[str]:
        paths = path_arguments(task.inputs)
        return paths if self.args is None else checked_arguments(self.args, paths, task)

    def program(self, name: str, folder: Path, task: Task) -> JavaProgram:
        args, recipe = self.arguments(task), self._recipe(folder, task)
        main = main_class(recipe, self.main)
        mentions = [*args, *map(str, self.properties.values())]
        call = JarCall(
            main,
            args,
            recipe.libjars,
            hadoop_properties(self.properties, task),
            self.cached,
            self.fit_reducers,
            task.settings,
            task.resources,
            self.share_jvm,
        )
        return JavaProgram(
            name,
            with_named_files(call, args, task),
            self._simulation(folder, task),
            recipe=replace(recipe, maven=self.maven, main=main, mentions=mentions),
        )

    def _recipe(self, folder: Path, task: Task) -> JarRecipe:
        libjars = job_files(folder, self.libjars)
        if self.jar:
            return JarRecipe(libjars=libjars, ready_jar=job_file(folder, self.jar))
        if self.sources is not None:
            named = [self.sources] if isinstance(self.sources, str) else self.sources
            sources = job_files(folder, named)
        elif (folder / "src").is_dir():
            sources = [folder / "src"]
        elif not (sources := [file for file in visible_files(folder) if file.suffix == ".java"]):
            raise NoSourcesError(
                f"there is no .java file in {folder}. Give `java.sources` or `java.jar`."
            )
        return recipe_from_folders(sources, task.resources, libjars, self.release)

    def _simulation(self, folder: Path, task: Task) -> Script | None:
        if not self.simulation:
            return None
        script = Script.of(job_file(folder, self.simulation), folder, task.resources, task.settings)
        return replace(script, defines="rounds", cached=self.cached)
