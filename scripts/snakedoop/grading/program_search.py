"""Choosing a submission's program. The assignment decides how it is called."""

import os
import shutil
from pathlib import Path

from msgspec.structs import replace

from snakedoop.errors import listed
from snakedoop.grading.assignment import Assignment
from snakedoop.grading.candidates import Candidate, candidates
from snakedoop.grading.unpacking import Unpacked
from snakedoop.job_files import job_files
from snakedoop.model.grading import SubmissionError
from snakedoop.model.program import Program
from snakedoop.programs.java import JavaSection
from snakedoop.programs.python import PythonSection

_MAX_ARCHIVE_DEPTH = 3


def find_program(tree: Unpacked, assignment: Assignment) -> tuple[Program, str]:
    """Return the program and its description. Open archives only while no program is found."""
    for depth in range(_MAX_ARCHIVE_DEPTH + 1):
        found = candidates(tree, assignment.declared)
        if found or depth == _MAX_ARCHIVE_DEPTH or not tree.open_archives():
            break
    if len(found) > 1:
        raise SubmissionError("unclear", f"It could be {' or '.join(c.label for c in found[:6])}.")
    if not found:
        names = listed(map(tree.name_of, tree.files))
        lack = " No Java class has a main." * any(file.suffix == ".java" for file in tree.files)
        raise SubmissionError("no program", f"It has {names or 'no file'}.{lack}")
    return _program(tree, found[0], assignment), found[0].label


def _program(tree: Unpacked, found: Candidate, assignment: Assignment) -> Program:
    task, section = assignment.task, found.declared
    if isinstance(section, JavaSection):
        section = _with_assignment_settings(tree, section, assignment)
    elif isinstance(section, PythonSection):
        beside = [_copy_resource(file, assignment.folder, found.folder) for file in task.resources]
        task = replace(task, resources=beside)
    return section.program(assignment.name, found.folder, task)


def _with_assignment_settings(
    tree: Unpacked, submitted: JavaSection, assignment: Assignment
) -> JavaSection:
    for jar in submitted.libjars:
        tree.rewrite_jar(Path(jar))
    for file in tree.files:
        if file.name.endswith("-site.xml"):  # a cluster's own would win over the student's
            file.unlink()
    assigned = assignment.declared.java or JavaSection()
    given = [*map(os.path.abspath, job_files(assignment.folder, assigned.libjars))]
    return replace(
        assigned,
        main=submitted.main,
        sources=submitted.sources,
        jar=submitted.jar,
        libjars=[*given, *submitted.libjars],
        simulation=None,
    )


def _copy_resource(resource: Path, home: Path, folder: Path) -> Path:
    """Copy an assignment's resource to the same relative path in the submission's folder."""
    name = os.path.relpath(resource, home)
    target = folder / (resource.name if name.startswith("..") else name)
    target.parent.mkdir(parents=True, exist_ok=True)
    return Path(shutil.copyfile(resource, target))
