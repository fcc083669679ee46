"""Hub tables as SQL sees them."""

import csv
from pathlib import Path

from snakedoop import sql
from snakedoop.model.tables import Table


def scan(table: Table, hub: Path, scratch: Path) -> str:
    """The table's rows, typed. An empty cell is null, but an empty line of text is ''."""
    if table.form == "files":
        rows = sql.scan_typed(hub, table.columns)
        return f"select file, number, coalesce(line, '') as line from {rows}"
    if table.form != "lines":
        return f"from {sql.scan_typed(hub, table.columns)}"
    # Hadoop ends a line at LF, CR or CRLF, as Python does here. DuckDB cannot mix them.
    quoted = scratch / f"{len(list(scratch.iterdir()))}.csv"
    with hub.open(encoding="utf-8") as text, quoted.open("w", encoding="utf-8", newline="") as copy:
        writer = csv.writer(copy, lineterminator="\n", quoting=csv.QUOTE_ALL)
        writer.writerow(table.names)
        writer.writerows([line.removesuffix("\n")] for line in text)
    return f"select coalesce(line, '') as line from {sql.scan_text(quoted, table.names)}"
