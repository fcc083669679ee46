"""Guessing a script's kind from its name and content, when there is no job.yaml."""

import re
import shlex
from collections.abc import Iterable
from pathlib import Path

_PHASES = {"mapper": "map", "combiner": "combin", "reducer": "reduc"}
_SCRIPTS = (".py", ".rb", ".pl", ".sh", ".awk", ".js", ".r", ".php", "")
_INTERPRETERS = {".py": "python3", ".rb": "ruby", ".pl": "perl", ".awk": "awk -f", ".js": "node"}


def mrjob_scripts(files: Iterable[Path]) -> list[Path]:
    return _python_with(files, r"\(\s*(?:[\w.]+\.)?MRJob\s*\)")


def python_jobs(files: Iterable[Path]) -> list[Path]:
    return _python_with(files, r"(?m)^def mapper\([^)]", r"(?m)^def reducer\([^,)]+,")


def phase_scripts(files: Iterable[Path]) -> dict[str, list[Path]]:
    """Return each phase's scripts: exact names (mapper.py), or else partial ones (wc_map.py)."""
    scripts = [file for file in files if file.suffix.lower() in _SCRIPTS]
    return {
        phase: [file for file in scripts if file.stem.lower() == phase]
        or [file for file in scripts if word in file.name.lower()]
        for phase, word in _PHASES.items()
    }


def command_of(script: str) -> str:
    return f"{_INTERPRETERS.get(Path(script).suffix.lower(), '')} {shlex.quote(script)}".strip()


def _python_with(files: Iterable[Path], *regexes: str) -> list[Path]:
    texts = {f: f.read_text("utf-8-sig", errors="replace") for f in files if f.suffix == ".py"}
    return [file for file, text in texts.items() if all(re.search(r, text) for r in regexes)]
