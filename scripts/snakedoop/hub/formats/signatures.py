"""Identifying a file's format by its first bytes rather than by its name."""

import re
from pathlib import Path

from snakedoop.errors import UserError

_FIRST_BYTES = 1024
_AS_TEXT = "Save it as text, or leave it out."
_FROM_SPARK = "Write it out as Parquet or CSV, with Spark, Hive or pandas."
_UNPACK = "Unpack it, and give the file or the folder."

# (signature, description, advice)
_UNSUPPORTED = (
    (rb"\xd0\xcf\x11\xe0", "an xls workbook, or another old or password-protected Office file",
     "Save it as xlsx or CSV, without a password."),
    (rb"%PDF-\d", "a PDF", _AS_TEXT),
    (rb"\{\\rtf\d", "rich text (RTF)", "Save it as plain text."),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "a picture", "Leave it out."),
    (rb"SQLite format 3\0", "a SQLite database",
     'Export a table: sqlite3 -header -csv FILE "select * from TABLE" > table.csv'),
    (rb"Obj\x01", "an Avro file", _FROM_SPARK),
    (rb"ORC[^ -~]", "an ORC file", _FROM_SPARK),
    (rb"ARROW1\0", "an Arrow or Feather file", _FROM_SPARK),
    (rb"SEQ[\x04-\x06]", "a SequenceFile", "Print it as text: hadoop fs -text FILE > table.tsv"),
    (rb".{257}ustar[\0 ]", "a tar archive", _UNPACK),
    (rb"7z\xbc\xaf|Rar!\x1a", "a 7z or RAR archive", _UNPACK),
    (rb"\x04\x22\x4d\x18|\x89LZO|\xff\x06\0\0sNaPpY", "an LZ4, LZO or Snappy file", _UNPACK),
)  # fmt: skip


def first_bytes(path: Path, label: str) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(_FIRST_BYTES)
    except OSError as error:
        raise unreadable(label, error) from None


def is_zip(start: bytes) -> bool:
    return start.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_parquet(start: bytes) -> bool:
    return bool(re.match(rb"PAR1[^ -~]", start))


def refuse_unread_kinds(start: bytes, label: str) -> None:
    for signature, kind, advice in _UNSUPPORTED:
        if re.match(signature, start, re.DOTALL):
            raise not_read(label, kind, advice)
    if label.endswith((".snappy", ".deflate")) and not is_parquet(start):
        advice = "Unpack it: hadoop fs -text FILE > table.csv"
        raise not_read(label, "compressed by one of Hadoop's own codecs", advice)


def not_read(label: str, kind: str, advice: str) -> UserError:
    return UserError(f"{label} is {kind}, which is not read. {advice}")


def unreadable(label: str, error: Exception) -> UserError:
    return UserError(f"{label} cannot be read: {getattr(error, 'strerror', None) or error}.")
