"""A snapshot of the files at a Hadoop URI."""

import posixpath
import re

from msgspec import Struct, field

_ROOT = r"[A-Za-z][\w+.-]+:(?://[^/]*|(?=/))"


def is_uri(given: str) -> bool:
    return bool(re.match(r"[A-Za-z][\w+.-]+://|(?:file|hdfs|viewfs):/", given))


def split_uri(uri: str) -> tuple[str, str]:
    """Split a URI into file system and path. As in Hadoop, the path is not percent-encoded."""
    root = re.match(_ROOT, uri)
    return (root[0], uri[root.end() :]) if root else ("", uri)


def escape_glob(uri: str) -> str:
    """Return a glob that matches exactly this URI."""
    root, path = split_uri(uri)
    return root + re.sub(r"[][{}*?,\\]", r"\\\g<0>", path)


class RemoteFile(Struct, frozen=True):
    uri: str
    name: str  # its path below the folder given, else its file name
    bytes: int
    modified: int  # in milliseconds


class Listing(Struct, frozen=True):
    globs: list[str]
    of_a_table: bool = False  # read by ingest; else by Hadoop, with its own rule for hidden names
    files: list[RemoteFile] = []
    is_single_file: bool = field(default=False, name="lone")  # the globs match one file, no folder
    backups: list[str] = []  # the URIs of editors' backups, which ingest skips

    def __str__(self) -> str:
        """Combine the globs into one Hadoop path, such as hdfs:/data/{a,b}."""
        if len(self.globs) == 1:
            return self.globs[0]
        paths = [split_uri(glob)[1].rstrip("/") or "/" for glob in self.globs]
        common = posixpath.commonpath([posixpath.dirname(p.partition("{")[0]) for p in paths])
        rests = ",".join(posixpath.relpath(path, common) for path in paths)
        return split_uri(self.globs[0])[0] + posixpath.join(common, f"{{{rests}}}")

    @property
    def bytes(self) -> int:
        return sum(file.bytes for file in self.files)

    @property
    def stamps(self) -> dict[str, str | None]:
        """Each file's size and modification time, which stand in for its checksum."""
        return {file.uri: f"{file.bytes} bytes at {file.modified}" for file in self.files}
