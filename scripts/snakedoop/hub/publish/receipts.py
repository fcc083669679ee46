"""The files beside each hub table: its receipt, its checksum and its sample."""

from itertools import islice
from pathlib import Path

from snakedoop import layout
from snakedoop.files import replacing, write_json, write_text
from snakedoop.freshness.digests import sha256
from snakedoop.hub.reconcile.dates_alone import beside
from snakedoop.model.listing import Listing
from snakedoop.model.plan import HubTable
from snakedoop.model.receipt import Account, Receipt
from snakedoop.model.tables import Table
from snakedoop.ownership import is_ours

SAMPLE_ROWS = 100


def write_receipt(
    dataset: str,
    table: Table,
    hub: Path,
    account: Account,
    set_aside: dict[str, int],
    remote: Listing | None = None,
    changed_in_sources: int = 0,
) -> None:
    place, lines = HubTable(dataset, table.name), table.form == "lines"
    sample = Path(place.path(layout.SAMPLE_LINES if lines else layout.SAMPLE))
    with hub.open("rb") as file, replacing(sample) as draft:
        draft.write_bytes(b"".join(islice(file, SAMPLE_ROWS if lines else 1 + SAMPLE_ROWS)))
    size, columns, digest = hub.stat().st_size, len(table.columns), sha256(hub)
    write_text(Path(place.path(layout.DIGEST)), f"{digest}  {hub.name}\n")
    dates = sha256(beside(hub)) if table.time_of_key and is_ours(beside(hub)) else None
    receipt = Receipt(*place, str(hub), account.kept, columns, size, digest, account, set_aside)
    receipt.dates_sha256, receipt.remote = dates, remote
    receipt.changed_in_sources = changed_in_sources
    write_json(Path(place.path(layout.RECEIPT)), receipt)
