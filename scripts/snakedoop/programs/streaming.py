"""Commands that read standard input and write standard output, run by Hadoop Streaming."""

import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct

from snakedoop.errors import UserError
from snakedoop.files import visible_files
from snakedoop.layout import JAVA_SOURCES, WORKER_SCRIPTS
from snakedoop.model.program import (
    PORTABLE_RELEASE,
    AskPython,
    Generator,
    JarCall,
    JarRecipe,
    filled,
)
from snakedoop.model.task import Values
from snakedoop.properties import format_properties

DRIVER = "snakedoop.streaming.CommandDriver"
DRIVERS = JAVA_SOURCES / "snakedoop/streaming"
PHASES = ("mapper", "combiner", "reducer")
AGGREGATE = "aggregate"  # Streaming's own reducer
_LARGEST_UNASKED = 16 << 20
_NO_PART_OF_IT = r"\..*|__pycache__|job\.yaml|expected\.(sql|py|spark\.sql)"


class PipedStep(Struct, frozen=True):
    """One MapReduce job."""

    commands: dict[str, str]  # for `sh`, by phase
    properties: dict[str, object] = {}


class Steps(Struct, frozen=True):
    steps: Sequence[PipedStep]

    def entries(self, ask_python: AskPython) -> dict[str, bytes]:
        entries = {}
        for number, step in enumerate(self.steps):
            entries[f"steps/{number}.properties"] = format_properties(step.properties).encode()
            entries |= {f"steps/{number}.{p}": f"{c}\n".encode() for p, c in step.commands.items()}
        return entries


class StreamingProgram(Struct, frozen=True):
    jar_call: JarCall
    files: dict[str, Path]  # of the folder in which its commands run
    steps: Generator

    @property
    def name(self) -> str:
        return self.jar_call.name

    def recipe(self) -> JarRecipe:
        files = {f"job/{name}": file for name, file in self.files.items()}
        files["task.sh"] = WORKER_SCRIPTS / "streaming_task.sh"
        return JarRecipe(
            visible_files(DRIVERS), files, release=PORTABLE_RELEASE, generator=self.steps
        )

    def call(self) -> JarCall:
        return self.jar_call

    def script(self) -> None:
        return None

    def python(self) -> None:
        return None


def files_of(folder: Path, resources: Iterable[Path]) -> dict[str, Path]:
    """The folder's, but for what may be data, and the resources under their own names."""
    own = (file for file in visible_files(folder, _NO_PART_OF_IT) if file.is_file())
    small = (file for file in own if file.stat().st_size <= _LARGEST_UNASKED)
    files = {file.relative_to(folder).as_posix(): file for file in small}
    return files | {resource.name: resource for resource in resources}


def shell_command(given: str, files: dict[str, Path], settings: Values) -> str:
    """As in Streaming, it is one program and its words. A setting stays within its word."""
    try:
        words = [filled(word, settings) for word in shlex.split(given)]
    except ValueError as error:
        raise UserError(f"the command `{given}` cannot be split into words: {error}.") from None
    if not words:
        raise UserError("a command under `streaming` is empty.")
    if "|" in words:
        raise UserError(f"`{given}` needs a shell. Write it as: sh -c {shlex.quote(given)}")
    if file := files.get(words[0].removeprefix("./")):
        words[:1] = [*_interpreter(file), f"./{words[0].removeprefix('./')}"]
    return shlex.join(words)


def _interpreter(script: Path) -> list[str]:
    """A script need not be executable, nor name a place where this machine has its interpreter."""
    with script.open("rb") as file:
        first = file.readline(200)
    if first.startswith(b"#!") and (words := first[2:].decode(errors="replace").split()):
        words[0] = Path(words[0]).name
        return words[1:] if words[0] == "env" and not "".join(words[1:]).startswith("-") else words
    if b"\0" in first:
        return ["sh", "-c", 'chmod +x "$0" 2>/dev/null; exec "$0" "$@"']
    return ["python3" if script.suffix == ".py" else "sh"]
