"""The table that SQL and a Python mapper get for an input which other programs get as a folder."""

from pathlib import Path

from snakedoop import sql
from snakedoop.errors import UserError
from snakedoop.hadoop_files import data_files
from snakedoop.hub.publish.own_files import write_lines_table
from snakedoop.model.budget import Budget
from snakedoop.model.task import Input
from snakedoop.proof.output_rows import load_output


def write_table_of_folder(given: Input, target: Path, budget: Budget) -> int:
    """Returns the number of its rows."""
    if given.table.form == "files":
        return write_lines_table(data_files(given.folder), target).kept
    with sql.connect(budget) as db:
        for error in load_output(db, given.folder, given.table):
            raise UserError(error)
        sql.copy_csv(db, given.table.names, "from actual order by rowid", target)
        return int(sql.one(db, "select count(*) from actual"))
