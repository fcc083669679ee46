"""Detecting the encoding of a user's text file."""

from itertools import filterfalse
from pathlib import Path

_SAMPLE_BYTES = 1 << 16
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (*range(1250, 1258), 866, 874, 932, 949)),
    *("iso8859-2", "koi8-r", "gb18030", "big5", "euc-jp"),
)
# Hive's delimiter and the DOS end-of-file mark would make chardet report a binary file.
_CONTROLS = bytes.maketrans(b"\x01\x1a", b"  ")


def encoding_of(path: Path) -> str:
    """Guess the encoding from the first non-ASCII block, since ASCII fits almost any."""
    with path.open("rb") as file:
        blocks = iter(lambda: file.read(_SAMPLE_BYTES), b"")
        sample = next(filterfalse(bytes.isascii, blocks), b"") + file.read(_SAMPLE_BYTES)
    if not sample:
        return "utf-8"
    import chardet  # slow to import

    found = chardet.detect(
        sample.translate(_CONTROLS), include_encodings=_ENCODINGS, prefer_superset=True
    )
    return found["encoding"] or "utf-8"
