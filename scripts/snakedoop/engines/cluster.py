"""The cluster engine: the user's own HDFS and YARN."""

import os
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import ClassVar

from snakedoop.engines.local import Local
from snakedoop.engines.yarn import Hdfs, Yarn, required
from snakedoop.errors import UserError
from snakedoop.model.jar import PORTABLE_RELEASE
from snakedoop.processes.workspace import Jdk, Workspace
from snakedoop.temporary import private_folder


def client_home(hadoop: str) -> Path:
    return Path(hadoop).resolve().parents[1]


class Cluster(Yarn, frozen=True):
    name: ClassVar[str] = "cluster"
    runs_tasks_here: ClassVar[bool] = False
    release: ClassVar[int | None] = PORTABLE_RELEASE
    jdk: Jdk
    conf_dir: str
    client: str | None = None  # the cluster's own `hadoop`

    @property
    def has_hadoop_classpath(self) -> bool:
        return bool(self.client)

    @contextmanager
    def workspace(self) -> Iterator[Workspace]:
        with private_folder() as folder:
            yield _ClientWorkspace(folder, self)

    def trial_workspace(self) -> AbstractContextManager[Workspace]:
        """Return a local workspace that has none of the cluster's settings."""
        return Local(self.jdk).workspace()

    def await_cluster(self, hdfs: Hdfs) -> None:
        probe = hdfs.ask("probe")
        if obstacle := re.search(r"(?m)^Obstacle: (.*)", probe.output):
            raise UserError(f"The cluster cannot be used: {obstacle[1]}")
        required(probe, "reach the cluster")


class _ClientWorkspace(Workspace):
    def __init__(self, folder: Path, cluster: Cluster) -> None:
        super().__init__(folder, cluster.jdk)
        self._cluster = cluster
        self.hadoop = cluster.client
        self.site_folders = [cluster.conf_dir]

    def _environment(self) -> dict[str, str]:
        environment = super()._environment()
        if not self.hadoop:
            return environment
        streaming = client_home(self.hadoop).glob("share/hadoop/tools/lib/hadoop-streaming*")
        extra = [*filter(None, [environment.get("HADOOP_CLASSPATH")]), *map(str, streaming)]
        return environment | {
            "JAVA_HOME": self.jdk.home,
            "HADOOP_CLASSPATH": os.pathsep.join(extra),
            "HADOOP_CONF_DIR": self._cluster.conf_dir,
            "HADOOP_ROOT_LOGGER": "INFO,console",  # progress and counters are read there
        }
