"""Running the oracle and the comparison on Spark. Only counts and the first differences return."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from snakedoop import sql
from snakedoop.engines.file_service import file_service
from snakedoop.errors import UserError
from snakedoop.hadoop_files import Readable, data_files
from snakedoop.model.budget import Budget
from snakedoop.model.inputs import Input
from snakedoop.model.listing import Listing, RemoteFile
from snakedoop.model.output import Output
from snakedoop.model.task import Expected, Task
from snakedoop.model.verdict import DetailedVerdict
from snakedoop.proof.differences import IN_ORDER, write_differences
from snakedoop.proof.judge import DIFFERENCES, RESULT, build_verdict, constructed_rows, write_result
from snakedoop.proof.output_rows import is_compared, load_output, nothing_compared
from snakedoop.proof.resource_tables import create_resource_table
from snakedoop.scratch import scratch_folder
from snakedoop.spark.dialect import name, spark_type
from snakedoop.spark.driver import Spark, started
from snakedoop.spark.oracle import create_expected, spark_views
from snakedoop.spark.placement import SparkTarget
from snakedoop.spark.queries import SparkQueries, users_sql
from snakedoop.spark.reading import view_lines, view_output

FIRST_DIFFERENCES = 1000
_CONSTRUCTED = "snakedoop_constructed"

# Opens files directly: their first bytes give the format, and Spark would read them whole.
Opener = Callable[[Listing], Mapping[RemoteFile, Readable]]


class SparkComparison:
    """The comparison of one output. The constructor raises the errors that do not need Spark."""

    def __init__(
        self,
        task: Task,
        inputs: Sequence[Input],
        output: Output,
        constructed: Path | None = None,
        budget: Budget = Budget(),
    ) -> None:
        self._task, self._inputs, self._output, self._budget = task, inputs, output, budget
        self._constructed = constructed
        self._views, self._db = spark_views(task, budget), SparkQueries(task)
        self._tables: dict[str, str] = {}  # the file name of each table that is sent to Spark
        self._parts: dict[str, tuple[str, Path]] = {}  # each local part's sent name and path

    @property
    def bytes(self) -> int:
        remote = self._output.record.remote
        return sum(given.bytes for given in self._inputs) + (remote.bytes if remote else 0)

    def pack(self, folder: Path) -> None:
        """Put the local files that Spark needs into `folder`. Tables go as DuckDB reads them."""
        task = self._task
        with sql.connect(self._budget) as db, scratch_folder() as scratch:
            local = (given for given in self._inputs if not given.remote)
            tables = {g.table.name: g.table.scan(g.file, scratch) for g in local}
            for file, declared in task.resource_tables.items():
                create_resource_table(db, file, declared)
                tables[file.stem] = f"from {sql.name(file.stem)}"
            if self._constructed:
                tables[_CONSTRUCTED] = constructed_rows(task.output, self._constructed)
            for number, (table, query) in enumerate(tables.items()):
                self._tables[table] = f"{number}.parquet"
                db.execute(f"copy ({query}) to {sql.text(folder / f'{number}.parquet')}")
        for number, (part, file) in enumerate(data_files(self._output.folder).items()):
            self._parts[part] = f"part{number}{file.suffix * file.suffix[1:].isalnum()}", file
            (folder / self._parts[part][0]).symlink_to(file.resolve())

    def answer(self, spark: Spark, opener: Opener) -> Expected:
        """Run the oracle, leaving its rows in the view `expected`."""
        for table, file in self._tables.items():
            spark.read("snakedoop_sent", "parquet", [f"{spark.shipped}/{file}"])
            spark.view(name(table), "select * except (_metadata) from snakedoop_sent")
        inputs = [self._view_input(spark, opener, given) for given in self._inputs]
        create_expected(spark, self._task, self._views)
        if self._constructed:
            spark.view("constructed", f"select * from {_CONSTRUCTED}")
        return Expected(Path(), inputs, self._constructed)

    def judge(self, spark: Spark, opener: Opener, evidence: Path | None = None) -> DetailedVerdict:
        task, db, expected = self._task, self._db, self.answer(spark, opener)
        db.spark = spark
        remote = self._output.record.remote
        parts = opener(remote) if remote else self._sent_parts(spark)
        compared = {
            f: content for f, content in parts.items() if is_compared(f.name, task.output.read)
        }
        errors = nothing_compared([file.name for file in parts], task.output.read)
        errors += view_output(spark, "actual", task.output, compared, task.rules.canonical_text)
        verdict, differs = build_verdict(db, db.task, expected, self._output, errors, users_sql)
        if evidence and differs:
            self._write_first_differences(evidence / DIFFERENCES)
        return replace(verdict, oracle="spark", output_at=str(remote or ""))

    def write_result(self, target: Path) -> None:
        """Write the result as Parquet. The output must be on this machine."""
        task = self._task
        with sql.connect(self._budget) as db:
            load_output(db, self._output.folder, task.output, task.rules.canonical_text)
            sql.confine(db, [], target.parent)
            sql.set_variables(db, task.settings)
            write_result(db, task, self._budget, target)

    def _sent_parts(self, spark: Spark) -> dict[RemoteFile, Readable]:
        return {
            RemoteFile(f"{spark.shipped}/{sent}", part, 0, 0): file
            for part, (sent, file) in self._parts.items()
        }

    def _view_input(self, spark: Spark, opener: Opener, given: Input) -> Input:
        """Create a view of a remote input, and count its rows if `mapped_once` needs them."""
        table = given.table
        if not given.remote:
            return given
        if not table.is_result:
            view_lines(spark, table.name, given.remote.files)
        else:
            for error in view_output(spark, "snakedoop_result", table, opener(given.remote)):
                raise UserError(error)
            typed = (
                f"cast({name(c.name)} as {spark_type(c)}) as {name(c.name)}" for c in table.columns
            )
            spark.view(name(table.name), f"select {', '.join(typed)} from snakedoop_result")
        if table.name not in self._task.rules.mapped_once:
            return given
        return replace(given, rows=spark.rows(f"select count(*) from {name(table.name)}")[0][0])

    def _write_first_differences(self, target: Path) -> None:
        columns = 'difference, "key", number, place, "column", actual, expected'
        rows = self._db.execute(f"select {columns} {IN_ORDER} limit {FIRST_DIFFERENCES}").fetchall()
        with sql.connect(self._budget) as db:
            db.execute("""
                create temp table differences (difference varchar, "key" varchar, number bigint,
                    place bigint, "column" varchar, actual varchar, expected varchar)""")
            db.executemany("insert into differences values (?, ?, ?, ?, ?, ?, ?)", rows)
            write_differences(db, target)


def judge_on_spark(
    case: SparkComparison, cluster: SparkTarget, label: str, budget: Budget, evidence: Path | None
) -> DetailedVerdict:
    with scratch_folder() as files, _opener(cluster) as opener:
        case.pack(files)
        with started(cluster, label, files, case.bytes, budget) as spark, users_sql("Spark failed"):
            verdict = case.judge(spark, opener, evidence)
    if evidence and verdict.passed and not verdict.output_at:
        case.write_result(evidence / RESULT)
    return verdict


@contextmanager
def _opener(cluster: SparkTarget) -> Iterator[Opener]:
    with ExitStack() as stack:
        service = cache(
            lambda: stack.enter_context(file_service(cluster.engine, cluster.properties))
        )
        yield lambda listing: {at.file: at for at in service().files(listing).values()}
