"""Cached SHA-256 digests of files. A file is read again only when its stamp has changed."""

import contextlib
import hashlib
import os
import stat
import time
from pathlib import Path

# Size, inode, mtime and ctime. No program can set the ctime, so a replaced file gets another
# stamp even if it keeps its size and its mtime.
Stamp = tuple[int, ...]

_SMALL_FILE_BYTES = 64 << 10  # as quick to read as a cached digest would be
_LARGE_FILE_BYTES = 64 << 20  # waiting for its stamp to settle is quicker than reading it twice
_CLOCK_TICK_NS = 50_000_000  # two writes this close together may leave one stamp

_known: dict[tuple[str, Stamp], str] = {}
_cache_folder: Path | None = None


def remember_in(folder: Path) -> None:
    """Share the digests of large files with other processes."""
    global _cache_folder
    _cache_folder = folder


def stamp(path: str | Path) -> Stamp | None:
    """Return a file's stamp, which also covers a symlink to it, or None if it is not a file."""
    try:
        own = os.lstat(path)
        file = os.stat(path) if stat.S_ISLNK(own.st_mode) else own
    except OSError:
        return None
    if not stat.S_ISREG(file.st_mode):
        return None
    return file.st_size, file.st_ino, file.st_mtime_ns, max(own.st_ctime_ns, file.st_ctime_ns)


def changed_since(path: str | Path, moment_ns: int) -> bool:
    found = stamp(path)
    return found is None or found[-1] >= moment_ns


def sha256(path: str | Path) -> str:
    before = stamp(path)
    if before is None:
        raise FileNotFoundError(f"{path} does not exist")
    key = os.fspath(path), before
    if key in _known:
        return _known[key]
    cache_file = _cache_file(path) if before[0] > _SMALL_FILE_BYTES else None
    if cache_file and (cached := _cached_digest(cache_file, before)):
        return _known.setdefault(key, cached)
    if before[0] > _LARGE_FILE_BYTES:
        time.sleep(min(max(before[-1] + _CLOCK_TICK_NS - time.time_ns(), 0), _CLOCK_TICK_NS) / 1e9)
    settled = time.time_ns() - before[-1] >= _CLOCK_TICK_NS
    with open(path, "rb", buffering=0) as file:
        small = before[0] <= _SMALL_FILE_BYTES
        summed = hashlib.sha256(file.readall()) if small else hashlib.file_digest(file, "sha256")
    digest = summed.hexdigest()
    if settled and stamp(path) == before:
        _known[key] = digest
        if cache_file:
            with contextlib.suppress(OSError):
                cache_file.parent.mkdir(parents=True, exist_ok=True)
                cache_file.write_text(f"{before}={digest}\n", encoding="ascii")
    return digest


def of_text(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()


def _cache_file(path: str | Path) -> Path | None:
    return _cache_folder and _cache_folder / of_text(os.fspath(path))[:32]


def _cached_digest(cache_file: Path, current: Stamp) -> str | None:
    try:
        cached, _, digest = cache_file.read_text(encoding="ascii", errors="replace").partition("=")
    except OSError:
        return None
    return digest[:-1] if cached == str(current) and digest.endswith("\n") else None
