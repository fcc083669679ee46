"""Sampling the input's rows for trials. The rows keep their content and their order."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple

from snakedoop.hadoop_files import (
    CODEC_ENDINGS,
    Readable,
    compressed,
    data_files,
    ending_of,
    lines_of,
)
from snakedoop.model.inputs import Input, InputTable

MAX_ROWS = 2000  # per table
MAX_BYTES = 1 << 20
MAX_BYTES_TO_SHRINK = 16 << 20  # per table, when the plain run has failed
MAX_FILES = 6  # per folder, since each file has its own mappers
_CHUNKS = 4

Row = tuple[int, bytes]  # the number of its file, and its line


class SampledFile(NamedTuple):
    name: str  # a table's file, or the path of one in an input's folder
    header: bytes
    always: bool  # the file is written even if it has no rows


@dataclass(frozen=True)
class Sample:
    sources: list[SampledFile]
    rows: list[Row]
    whole: bool

    @property
    def headers(self) -> list[bytes]:
        return [file.header for file in self.sources]

    def files(self, rows: Sequence[Row]) -> dict[str, bytes]:
        bodies: list[list[bytes]] = [[] for _ in self.sources]
        for number, line in rows:
            bodies[number].append(line)
        return {
            file.name: compressed(file.header + b"".join(body), file.name)
            for file, body in zip(self.sources, bodies, strict=True)
            if body or file.always
        }


def sample(inputs: Sequence[Input], max_rows: int = MAX_ROWS, max_bytes: int = MAX_BYTES) -> Sample:
    """Sample each table: all of it if it is within the limits, else a few evenly spaced chunks."""
    return _sample([(given.table, _files_of(given)) for given in inputs], max_rows, max_bytes)


def sample_files(
    table: InputTable,
    files: Mapping[str, Readable],
    max_rows: int = MAX_ROWS,
    max_bytes: int = MAX_BYTES,
) -> dict[str, bytes]:
    """Sample the files of a folder, and return the sampled content by file name."""
    taken = _sample([(table, files)], max_rows, max_bytes)
    return taken.files(taken.rows)


def _sample(
    tables: Sequence[tuple[InputTable, Mapping[str, Readable]]], max_rows: int, max_bytes: int
) -> Sample:
    sources, rows, whole = list[SampledFile](), list[Row](), True
    for table, files in tables:
        taken = _evenly_spaced(list(files), MAX_FILES)
        whole &= len(taken) == len(files)
        for name in taken:
            limits = max_rows // len(taken), max_bytes // len(taken)
            header, lines, is_complete = _sample_file(files[name], table.has_header, *limits)
            rows += [(len(sources), line) for line in lines]
            sources.append(SampledFile(name, header, not table.in_folder or len(files) == 1))
            whole &= is_complete
    return Sample(sources, rows, whole)


def _files_of(given: Input) -> dict[str, Path]:
    if not given.table.in_folder:
        return {given.file.name: given.file}
    return {f"{given.folder.name}/{n}": file for n, file in data_files(given.folder).items()}


def _evenly_spaced(names: list[str], limit: int) -> list[str]:
    return names if len(names) <= limit else [names[len(names) * n // limit] for n in range(limit)]


def _sample_file(
    path: Readable, has_header: bool, max_rows: int, max_bytes: int
) -> tuple[bytes, list[bytes], bool]:
    """Return the file's header, a sample of its lines, and whether the sample is complete."""
    if ending_of(path) in CODEC_ENDINGS:  # a compressed file cannot seek
        rest = lines_of(path, path.name)
        header = next(rest, b"") if has_header else b""
        return header, list(islice(_up_to_bytes(rest, max_bytes), max_rows)), not next(rest, b"")
    with path.open("rb") as file:
        header = file.readline() if has_header else b""
        start, end = file.tell(), file.seek(0, os.SEEK_END)
        file.seek(start)
        lines = _read_chunk(file, end, max_rows, max_bytes)
        if file.tell() < end:
            return header, _read_chunks(file, start, end, max_rows, max_bytes), False
    return header, lines, True


def _up_to_bytes(lines: Iterator[bytes], max_bytes: int) -> Iterator[bytes]:
    while max_bytes > 0 and (line := next(lines, b"")):
        max_bytes -= len(line)
        yield line


def _read_chunks(
    file: IO[bytes], start: int, end: int, max_rows: int, max_bytes: int
) -> list[bytes]:
    """Read runs of adjacent lines, since in sorted data those are the rows that share a key."""
    lines, places = [], [start + (end - start) * n // _CHUNKS for n in range(_CHUNKS + 1)]
    for number in range(_CHUNKS):
        file.seek(places[number] - (number > 0))
        if number:
            file.readline()  # to the start of a line
        lines += _read_chunk(file, places[number + 1], max_rows // _CHUNKS, max_bytes // _CHUNKS)
    return lines


def _read_chunk(file: IO[bytes], end: int, max_rows: int, max_bytes: int) -> list[bytes]:
    end = min(end, file.tell() + max_bytes)
    return list(islice(iter(lambda: file.readline() if file.tell() < end else b"", b""), max_rows))
