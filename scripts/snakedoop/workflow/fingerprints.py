"""Short digests that rules take as params, for what Snakemake cannot watch as an input."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from snakedoop.layout import PACKAGE

_IMPORT = re.compile(r"^\s*from snakedoop([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
# Beyond this, reading every byte on every run would be felt.
_MOST_BYTES_READ = 4 << 20
_MOST_FILES_READ = 200


def _digest(parts: Iterable[object]) -> str:
    return hashlib.sha256(repr(list(parts)).encode(errors="surrogateescape")).hexdigest()[:16]


def _module_file(module: str) -> Path:
    return PACKAGE.joinpath(*module.strip(".").split(".")).with_suffix(".py")


@cache
def _read_module(module: str) -> tuple[str, list[str]]:
    """A module's digest, and the modules of ours that it imports."""
    source = _module_file(module).read_text(encoding="utf-8")
    imported = []
    for origin, names in _IMPORT.findall(source):
        candidates = [origin] if origin else []
        candidates += [f"{origin}.{name}" for name in re.findall(r"\b[a-z_]+\b", names)]
        imported += [name.strip(".") for name in candidates if _is_module(name)]
    return _digest([source]), imported


@cache
def _is_module(name: str) -> bool:
    return _module_file(name).is_file()


@cache
def code(*modules: str) -> str:
    """Changes with these modules of the package, and with all that they import from it."""
    found: dict[str, str] = {}
    waiting = list(modules)
    while waiting:
        module = waiting.pop()
        if module not in found:
            found[module], imported = _read_module(module)
            waiting += imported
    return _digest(sorted(found.items()))


def files(paths: Iterable[Path]) -> str:
    """Changes with the files' names and bytes, whatever their dates say.

    Large files are known by size and times. No program can set the time of a file's last change,
    so one that is replaced is noticed even if it keeps its size and its date.
    """
    stats = {path: path.stat() for path in paths}
    small = sum(stat.st_size for stat in stats.values()) <= _MOST_BYTES_READ
    if small and len(stats) <= _MOST_FILES_READ:
        return _digest((str(path), hashlib.sha256(path.read_bytes()).digest()) for path in stats)
    return _digest((str(p), s.st_size, s.st_mtime_ns, s.st_ctime_ns) for p, s in stats.items())
