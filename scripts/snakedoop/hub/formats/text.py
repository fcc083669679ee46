"""Reading a source file as UTF-8, one block at a time."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from snakedoop.encoding import encoding_of
from snakedoop.errors import UserError
from snakedoop.hub.formats.mixed_encodings import refuse_utf8_within
from snakedoop.sql import MAX_LINE_BYTES

_BLOCK = 1 << 20
# Undecodable bytes become a lone surrogate, so encoding to UTF-8 then fails at a known position.
codecs.register_error("snakedoop.mark", lambda error: ("\udcff", error.end))


@dataclass(frozen=True)
class TextFile:
    path: Path
    label: str  # the file's name in messages
    encoding: str

    def blocks(self, keep_line_ends: bool = False) -> Iterator[bytes]:
        """Yield whole lines in UTF-8 with no BOM. Lines end in LF unless `keep_line_ends`."""
        return (block for block, _ in self.counted_blocks(keep_line_ends))

    def counted_blocks(self, keep_line_ends: bool = False) -> Iterator[tuple[bytes, int]]:
        """Yield the same blocks as `blocks`, each with its number of LFs."""
        line, rest = 1, b""
        for block in self._decoded("" if keep_line_ends else None):
            try:
                data = rest + block.encode()
            except UnicodeEncodeError as error:
                line += block.count("\n", 0, error.start)
                raise _wrong_encoding(f"{self.label}, line {line}", self.encoding) from None
            if b"\0" in data:
                line += data.count(b"\n", 0, data.index(b"\0"))
                raise _wrong_encoding(f"{self.label}, line {line} (a NUL byte)", self.encoding)
            end = max(data.rfind(b"\n"), data.rfind(b"\r") if keep_line_ends else -1) + 1
            if len(data) > MAX_LINE_BYTES and len(data.splitlines()[0]) > MAX_LINE_BYTES:
                raise UserError(
                    f"{self.label}, line {line}: the line is over the limit of 16 MiB."
                    " Check that this is the right file, and that it has line breaks."
                )
            if end:
                yield data[:end], (count := data.count(b"\n"))
                line += count
            rest = data[end:]
        if rest:
            yield (rest, 0) if keep_line_ends else (rest + b"\n", 1)

    def first_lines(self, count: int) -> list[str]:
        lines: list[bytes] = []
        for block in self.blocks():
            lines += block.split(b"\n", count)[:-1]
            if len(lines) >= count or sum(map(len, lines)) > MAX_LINE_BYTES // 4:
                break
        return [line.decode() + "\n" for line in lines[:count]]

    def _decoded(self, newline: str | None) -> Iterator[str]:
        try:
            with self.path.open(
                encoding=self.encoding, errors="snakedoop.mark", newline=newline
            ) as file:
                yield file.read(_BLOCK).lstrip("\ufeff")
                yield from iter(lambda: file.read(_BLOCK), "")
        except UnicodeError:
            raise _wrong_encoding(self.label, self.encoding) from None


def text_file(path: Path, label: str, encoding: str | None) -> TextFile:
    file = TextFile(path, label, encoding or encoding_of(path))
    if _is_a_guess(file, encoding):
        refuse_utf8_within(path, label, file.encoding)
    return file


def _is_a_guess(file: TextFile, given: str | None) -> bool:
    return not given and not file.encoding.lower().startswith("utf")


def encoding_notes(file: TextFile, given: str | None) -> list[str]:
    """Return a note that names a guessed code page, since a few letters may fit several."""
    if not _is_a_guess(file, given):
        return []
    return [f"was read as {file.encoding} (if letters look wrong, set `encoding`)"]


def _wrong_encoding(where: str, encoding: str) -> UserError:
    return UserError(
        f"{where}: this is not text in {encoding.replace('utf', 'UTF')}."
        " If it is text, save it as UTF-8, or give the table its encoding,"
        " such as `encoding: cp1250` or `encoding: utf-16-le`. If it mixes two encodings, save each"
        " part as a file of its own."
    )
