"""What counts in a folder of a table's files."""

import re
from collections.abc import Iterable

from snakedoop.errors import UserError

# What programs leave in folders, beside names with a leading dot.
_OF_DESKTOPS = r"~\$.*|Thumbs\.db|desktop\.ini|__MACOSX"
_OF_HADOOP_AND_SPARK = (
    r"_(SUCCESS|FAILURE|DONE|MANIFEST|temporary|logs|(common_|spark_)?metadata|(started|committed)_.*)"
    r"|_(impala_insert_staging|orc_acid_version|tmp\..*)|.*_\$folder\$"
)
HIDDEN = rf"\..*|{_OF_DESKTOPS}|{_OF_HADOOP_AND_SPARK}"
# A table with one of these keeps the files of its old versions beside those of the present one.
_LOGS_OF_VERSIONS = {"_delta_log": "Delta Lake", ".hoodie": "Hudi"}


def is_backup(name: str, sources: Iterable[str]) -> bool:
    """Whether it is a backup, such as a.csv~, that no source asks for, as `*.bak` would."""
    ending = re.search(r"(~|\.bak|\.orig|\.\w+#)$", name, re.IGNORECASE)
    return ending is not None and not any(source.endswith(ending[0]) for source in sources)


def refuse_versioned(folder: object, subfolders: Iterable[str]) -> None:
    for kind in filter(None, map(_LOGS_OF_VERSIONS.get, subfolders)):
        raise UserError(
            f"The source {folder} is a {kind} table, whose files hold deleted rows too. Write"
            " it out as plain Parquet, as Spark's `df.write.parquet(FOLDER)` does."
        )
