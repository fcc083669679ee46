"""Which engine runs the jobs, and where its programs are."""

import hashlib
import platform
from pathlib import Path
from typing import Literal

from msgspec import Struct


class Engine(Struct, frozen=True, omit_defaults=True):
    name: Literal["local", "container", "cluster", "simulator"]
    jdk: str = ""  # the folder with java and javac
    jdk_version: int = 0
    hadoop_home: str | None = None  # a cluster's own client
    conf_dir: str | None = None
    runtime: str = ""  # docker or podman

    @property
    def has_hdfs(self) -> bool:
        return self.name in ("container", "cluster")


def directory_id() -> str:
    """Names what this working directory owns elsewhere: a container, a place in HDFS."""
    identity = f"{platform.node()}:{Path.cwd()}".encode(errors="surrogateescape")
    return hashlib.sha256(identity).hexdigest()[:16]
