"""A cache in Maven's repository for slow results that all working directories share.

All of it can be deleted at any time. Without that folder nothing is kept, and runs are slower.
"""

import contextlib
import hashlib
import os
import subprocess
import uuid
from collections.abc import Iterator, Sequence
from pathlib import Path


def cached_file(kind: str, *depends_on: object) -> Path | None:
    repository = Path.home() / ".m2/repository"
    if not os.access(repository, os.W_OK):
        return None
    (repository / "snakedoop").mkdir(exist_ok=True)
    digest = hashlib.sha256(repr(depends_on).encode()).hexdigest()[:16]
    return repository / "snakedoop" / f"{digest}.{kind}"


@contextlib.contextmanager
def writing_cache_file(target: Path) -> Iterator[Path]:
    """Write a cache file atomically, ignoring OSError. Concurrent runs each get their own draft."""
    draft = target.with_name(f".{uuid.uuid4().hex}")
    with contextlib.suppress(OSError):
        try:
            yield draft
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextlib.contextmanager
def class_archive(
    java: str, program: str, classpath: Sequence[str], folder: Path
) -> Iterator[list[str]]:
    """Yield JVM options for a class data sharing (CDS) archive, which speeds up startup.

    The first successful run records the classes that it loads, and the archive is made from them.
    """
    files = [Path(java).resolve(), *map(Path, classpath)]
    archive = cached_file(f"{program}.jsa", *((file, file.stat().st_mtime) for file in files))
    if archive is None or archive.exists():
        yield [f"-XX:SharedArchiveFile={archive}"] if archive else []
        return
    classes = folder / "loaded-classes"
    yield [f"-XX:DumpLoadedClassList={classes}"]
    with writing_cache_file(archive) as draft:
        dump = [java, "-Xshare:dump", f"-XX:SharedClassListFile={classes}"]
        dump.append(f"-XX:SharedArchiveFile={draft}")
        libraries = ["-cp", os.pathsep.join(classpath)] if classpath else []
        if not archive.exists():
            subprocess.run([*dump, *libraries], cwd=folder, capture_output=True, check=False)
