from pathlib import Path

import pytest

from harness import read_rows
from snakedoop.generate import dataset
from snakedoop.inputs.builtin import TABLES

pytestmark = pytest.mark.usefixtures("here")


def generate(name, table, seed=42, scale=2000, threads=1):
    target = Path(f"{name}.{table}.{seed}.{threads}")
    draw = None if name == "exact" else dataset.Draw(seed, scale)
    dataset.generate(name, TABLES[table], draw, threads, target)
    return target


def test_the_seed_alone_decides_the_bytes(monkeypatch):
    monkeypatch.setattr(dataset, "CHUNK_ROWS", 300)
    alone = generate("full", "attendance").read_bytes()
    assert alone.count(b"\n") == 2001
    assert generate("full", "attendance", threads=3).read_bytes() == alone
    assert generate("full", "attendance", seed=43).read_bytes() != alone


@pytest.mark.parametrize(
    ("name", "scale"), [("exact", 0), ("real", 5000), ("real", 1), ("full", 9000)]
)
def test_tables_agree_with_each_other(name, scale):
    tables = {n: table for n, table in TABLES.items() if table.kind == "rows"}
    rows = {n: read_rows(generate(name, n, scale=scale)) for n in tables}
    for table in tables.values():
        assert {len(row) for row in rows[table.name]} == {len(table.columns)}
        for place, column in enumerate(table.columns):
            if column.refers_to:
                keys = {"", *(row[0] for row in rows[column.refers_to])}
                known = [row[place] in keys for row in rows[table.name]]
                # Lookups of unknown flights and books by unknown authors are there on purpose.
                assert (
                    sum(known) > len(known) * 0.7
                    if table.name in ("cache", "books")
                    else all(known)
                )
