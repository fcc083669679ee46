"""How a program's JAR is built, and how it is run with `hadoop jar`."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol

from msgspec import Struct

from snakedoop.model.settings import Properties
from snakedoop.model.tables import Table
from snakedoop.model.task import Values

PORTABLE_RELEASE = 8  # the oldest Java that clusters run
ANSWER = "../answer/file"


class AskPython(Protocol):
    def __call__(self, files: Mapping[str, Path | bytes], argv: list[str]) -> bytes | str:
        """Run Python where the engine's programs run, in the folder `job` of these files.

        Return the bytes that it writes to ANSWER, or the end of its output if it writes none.
        """


class Generator(Protocol):
    def entries(self, ask_python: AskPython) -> dict[str, bytes]:
        """Return the JAR entries that can only be computed at build time."""


class JarRecipe(Struct, frozen=True):
    """What a JAR is built from. It names every file, so nothing else can get into the JAR."""

    java: Sequence[Path] = ()
    files: dict[str, Path] = {}  # further entries, and the file that each is copied from
    texts: dict[str, str] = {}  # further entries, and the content of each
    libjars: Sequence[Path] = ()
    release: int | None = None
    ready_jar: Path | None = None
    maven: Sequence[str] = ()  # group:artifact:version
    main: str = ""
    mentions: Sequence[str] = ()  # arguments and properties, which may name further classes
    generator: Generator | None = None

    @property
    def sources(self) -> list[Path]:
        return [*self.java, *self.files.values(), *self.libjars, *filter(None, [self.ready_jar])]


class JarCall(Struct, frozen=True):
    """The main class, arguments and options with which a JAR is run."""

    main: str
    args: Sequence[str]  # {table} and {output} stand for paths, and {setting} for its value
    libjars: Sequence[Path] = ()
    properties: Properties = {}
    cached: Sequence[str] = ()  # inputs that go to the DistributedCache and are not mapped
    fit_reducers: bool = False  # the number of reducers grows with the size of the input
    settings: Values = {}
    side_files: Sequence[Path] = ()  # put in the working directory of the driver and of each task
    share_jvm: bool = False  # the program leaves no state in a JVM outside its own classes
    outside_scripts: Sequence[Path] = ()  # code that the program names by an absolute path
    outside_paths: Sequence[Path] = ()  # every absolute path that it names, to read or to write


class Jars(Struct, frozen=True):
    """A program's JAR, and what is needed to launch it."""

    program: Path
    launcher: Path
    classpath: list[str]


def path_arguments(inputs: Sequence[Table]) -> list[str]:
    """Return a program's default arguments, such as ["{trips}", "{output}"]."""
    return [*(f"{{{table.name}}}" for table in inputs), "{output}"]


def fill_placeholders(text: str, values: Mapping[str, object]) -> str:
    """Replace each {name} that is among the values. Other braces, and ${name}, stay as they are."""

    def value_of(found: re.Match[str]) -> str:
        value = values.get(found[1], found[0])
        if isinstance(value, list):
            return ",".join(map(str, value))
        return str(value).lower() if isinstance(value, bool) else str(value)

    return re.sub(r"(?<!\$)\{([\w-]+)\}", value_of, text)
