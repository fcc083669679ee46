"""Scanning Java sources for their types, main methods and dependencies, without compiling."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from snakedoop.encoding import encoding_of

_LITERAL = r'"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\''
_COMMENT = r"//.*|/\*[\s\S]*?\*/"
_OUTLINE = re.compile(
    rf"{_LITERAL}|(?P<brace>[{{}}])|(?P<main>\bvoid\s+main\s*\()"
    r"|(?P<public>\bpublic\s+(?:\w+\s+)*?)?"
    r"(?<![.\w])(?:class|interface|enum|record)\s+(?P<type>[\w$]+)"
)


class JavaFile(NamedTuple):
    path: Path
    text: str
    code: str  # without comments
    package: str
    types: list[str]  # those at the top level
    required_name: str  # the file name that javac requires: that of the public type
    mains: list[str]  # the full names of the classes with a main method


def read_java(path: Path) -> JavaFile:
    text = path.read_text(encoding_of(path), errors="replace").removeprefix("\ufeff")
    code = re.sub(f"({_LITERAL})|{_COMMENT}", lambda found: found[1] or " ", text)
    declared = re.search(r"\bpackage\s+([\w.]+)\s*;", code)
    package, required_name = declared[1] if declared else "", path.name
    types, mains, within, opening = [], [], list[str | None](), None
    for found in _OUTLINE.finditer(code):
        if found["type"]:
            opening = found["type"]
            types += [] if within else [opening]
            required_name = f"{opening}.java" if found["public"] and not within else required_name
        elif found["brace"]:
            within, opening = [*within, opening] if found["brace"] == "{" else within[:-1], None
        elif found["main"] and within and all(within):
            mains.append(f"{package}.".lstrip(".") + "$".join(filter(None, within)))
    return JavaFile(path, text, code, package, types, required_name, mains)


def needed(files: Sequence[JavaFile], main: str, mentions: Iterable[str]) -> list[JavaFile]:
    """Return the files that `main` depends on, including types that `mentions` name."""
    by_type: dict[str, list[JavaFile]] = {}
    for file in files:
        for name in file.types:
            by_type.setdefault(name, []).append(file)
    roots = [file for file in files if main in file.mains]

    def named_in(code: str, package: str) -> Iterable[JavaFile]:
        for word in by_type.keys() & re.findall(r"\w+", code):
            visible = [file for file in by_type[word] if _is_visible(file, word, code, package)]
            for candidate_package in {file.package for file in visible}:
                candidates = (file for file in visible if file.package == candidate_package)
                yield max(candidates, key=lambda file: _nearness(file, roots[0]))

    found = {file.path: file for file in roots[:1]}
    pending = [(f.code, f.package) for f in roots[:1]] + [(text, "") for text in mentions if roots]
    while pending:
        for file in named_in(*pending.pop()):
            if file.path not in found:
                found[file.path] = file
                pending.append((file.code, file.package))
    return [file for file in files if file.path in found]


def _is_visible(file: JavaFile, name: str, code: str, package: str) -> bool:
    imported = file.package and re.search(rf"{re.escape(file.package)}\.({name}\b|\*)", code)
    return file.package == package or bool(imported)


def _nearness(file: JavaFile, main: JavaFile) -> int:
    """Score closeness to the main's file, to choose between two types with the same name."""
    return len(os.path.commonpath([file.path.absolute(), main.path.absolute()]))
