"""Turning a source into a hub table."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from snakedoop import sql
from snakedoop.files import remove, replacing
from snakedoop.hadoop_files import data_files
from snakedoop.hub.formats.prose import write_documents, write_lines
from snakedoop.hub.publish.own_files import copy_files, write_lines_table
from snakedoop.hub.publish.receipts import write_receipt
from snakedoop.hub.reconcile.dates_alone import beside
from snakedoop.hub.reconcile.tabular import write_table
from snakedoop.layout import REJECTED
from snakedoop.model.budget import Budget
from snakedoop.model.source import Source, SourceFile
from snakedoop.model.tables import Table
from snakedoop.model.task import Input

_MEGABYTES_A_COLUMN = 4  # which DuckDB needs to convert one, however few the rows are


def ingest(
    dataset: str,
    table: Table,
    source: Source,
    files: Sequence[SourceFile],
    on_bad_rows: Literal["stop", "quarantine"],
    budget: Budget,
    hub: Path,
) -> None:
    rejected = Path(REJECTED.format(dataset=dataset, table=table.name))
    remove(rejected)
    with replacing(hub) as draft:
        if table.form == "documents":
            account = write_documents(source, files, table, draft)
        elif table.form == "files":
            notes = copy_files(files, folder := Input(table, hub).folder)
            account = write_lines_table(data_files(folder), draft)
            account.notes += notes
        elif table.form == "lines":
            account = write_lines(source, files, draft)
        else:
            quarantine = rejected if on_bad_rows == "quarantine" else None
            memory_mb = max(budget.memory_mb, _MEGABYTES_A_COLUMN * len(table.columns))
            with sql.connect(replace(budget, memory_mb=memory_mb)) as db:
                account = write_table(db, source, files, table, draft, beside(hub), quarantine)
    set_aside = {str(rejected): account.rejected} if account.rejected else {}
    write_receipt(dataset, table, hub, account, set_aside)
