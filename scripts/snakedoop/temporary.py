"""Folders in the system's temporary folder, which a later run removes if their process is killed.

A process holds a lock on each of its folders, and the system releases it however the process ends.
"""

import fcntl
import os
import platform
import re
import secrets
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

# Machines may share a temporary folder, and a lock on a folder holds on one machine only.
_PREFIX = f"snakedoop-{zlib.crc32(os.fsencode(platform.node())):08x}-"


@contextmanager
def private_folder() -> Iterator[Path]:
    """Yield an empty folder, away from the user's files, whose path has only plain characters.

    Hadoop misreads a path with a space, a comma or a colon. If TMPDIR has one, the folder still
    lies there, but is reached by a link in /tmp.
    """
    with _locked_folder(tempfile.gettempdir()) as folder:
        if re.fullmatch(r"[\w/.+-]+", str(folder), re.ASCII):
            yield folder
            return
        with _locked_folder("/tmp") as plain:
            (plain / folder.name).symlink_to(folder)
            yield plain / folder.name


def remove_abandoned_folders() -> None:
    for parent in {tempfile.gettempdir(), "/tmp"}:
        for folder in Path(parent).glob(_PREFIX + "[0-9a-f]" * 12):
            with suppress(OSError), ExitStack() as lock:
                _take_lock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB, lock)
                if folder.stat().st_uid == os.getuid():
                    _remove(folder)


@contextmanager
def _locked_folder(parent: str) -> Iterator[Path]:
    with ExitStack() as lock:
        while True:  # until it is locked, another run may remove a new folder as abandoned
            (folder := Path(parent, _PREFIX + secrets.token_hex(6))).mkdir(mode=0o700)
            with suppress(FileNotFoundError):
                _take_lock(folder, fcntl.LOCK_SH, lock)
            if folder.exists():
                break
        lock.callback(_remove, folder)
        yield folder


def _take_lock(folder: Path, kind: int, until: ExitStack) -> None:
    descriptor = os.open(folder, os.O_RDONLY | os.O_NOFOLLOW)
    until.callback(os.close, descriptor)
    fcntl.flock(descriptor, kind)


def _remove(folder: Path) -> None:
    """Remove the folder, even if a program has made some of its subfolders read-only."""
    for parent, folders, _ in os.walk(folder):
        for inner in (Path(parent, name) for name in folders):
            with suppress(OSError):
                if not inner.is_symlink():
                    inner.chmod(0o700)
    shutil.rmtree(folder, ignore_errors=True)
