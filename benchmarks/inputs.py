"""The benchmark's input files. Each is generated once and then reused."""

from pathlib import Path

import duckdb
import numpy as np

from benchmarks.make_data import queries, write
from snakedoop.files import replacing

_TEXT_FILES = 10
_VOCABULARY = 200_000


def tables(root: Path, rows: int, names: tuple[str, ...]) -> Path:
    folder = root / f"rows-{rows}"
    for name in names:
        if not (folder / f"{name}.csv").exists():
            with replacing(folder / f"{name}.csv") as draft:
                write(queries(rows)[name], draft)
    return folder


def trips(root: Path, rows: int) -> Path:
    target = root / f"rows-{rows}/trips.csv"
    if not target.exists():
        columns = "'C' || hash(i, 1) % 8 as carrier, hash(i, 2) % 240 as minutes"
        with replacing(target) as draft:
            write(f"select {columns} from range({rows}) t(i)", draft)
    return target


def scattered(whole: Path, files: int) -> Path:
    """Split a CSV file into `files` files of consecutive rows, and return their folder."""
    folder = whole.with_name(f"{whole.stem}-in-{files}")
    if not folder.exists():
        header, *rows = whole.read_bytes().splitlines(keepends=True)
        each = len(rows) // files
        with replacing(folder) as draft:
            draft.mkdir()
            for n in range(files):
                (draft / f"{n:05}.csv").write_bytes(b"".join([header, *rows[n * each :][:each]]))
    return folder


def export(clean: Path) -> Path:
    """Return a copy of the attendance file with CRLF, semicolons and day-first dates."""
    target = clean.with_name("export.csv")
    if not target.exists():
        with replacing(target) as draft:
            options = "delimiter ';', new_line '\\r\\n', timestampformat '%d/%m/%Y %H:%M:%S'"
            duckdb.execute(
                f"copy (from read_csv(?)) to '{draft}' (format csv, {options})", [str(clean)]
            )
    return target


def texts(root: Path, size: int) -> Path:
    """Return a folder with ten copies of a text whose words follow Zipf's law."""
    folder = root / f"text-{size}"
    if folder.exists():
        return folder
    rng = np.random.default_rng(1)
    letters = np.array(list("abcdefghijklmnopqrstuvwxyz"))
    lengths = (2 + np.log(1 + rank) * 0.6 + rng.integers(3) for rank in range(_VOCABULARY))
    words = np.array(["".join(rng.choice(letters, int(n))) for n in lengths], dtype=object)
    text = bytearray()
    while len(text) < size // _TEXT_FILES:
        lines = words[(_VOCABULARY ** rng.random((1000, 12))).astype(int) - 1]
        text += "".join(
            f"{' '.join(w[:5]).capitalize()}, {' '.join(w[5:])}.\n" for w in lines
        ).encode()
    with replacing(folder) as draft:
        draft.mkdir()
        for number in range(_TEXT_FILES):
            (draft / f"{number}.txt").write_bytes(text)
    return folder
