"""Checks that none of the user's files is, by its real path, where a run writes or removes."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from snakedoop import layout
from snakedoop.config.layers import Settings, outputs_in
from snakedoop.config.sources import matches
from snakedoop.errors import UserError
from snakedoop.files import visible_files
from snakedoop.source_folders import HIDDEN


def refuse_overlap(settings: Settings) -> None:
    """Reject paths that overlap the output folders, in any dataset, even in invalid settings."""
    given = (path for source in _sources(settings) for path in _texts(source))
    sources = [match for path in given for match in matches(path)]
    jobs = [
        match
        for entry in _texts(settings.get("job_folders"))
        for match in matches(entry)
        if (match / "job.yaml").exists() or match == Path(entry).expanduser()
    ]
    grade = settings.get("grade")
    submission_folders = _texts(grade.get("submissions") if isinstance(grade, dict) else None)
    submissions = [Path(folder).expanduser() for folder in submission_folders]

    written = _written_folders()
    _refuse_within(written, "source", sources)
    _refuse_within(written, "job", jobs)
    _refuse_within(written, "folder of submissions", submissions)
    for folder in filter(Path.is_dir, [*sources, *submissions]):
        below = os.path.join(os.path.realpath(folder), "")
        if held := next((name for real, name in written.items() if real.startswith(below)), ""):
            raise UserError(
                f"The source folder {folder} holds {held}, where the workflow writes."
                " Put the files in a folder of their own, or name them with a glob."
            )
    for folder in filter(Path.is_dir, sources):  # no link in a submission is followed
        _refuse_within(written, "source", visible_files(folder, HIDDEN))


def refuse_written(kind: str, files: Iterable[Path]) -> None:
    _refuse_within(_written_folders(), kind, files)


def _sources(settings: Settings) -> Iterator[object]:
    for tables in _values(settings.get("datasets")):
        yield from outputs_in(tables).values()
        for source in _values(tables):
            yield source.get("path") if isinstance(source, dict) else source


def _values(mapping: object) -> Iterable[object]:
    return mapping.values() if isinstance(mapping, dict) else ()


def _texts(given: object) -> list[str]:
    entries = given if isinstance(given, list) else [given]
    return [entry for entry in entries if isinstance(entry, str) and entry]


def _written_folders() -> dict[str, str]:
    """Map the real path of each output folder, and of links within them, to a display name."""
    folders = {_real_paths(Path(folder))[-1]: folder for folder in layout.WRITTEN_FOLDERS}
    inner = {
        re.sub(r"\{\w+\}", "*", str(parent))
        for pattern in layout.WRITTEN_FILES
        for parent in Path(pattern).parents
    }
    within = tuple(f"{folder}/" for folder in layout.WRITTEN_FOLDERS)
    for pattern in sorted(inner):
        for found in glob.glob(pattern):
            if found.startswith(within) and os.path.islink(found) and os.path.isdir(found):
                folders.setdefault(
                    _real_paths(Path(found))[-1], f"the folder that {found} links to"
                )
    return folders


def _real_paths(path: Path) -> tuple[str, str]:
    """Return the real path of the entry itself and of its link target, each ending in a slash."""
    entry = os.path.normpath(os.path.join(os.path.realpath(path.parent), path.name))
    real = os.path.realpath(entry) if os.path.islink(entry) else entry
    return os.path.join(entry, ""), os.path.join(real, "")


def _refuse_within(written: dict[str, str], kind: str, paths: Iterable[Path]) -> None:
    for path in paths:
        for place in _real_paths(path):
            if folder := next(
                (name for real, name in written.items() if place.startswith(real)), ""
            ):
                raise UserError(
                    f"The {kind} {path} lies where the workflow writes ({folder}), so a run could"
                    " replace it. Move or copy it to another folder."
                )
