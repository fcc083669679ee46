"""A program, and the forms in which engines take it. The kinds are in `snakedoop.programs`."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, Protocol

from msgspec import Struct

from snakedoop.model.schedule import Properties
from snakedoop.model.tables import Table
from snakedoop.model.task import Values

# The oldest Java that clusters run.
PORTABLE_RELEASE = 8


def path_arguments(inputs: Sequence[Table]) -> list[str]:
    """What a program is given unless its job says otherwise, before they are `filled`."""
    return [*(f"{{{table.name}}}" for table in inputs), "{output}"]


def filled(text: str, values: Mapping[str, object]) -> str:
    """With each {name} that is among the values. Other braces stay."""

    def value_of(found: re.Match[str]) -> str:
        value = values.get(found[1], found[0])
        if isinstance(value, list):
            return ",".join(map(str, value))
        return str(value).lower() if isinstance(value, bool) else str(value)

    return re.sub(r"(?<!\$)\{([\w-]+)\}", value_of, text)


class AskPython(Protocol):
    def __call__(self, files: Mapping[str, Path | bytes], words: list[str]) -> bytes | str:
        """Runs it among those files, in their folder `job`, where the engine's programs run.

        Gives the bytes that it writes to ANSWER, or else its last words.
        """


ANSWER = "../answer/file"


class Generator(Protocol):
    def entries(self, ask_python: AskPython) -> dict[str, bytes]:
        """Of a JAR, worked out when it is made."""


class JarRecipe(Struct, frozen=True):
    """What a JAR is made from. It names every file, so nothing else can get in."""

    java: Sequence[Path] = ()
    files: dict[str, Path] = {}  # further entries, and the file that each comes from
    texts: dict[str, str] = {}  # and entries that are given whole
    libjars: Sequence[Path] = ()
    release: int | None = None
    ready_jar: Path | None = None
    maven: Sequence[str] = ()  # group:artifact:version
    main: str = ""
    mentions: Sequence[str] = ()  # texts that may name further classes
    generator: Generator | None = None

    @property
    def sources(self) -> list[Path]:
        return [*self.java, *self.files.values(), *self.libjars, *filter(None, [self.ready_jar])]


class JarCall(Struct, frozen=True):
    """How that JAR is run."""

    name: str
    main: str
    args: Sequence[str]  # {table} and {output} stand for paths
    libjars: Sequence[Path] = ()
    properties: Properties = {}
    cached: Sequence[str] = ()  # inputs that go to the DistributedCache and are not mapped
    fit_reducers: bool = False  # their number follows the size of the input, and is not just one
    settings: Values = {}  # which stand in `args` too
    side_files: Sequence[Path] = ()  # in the working directory of the driver and of each task
    share_jvm: bool = False  # it leaves nothing behind but its own classes
    piped: bool = False  # each task starts a process, so trials have fewer
    outside_scripts: Sequence[Path] = ()  # code that it names by an absolute path
    outside_paths: Sequence[Path] = ()  # every such path, which it may read or write


class Script(Struct, frozen=True):
    """Python that the simulator runs, with the only files that it has."""

    defines: Literal["mapper and reducer", "rounds"]
    main: str  # one of the files
    files: dict[str, Path]
    settings: Values = {}
    cached: Sequence[str] = ()
    side_files: Sequence[Path] = ()


class Program(Protocol):
    @property
    def name(self) -> str: ...

    def recipe(self) -> JarRecipe: ...

    def call(self) -> JarCall: ...

    def script(self) -> Script | None:
        """None if the simulator cannot run it."""

    def python(self) -> Script | None:
        """What its JAR runs through Streaming. None if the program is Java."""
