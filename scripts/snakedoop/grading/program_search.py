"""The one program of a submission. How it is called is the assignment's to say."""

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

_DEEPEST_ARCHIVE = 3


def find_program(own: Unpacked, assignment: Assignment) -> tuple[Program, str]:
    """With what it is, in words. An archive is opened only if no program lies beside it."""
    for depth in range(_DEEPEST_ARCHIVE + 1):
        found = candidates(own, assignment.declared)
        if found or depth == _DEEPEST_ARCHIVE or not own.open_archives():
            break
    if len(found) > 1:
        raise SubmissionError("unclear", f"It could be {' or '.join(c.words for c in found[:6])}.")
    if not found:
        names = listed(map(own.name_of, own.files))
        lack = " No Java class has a main." * any(file.suffix == ".java" for file in own.files)
        raise SubmissionError("no program", f"It has {names or 'no file'}.{lack}")
    return _program(own, found[0], assignment), found[0].words


def _program(own: Unpacked, found: Candidate, assignment: Assignment) -> Program:
    task, section = assignment.task, found.declared
    if isinstance(section, JavaSection):
        section = _on_the_assignments_terms(own, section, assignment)
    elif isinstance(section, PythonSection):
        beside = [_laid_beside(file, assignment.folder, found.folder) for file in task.resources]
        task = replace(task, resources=beside)
    return section.program(assignment.name, found.folder, task)


def _on_the_assignments_terms(
    own: Unpacked, its: JavaSection, assignment: Assignment
) -> JavaSection:
    for jar in its.libjars:
        own.rewrite_jar(Path(jar))
    for file in own.files:
        if file.name.endswith("-site.xml"):  # a cluster's own would win over the student's
            file.unlink()
    terms = assignment.declared.java or JavaSection()
    given = [*map(os.path.abspath, job_files(assignment.folder, terms.libjars))]
    return replace(
        terms,
        main=its.main,
        sources=its.sources,
        jar=its.jar,
        libjars=[*given, *its.libjars],
        simulation=None,
    )


def _laid_beside(resource: Path, home: Path, folder: Path) -> Path:
    """A Python job finds the assignment's resources where they lie to the job's own folder."""
    name = os.path.relpath(resource, home)
    target = folder / (resource.name if name.startswith("..") else name)
    target.parent.mkdir(parents=True, exist_ok=True)
    return Path(shutil.copyfile(resource, target))
