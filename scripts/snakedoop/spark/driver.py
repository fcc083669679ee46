"""Starting Spark's driver process and sending it queries."""

import importlib.metadata
import importlib.util
import json
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from snakedoop import logs
from snakedoop.engines.choice import find_jdk
from snakedoop.engines.client_log import cause_in
from snakedoop.engines.yarn import Yarn
from snakedoop.errors import UserError, timed_out
from snakedoop.layout import COMMAND, WORKER_SCRIPTS
from snakedoop.model.budget import Budget
from snakedoop.model.settings import Properties
from snakedoop.processes.message_process import MessageProcess
from snakedoop.processes.workspace import SHORT_LIVED_JVM, Workspace
from snakedoop.properties import format_properties
from snakedoop.spark.placement import SparkTarget, on_this_machine, on_yarn
from snakedoop.temporary import private_folder

_MIN_JDK = 17
_SECONDS_TO_STOP = 20
_BYTES_PER_PARTITION, _BYTES_PER_EXECUTOR, _MAX_EXECUTORS = 32 << 20, 1 << 30, 50
_SMALL_INPUT = 16 << 20
DRIVER_MB = 1024
# The results depend on these, so the user cannot override them.
_FIXED_SETTINGS = {
    "spark.sql.ansi.enabled": "true",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.decimalOperations.allowPrecisionLoss": "false",
    "spark.sql.runSQLOnFiles": "false",
    "spark.sql.variable.substitute": "false",
    "spark.sql.files.ignoreCorruptFiles": "false",
    "spark.sql.files.ignoreMissingFiles": "false",
    "spark.sql.catalogImplementation": "in-memory",
}
_DEFAULT_SETTINGS = {
    "spark.authenticate": "true",  # its driver listens for the executors
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.driver.memory": f"{DRIVER_MB}m",
    # A site may list codecs of its vendor's, which this Hadoop lacks.
    "spark.hadoop.io.compression.codecs": "org.apache.hadoop.io.compress.DefaultCodec",
}
_SUBMIT_ARGS = "PYSPARK_SUBMIT_ARGS=--properties-file spark.conf pyspark-shell"
_OTHER_SPARK_VARIABLES = ("SPARK_HOME", "SPARK_CONF_DIR", "SPARK_REMOTE")


class SparkError(UserError):
    """Spark has refused a query, or failed on it."""


class Spark:
    def __init__(self, driver: MessageProcess, shipped: str, budget: Budget) -> None:
        self.shipped = shipped  # the URI of the files that it was sent
        self._driver, self._budget = driver, budget
        self._deadline = budget.seconds and time.monotonic() + budget.seconds

    def rows(self, query: str) -> list[Any]:
        return self._request({"sql": query})

    def view(self, name: str, query: str, stored: bool = False) -> dict[str, str]:
        """Create a view and return its columns' types. A `stored` view is computed only once."""
        return dict(self._request({"sql": query, "view": name, "stored": stored}))

    def read(self, name: str, kind: str, globs: list[str], **options: str) -> dict[str, str]:
        """Create a view of files, with `_metadata`. Partition folders do not become columns."""
        options |= {"recursiveFileLookup": "true"}
        return dict(
            self._request({"paths": globs, "format": kind, "options": options, "view": name})
        )

    def _request(self, request: Mapping[str, object]) -> list[Any]:
        left = self._deadline and max(self._deadline - time.monotonic(), 0.01)
        reply = self._driver.exchange({"request": json.dumps(request).encode()}, left)
        if reply and "answer" in reply:
            return list(json.loads(reply["answer"]))
        if self._budget.minutes and self._deadline and time.monotonic() >= self._deadline:
            raise timed_out("The oracle, Spark,", self._budget.minutes)
        reply_text = b"".join((reply or {}).values()).decode(errors="replace")
        logs.transcript.info(f"{json.dumps(request)[:5000]}\n{reply_text}\n")
        if reply and "error" in reply:
            raise SparkError(_root_cause(reply_text))
        self._driver.stop()
        logs.transcript.info(self._driver.last_output)
        cause = cause_in(self._driver.last_output + reply_text)
        raise UserError(f"Spark {'could not start' if reply else 'ended early'}: {cause}")


def _root_cause(error: str) -> str:
    """Return the innermost cause of a Spark error, in one line."""
    causes = re.findall(r"(?m)^Caused by: (.*)|Most recent failure:.*?\): (.*)", error)
    own = re.sub(r"^An error occurred while calling .*\n: ", "", error.strip())
    cause = "".join(causes[-1]) if causes else own.partition("\n")[0]
    return re.sub(r"^\S+Exception: |\[[A-Z_.]+\] | SQLSTATE: .*| Use `try_.*", "", cause)[:600]


def require_spark() -> None:
    if not all(map(importlib.util.find_spec, ("pyspark", "sqlglot"))):
        extra = "-r envs/requirements-spark.txt" if COMMAND == "./run" else "'snakedoop[spark]'"
        pip = ".venv/bin/pip" if COMMAND == "./run" else "pip"
        raise UserError(f"`oracle: spark` needs PySpark and sqlglot: {pip} install {extra}")


@contextmanager
def started(
    cluster: SparkTarget, label: str, files: Path, size: int, budget: Budget
) -> Iterator[Spark]:
    """Start Spark with a copy of the folder `files`, and size it to read `size` bytes."""
    engine = cluster.engine
    with ExitStack() as stack:
        if isinstance(engine, Yarn):
            space = stack.enter_context(engine.workspace())
            launch = stack.enter_context(on_yarn(engine, space, cluster, f"{label}+spark", files))
        else:
            space = Workspace(stack.enter_context(private_folder()), find_jdk())
            launch = on_this_machine(space, files, budget)
        if 0 < space.jdk.version < _MIN_JDK:
            raise UserError(f"Spark needs a JDK of {_MIN_JDK} or newer. Name one in JAVA_HOME.")
        defaults = _DEFAULT_SETTINGS | _settings_for_size(label, size, budget) | launch.settings
        settings = {**defaults, **_user_settings(cluster.properties), **_FIXED_SETTINGS}
        # In a private file, since a command line shows a password to all.
        (space.folder / "spark.conf").write_text(format_properties(settings), "utf-8")
        for script in (Path(__file__).with_name("spark_worker.py"), WORKER_SCRIPTS / "messages.py"):
            space.add(script.name, script)
        space.send()
        unset = [word for name in (*_OTHER_SPARK_VARIABLES, *launch.unset) for word in ("-u", name)]
        driver = MessageProcess(
            space, ["env", *unset, _SUBMIT_ARGS, *launch.command, "spark_worker.py"]
        )
        try:
            yield Spark(driver, launch.shipped, budget)
        except KeyboardInterrupt:
            driver.stop()
            raise
        finally:
            driver.stop(_SECONDS_TO_STOP)


def _settings_for_size(label: str, size: int, budget: Budget) -> dict[str, str]:
    short_lived = ("driver", "executor", "yarn.am") if size < _SMALL_INPUT else ()
    return {
        "spark.driver.extraJavaOptions": "-XX:+UseSerialGC",
        **{f"spark.{jvm}.extraJavaOptions": " ".join(SHORT_LIVED_JVM) for jvm in short_lived},
        "spark.app.name": f"snakedoop {label}",
        "spark.sql.shuffle.partitions": str(budget.threads + size // _BYTES_PER_PARTITION),
        "spark.executor.instances": str(min(1 + size // _BYTES_PER_EXECUTOR, _MAX_EXECUTORS)),
    }


def _user_settings(properties: Properties) -> dict[str, object]:
    queue = properties.get("mapreduce.job.queuename")
    return dict[str, object]({"spark.yarn.queue": queue} if queue else {}) | {
        name if name.startswith("spark.") else f"spark.hadoop.{name}": value
        for name, value in properties.items()
    }
