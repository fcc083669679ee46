"""Converting a source to a hub table."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from snakedoop.files import remove, replacing
from snakedoop.hub.publish.receipts import write_receipt
from snakedoop.layout import REJECTED
from snakedoop.model.budget import Budget
from snakedoop.model.inputs import IngestRequest, InputTable
from snakedoop.model.source import Source, SourceFile


def ingest(
    dataset: str,
    table: InputTable,
    source: Source,
    files: Sequence[SourceFile],
    on_bad_rows: Literal["stop", "quarantine"],
    budget: Budget,
    hub: Path,
) -> None:
    rejected = Path(REJECTED.format(dataset=dataset, table=table.name))
    remove(rejected)
    quarantine = rejected if on_bad_rows == "quarantine" else None
    with replacing(hub) as draft:
        account = table.ingest(IngestRequest(source, files, hub, quarantine, budget), draft)
    set_aside = {str(rejected): account.rejected} if account.rejected else {}
    write_receipt(dataset, table, hub, account, set_aside)
