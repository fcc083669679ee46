"""Finding the files that a source names. They are only ever read."""

import glob
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from snakedoop.errors import UserError
from snakedoop.files import visible_files
from snakedoop.model.listing import Listing, is_uri, split_uri
from snakedoop.model.source import SourceFile
from snakedoop.source_folders import HIDDEN, is_backup, refuse_versioned

T = TypeVar("T")
Walk = Callable[[str], list[SourceFile]]


def located(find: Callable[[], T], setting: str, needed: bool) -> T | UserError:
    """Call `find`. For a dataset that is not needed, return its error instead of raising it."""
    try:
        return find()
    except UserError as error:
        labelled = UserError(f"datasets.{setting}: {error}")
    if needed:
        raise labelled
    return labelled


def at_uris(paths: list[str], of_a_table: bool) -> Listing | None:
    """Return a Listing with no files yet for URIs, or None for local paths."""
    if not any(map(is_uri, paths)):
        return None
    for given in paths:
        root = split_uri(given)[0]
        if re.search(r"//.*:.*@", root):
            raise UserError("A URI cannot hold a password. Put it in the cluster's own settings.")
        if root.lower().startswith(("http:", "https:")):
            raise UserError(f"The source {given} is a URL. Download it, and give the file's path.")
        if root != split_uri(paths[0])[0]:
            raise UserError(f"{paths[0]} and {given} have to lie on one file system.")
    return Listing(paths, of_a_table)


def matches(given: str) -> list[Path]:
    """Return the files and folders that a path or a glob names."""
    path = split_uri(given)[1] if given.startswith("file:/") else os.path.expanduser(given)
    if os.path.exists(path):
        return [Path(path)]
    found = map(Path, sorted(glob.glob(path, recursive=True)))
    named, hidden = set(Path(path).parts), re.compile(HIDDEN, re.DOTALL).fullmatch
    return [match for match in found if not any(map(hidden, set(match.parts) - named))]


def files_named(given: str) -> list[SourceFile]:
    """Return every file at or below a path or a glob, including backups."""
    if not (found := matches(given)):
        raise UserError(
            f"The source {given} does not exist. Paths are relative to the working directory."
        )
    files = []
    for match in found:
        if match.is_dir():
            refuse_versioned(match, (entry.name for entry in match.iterdir() if entry.is_dir()))
            for file in visible_files(match, HIDDEN):
                files.append(SourceFile(_regular(file), str(file.relative_to(match))))
        else:
            files.append(SourceFile(_regular(match), match.name))
    return files


def find_files(paths: list[str], walk: Walk = files_named) -> list[SourceFile]:
    """Return each file once, in the order given, and by name within a folder or a glob."""
    found: dict[str, SourceFile] = {}
    for given in paths:
        files = [file for file in walk(given) if not is_backup(file.path.name, [given])]
        if not files:
            but = " but backups" if walk(given) else ""
            raise UserError(f"The source {given} holds no file{but}. Add one, or correct the path.")
        for file in files:
            found.setdefault(os.path.realpath(file.path), file)
    return list(found.values())


def skipped_backups(
    paths: list[str], taken: list[SourceFile], walk: Walk = files_named
) -> list[str]:
    read = {file.path for file in taken}
    found = (file.path for given in paths for file in walk(given) if file.path not in read)
    return [str(path) for path in dict.fromkeys(found) if is_backup(path.name, [])]


def _regular(path: Path) -> Path:
    if not path.is_file():
        raise UserError(f"The source {path} is a broken link, a pipe or a device, not a file.")
    if not os.access(path, os.R_OK):
        raise UserError(f"The source {path} cannot be read. Check its permissions.")
    return path
