"""Where Spark runs, and how its libraries and our files get there."""

import importlib.metadata
import importlib.util
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from snakedoop import logs
from snakedoop.engines.container import Container
from snakedoop.engines.yarn import (
    QUICK_FAILOVER,
    Hdfs,
    Yarn,
    application_tag,
    folder_for,
    home_uri_in,
)
from snakedoop.files import files_in, size_of
from snakedoop.model.budget import Budget
from snakedoop.model.engine import Engine
from snakedoop.model.settings import Properties
from snakedoop.processes.workspace import LAUNCHER_NAME, Workspace
from snakedoop.scratch import scratch_folder


class SparkTarget(Struct, frozen=True):
    """Where Spark runs."""

    engine: Engine
    properties: Properties = {}  # Hadoop's, and those of Spark's that start with `spark.`
    launcher: Path | None = None  # on YARN
    classpath: list[str] = []


class SparkLaunch(Struct):
    settings: dict[str, str]
    command: list[str]  # what follows `env`, up to the script
    shipped: str
    unset: tuple[str, ...] = ()


def _python(space: Workspace) -> list[str]:
    return [f"JAVA_HOME={space.jdk.home}", f"PYSPARK_PYTHON={sys.executable}", sys.executable, "-B"]


def on_this_machine(space: Workspace, files: Path, budget: Budget) -> SparkLaunch:
    (space.folder / "shipped").symlink_to(files.resolve())
    settings = {"spark.master": f"local[{budget.threads}]", "spark.local.dir": str(space.folder)}
    command, shipped = ["SPARK_LOCAL_IP=127.0.0.1", *_python(space)], f"file:{space.folder}/shipped"
    return SparkLaunch(settings, command, shipped, unset=("HADOOP_CONF_DIR", "YARN_CONF_DIR"))


@contextmanager
def on_yarn(
    engine: Yarn, space: Workspace, cluster: SparkTarget, label: str, files: Path
) -> Iterator[SparkLaunch]:
    assert cluster.launcher
    space.add(LAUNCHER_NAME, cluster.launcher)
    space.send()
    hdfs = engine.hdfs(space, cluster.classpath)
    tag, folder = application_tag(label), folder_for(label)
    home_uri = home_uri_in(hdfs.prepare(tag, folder))
    settings = {
        "spark.master": "yarn",
        "spark.yarn.tags": tag,
        "spark.yarn.stagingDir": f"{home_uri}/{folder}",
        "spark.yarn.maxAppAttempts": "1",
        **{f"spark.hadoop.{name}": value for name, value in QUICK_FAILOVER.items()},
        "spark.hadoop.yarn.timeline-service.enabled": "false",  # PySpark has no client for it
    }
    if isinstance(engine, Container):
        for package in ("pyspark", "py4j"):
            for name, file in files_in(_folder_of(package)).items():
                space.add(name, file, executable="/bin/" in name)
        settings["spark.yarn.jars"] = f"local:{space.visible_path}/pyspark/jars/*"
        command = ["SPARK_LOCAL_IP=127.0.0.1", *space.python, "-B"]
    else:
        if not {"spark.yarn.jars", "spark.yarn.archive"} & {*cluster.properties}:
            settings["spark.yarn.jars"] = f"{home_uri}/{_uploaded_jars(hdfs, tag, folder)}/*"
        command = [f"HADOOP_CONF_DIR={space.site_folders[0]}", *_python(space)]
    try:
        if any(files.iterdir()):
            hdfs.put(files, f"{folder}/files/sent/all")
        yield SparkLaunch(settings, command, f"{home_uri}/{folder}/files/sent/all")
    finally:
        hdfs.clear(tag, folder)


def _folder_of(package: str) -> Path:
    found = importlib.util.find_spec(package)
    assert found
    assert found.origin
    return Path(found.origin).parent


def _uploaded_jars(hdfs: Hdfs, tag: str, folder: str) -> str:
    """Upload Spark's JARs once per version. Spark would upload them for every application."""
    name = f"spark/{importlib.metadata.version('pyspark')}/jars"
    with scratch_folder() as links:
        for jar in (_folder_of("pyspark") / "jars").glob("*.jar"):
            (links / jar.name).symlink_to(jar)
        if f"Lost: {name}\n" in hdfs.prepare(tag, folder, name, str(size_of(links))):
            logs.progress.info("sending Spark to the cluster")
            hdfs.put(links, name)
    return name
