"""The files of this machine that a command or an argument names by an absolute path.

They are not copied with the job, but its result depends on them, so they are sealed with it.
"""

import os
import re
import shlex
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

_SCRIPTS = (".py", ".sh", ".awk", ".sed", ".pl", ".rb", ".r", ".js", ".php", ".lua", ".jar")


def named_files(arguments: Iterable[str]) -> list[Path]:
    """Return the absolute paths in arguments such as `--stop=/x/a` or `sh -c 'cat /x/a | ...'`.

    They need not exist, so the list does not change if the program makes one.
    """
    texts = []
    for argument in arguments:
        texts.append(argument)
        with suppress(ValueError):  # not a valid shell command
            inner = shlex.shlex(argument, posix=True, punctuation_chars=True)
            inner.whitespace_split = True
            texts += inner
    parts = (part for text in texts for part in (text, *re.split("[=,]", text)))
    paths = (os.path.expanduser(os.path.expandvars(part)) for part in parts)
    absolute = (path for path in paths if path.startswith("/") and "\0" not in path)
    return [Path(path) for path in dict.fromkeys(absolute)]


def scripts_among(files: Iterable[Path]) -> list[Path]:
    """Return the files that are code, plus the sibling modules that Python scripts import."""
    scripts = [
        file
        for file in files
        if os.path.isfile(file) and (file.suffix.lower() in _SCRIPTS or os.access(file, os.X_OK))
    ]
    modules = (
        module for script in scripts if script.suffix == ".py" for module in _imports(script)
    )
    return list(dict.fromkeys([*scripts, *modules]))


def _imports(script: Path) -> list[Path]:
    import modulefinder  # seldom needed

    files = []

    class Finder(modulefinder.ModuleFinder):
        def load_module(self, fqname: str, fp: Any, pathname: str, file_info: Any) -> Any:
            files.append(Path(pathname or ""))  # record it first, since it may not compile
            return super().load_module(fqname, fp, pathname, file_info)

    with suppress(SyntaxError, ValueError, ImportError, OSError):  # the run will report it
        Finder([str(script.resolve().parent)]).run_script(str(script))
    return [file for file in files if file.is_file()]
