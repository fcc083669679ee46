"""A hard link to the final database, so that it survives a failed attempt to rebuild it."""

import contextlib
import os
from pathlib import Path

from snakedoop.files import replacing
from snakedoop.layout import DATABASE, STATE

_LAST_DATABASE = STATE / "last-database"


def back_up_database() -> None:
    """Hard-link the final database, before Snakemake deletes it to rebuild it."""
    with contextlib.suppress(OSError):
        os.link(DATABASE, _LAST_DATABASE)


def restore_database() -> None:
    if _LAST_DATABASE.exists() and not os.path.lexists(DATABASE):
        with replacing(Path(DATABASE)) as draft:
            os.link(_LAST_DATABASE, draft)
    _LAST_DATABASE.unlink(missing_ok=True)
