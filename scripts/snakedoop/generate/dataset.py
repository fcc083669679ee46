"""Writing one generated table."""

import csv
import importlib
import io
import multiprocessing
import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import cast

import numpy as np
from msgspec import Struct

from snakedoop import layout
from snakedoop.files import replacing
from snakedoop.generate.chunk import Chunk, Entity, Row, as_rows
from snakedoop.model.inputs import InputTable
from snakedoop.model.tables import Table

CHUNK_ROWS = 50_000
FIRST_ID = {"real": 1, "full": 1_000_001}


class Draw(Struct, frozen=True):
    seed: int
    scale: int


@dataclass(frozen=True)
class _ChunkSpec:
    """A picklable description of one chunk, for a worker process to generate."""

    dataset: str
    table: str
    draw: Draw
    rows: range


def generate(
    dataset: str, table: InputTable, draw: Draw | None, threads: int, target: Path
) -> None:
    chunks = _chunks(dataset, table, draw, threads)
    with replacing(target) as draft:
        if table.generated_pattern == layout.RAW_DOCUMENTS:
            _write_documents(chunks, draft)
        else:
            with draft.open("w", encoding="utf-8", newline="") as file:
                file.write(",".join(table.names) + "\n")
                file.writelines(chunks)


def _entity(table: str) -> Entity:
    return cast(Entity, importlib.import_module(f"snakedoop.generate.{table}"))


def _as_csv(rows: Iterable[Row]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _make_csv(spec: _ChunkSpec) -> str:
    stream = zlib.crc32(f"{spec.dataset}/{spec.table}".encode())
    rng = np.random.default_rng([spec.draw.seed, stream, spec.rows.start])
    index = np.arange(spec.rows.start, spec.rows.stop, dtype=np.int64)
    chunk = Chunk(index, spec.draw.scale, FIRST_ID[spec.dataset], rng)
    return _as_csv(as_rows(_entity(spec.table).rows(chunk)))


def _chunks(dataset: str, table: Table, draw: Draw | None, threads: int) -> Iterator[str]:
    entity = _entity(table.name)
    if draw is None:
        yield _as_csv(entity.exact())
        return
    edges = entity.EDGE_CASES if dataset == "real" else ()
    # Other tables may refer to any key of a unique table, so there the edge cases are extra rows.
    size = entity.size(draw.scale) - (0 if table.unique else len(edges))
    specs = [
        _ChunkSpec(dataset, table.name, draw, range(start, min(start + CHUNK_ROWS, size)))
        for start in range(0, size, CHUNK_ROWS)
    ]
    yield from (
        _in_parallel(specs, threads) if min(threads, len(specs)) > 1 else map(_make_csv, specs)
    )
    yield _as_csv(edges)


def _in_parallel(specs: list[_ChunkSpec], threads: int) -> Iterator[str]:
    """Yield the chunks in order, with only a few of them in memory at a time."""
    with ProcessPoolExecutor(threads, multiprocessing.get_context("spawn")) as pool:
        pending: deque[Future[str]] = deque()
        for spec in specs:
            pending.append(pool.submit(_make_csv, spec))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _write_documents(chunks: Iterator[str], folder: Path) -> None:
    folder.mkdir()
    for chunk in chunks:
        for document, rows in groupby(csv.reader(io.StringIO(chunk)), itemgetter(0)):
            (folder / document).parent.mkdir(exist_ok=True)
            with (folder / document).open("a", encoding="utf-8") as file:
                file.writelines(f"{line}\n" for _, line in rows)
