"""Which files of a source folder are data, and which are skipped."""

import re
from collections.abc import Iterable

from snakedoop.errors import UserError

# Files that tools leave in folders, in addition to dot files.
_DESKTOP_FILES = r"~\$.*|Thumbs\.db|desktop\.ini|__MACOSX"
_MARKER_FILES = (
    r"_(SUCCESS|FAILURE|DONE|MANIFEST|temporary|logs|(common_|spark_)?metadata|(started|committed)_.*)"
    r"|_(impala_insert_staging|orc_acid_version|tmp\..*)|.*_\$folder\$"
)
HIDDEN = rf"\..*|{_DESKTOP_FILES}|{_MARKER_FILES}"
# A table with one of these folders stores the files of old versions beside the current ones.
_TRANSACTION_LOGS = {"_delta_log": "Delta Lake", ".hoodie": "Hudi"}


def is_backup(name: str, sources: Iterable[str]) -> bool:
    """Return whether the file is a backup (a.csv~) that no source requests (as `*.bak` does)."""
    ending = re.search(r"(~|\.bak|\.orig|\.\w+#)$", name, re.IGNORECASE)
    return ending is not None and not any(source.endswith(ending[0]) for source in sources)


def refuse_versioned(folder: object, subfolders: Iterable[str]) -> None:
    for kind in filter(None, map(_TRANSACTION_LOGS.get, subfolders)):
        raise UserError(
            f"The source {folder} is a {kind} table, whose files hold deleted rows too. Write"
            " it out as plain Parquet, as Spark's `df.write.parquet(FOLDER)` does."
        )
