"""Libraries that Maven fetches, on this machine."""

import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from snakedoop.build.image import hadoop_versions
from snakedoop.build.machine_cache import cached_file, writing_cache_file
from snakedoop.errors import MachineError
from snakedoop.processes.workspace import Jdk, Workspace
from snakedoop.temporary import private_folder

# Hadoop's client has these itself, and a second copy would clash.
_CLIENT_GROUPS = ("org.apache.hadoop", "org.slf4j", "ch.qos.reload4j", "log4j")
# Only Hadoop's daemons use these.
_SERVER_GROUPS = (
    *("org.eclipse.jetty", "com.sun.jersey", "com.github.pjfanning", "javax.servlet.jsp"),
    *("org.apache.kerby", "org.apache.curator", "org.apache.zookeeper", "io.netty", "dnsjava"),
    *("org.bouncycastle", "com.jcraft", "io.dropwizard.metrics", "org.xerial.snappy"),
)
_POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>snakedoop</groupId><artifactId>libraries</artifactId><version>1</version>
<dependencies>{}</dependencies>
<build><plugins><plugin><artifactId>maven-dependency-plugin</artifactId><version>3.8.1</version>
</plugin></plugins></build></project>"""


def classpath_of(pom: bytes, purpose: str) -> list[str]:
    cached = cached_file("classpath", pom)
    if cached and cached.exists() and all(map(os.path.exists, entries := _entries(cached))):
        return entries
    if not shutil.which("mvn"):
        raise MachineError(f"It takes Maven on this machine to fetch {purpose}. Install it.")
    with private_folder() as folder:
        (folder / "pom.xml").write_bytes(pom)
        command = ["mvn", "--batch-mode", "--quiet", "-DclasspathOnly"]
        command += ["-Dmdep.outputFile=classpath", "dependency:build-classpath"]
        Workspace(folder, Jdk()).run(command).required(
            f"fetch {purpose} with Maven (the first run needs the network)"
        )
        if cached := cached_file("classpath", pom):  # by now there is a repository
            with writing_cache_file(cached) as draft:
                shutil.copyfile(folder / "classpath", draft)
        return _entries(folder / "classpath")


def _entries(classpath: Path) -> list[str]:
    return [*filter(None, classpath.read_text(encoding="utf-8").strip().split(os.pathsep))]


def libraries(coordinates: Sequence[str]) -> list[Path]:
    """Fetch the artifacts and their dependencies, and return the JARs."""
    return _resolved(coordinates, _CLIENT_GROUPS, ", ".join(coordinates))


def hadoop_classpath_libraries() -> list[Path]:
    """Fetch the libraries of `hadoop classpath`, such as Guava, which Maven's client shades."""
    common = f"org.apache.hadoop:hadoop-common:{hadoop_versions()['HADOOP_VERSION']}"
    return _resolved([common], (*_CLIENT_GROUPS, *_SERVER_GROUPS), "the libraries that Hadoop uses")


def _resolved(coordinates: Sequence[str], without: Sequence[str], purpose: str) -> list[Path]:
    exclusions = "".join(
        f"<exclusion><groupId>{group}</groupId><artifactId>*</artifactId></exclusion>"
        for group in without
    )
    dependencies = (
        "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version>".format(
            *library.split(":")
        )
        + f"<exclusions>{exclusions}</exclusions></dependency>"
        for library in coordinates
    )
    found = map(Path, classpath_of(_POM.format("".join(dependencies)).encode(), purpose))
    return [
        jar for jar in found if not re.match(r"hadoop-(common|client|core|mapreduce)", jar.name)
    ]
