"""Choosing the engine from the `engine` setting and the programs that this machine has."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from snakedoop.build.image import Image, image_on
from snakedoop.engines.cluster import Cluster, client_home
from snakedoop.engines.container import Container
from snakedoop.engines.local import Local
from snakedoop.engines.simulator.engine import Simulator
from snakedoop.errors import UserError
from snakedoop.model.config import Config, ContainerSettings
from snakedoop.model.engine import Engine
from snakedoop.processes.workspace import Jdk

_VERSION_OPTIONS = ("-XshowSettings:properties", "-version")
_INSTALL = "`apt install default-jdk-headless maven` or `brew install openjdk maven`"


def choose(config: Config, probe: bool = True) -> tuple[Engine, str]:
    """Return the engine and the reason for it. Without `probe`, a missing engine is no error."""
    if config.engine == "auto":
        return _first_available(config)
    if config.engine == "simulator":
        return Simulator(), "Python stands in for Hadoop, and no Java is run"
    try:
        if config.engine == "local":
            return _local(), "Hadoop runs in-process, on this machine's JDK"
        if config.engine == "container":
            engine = _container(config)
            return engine, f"HDFS and YARN run in a {engine.runtime} container"
        cluster = _cluster()
        return cluster, f"jobs go to the cluster of {cluster.conf_dir}"
    except UserError as cause:
        if probe:
            raise UserError(f"The {config.engine} engine cannot run: {cause}.") from None
        placeholders = {
            "local": Local(Jdk()),
            "container": _container_of(config, ""),
            "cluster": Cluster(Jdk(), ""),
        }
        return placeholders[config.engine], str(cause)


def _first_available(config: Config) -> tuple[Engine, str]:
    try:
        return _local(), "chosen because a JDK and Maven are here"
    except UserError as error:
        no_java = error
    try:
        engine = _container(config)
    except UserError as no_container:
        return Simulator(), f"NO JAVA IS RUN, because {no_java}; and {no_container}"
    return engine, f"chosen because {engine.runtime} answers and {no_java}"


def _output_of(*command: str) -> str | None:
    try:
        done = subprocess.run(command, capture_output=True, timeout=20, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return (done.stdout + done.stderr).decode(errors="replace") if done.returncode == 0 else None


def find_jdk() -> Jdk:
    home = os.environ.get("JAVA_HOME")
    for folder in [str(Path(home, "bin"))] if home else [None, *_homebrew_jdks()]:
        javac = shutil.which("javac", path=folder)
        # Run it, since macOS has stubs for both programs. `java` answers faster than `javac`.
        answer = javac and _output_of(str(Path(javac).with_name("java")), *_VERSION_OPTIONS)
        if javac and answer is not None:
            version = re.search(r'version "(?:1\.)?(\d+)', answer)
            java_home = "".join(re.findall(r"java\.home = (.*)", answer))
            major = int(version[1]) if version else 0
            return Jdk(os.path.abspath(Path(javac).parent), major, java_home)
    place = f" in JAVA_HOME ({home})" if home else ""
    raise UserError(f"there is no JDK{place} (install one, 11 or newer: {_INSTALL})")


def _homebrew_jdks() -> list[str]:
    """Return the bin folders of Homebrew's JDKs, which Homebrew does not put on the PATH."""
    configured = os.environ.get("HOMEBREW_PREFIX")
    prefixes = [configured] if configured else ["/opt/homebrew", "/usr/local"]
    kegs = (keg for prefix in prefixes for keg in sorted(Path(prefix).glob("opt/openjdk*")))
    return [str(keg / "bin") for keg in kegs]


def _need_maven() -> None:
    if not shutil.which("mvn"):
        raise UserError(f"there is no Maven (install it: {_INSTALL})")


def _local() -> Local:
    engine = Local(find_jdk())
    _need_maven()
    return engine


def image_of(settings: ContainerSettings) -> Image:
    return image_on(os.environ.get("SNAKEDOOP_BASE_IMAGE") or settings.base_image)


def find_runtime(settings: ContainerSettings) -> str:
    runtimes = [settings.runtime] if settings.runtime else ["docker", "podman"]
    for runtime in runtimes:
        if _output_of(runtime, "ps") is not None:
            return runtime
    raise UserError(f"no container runtime answers (install or start {' or '.join(runtimes)})")


def _container_of(config: Config, runtime: str) -> Container:
    return Container(runtime, image_of(config.container), config.container.publish_ui)


def _container(config: Config) -> Container:
    return _container_of(config, find_runtime(config.container))


def _cluster() -> Cluster:
    hadoop = _installed_client()
    conf_dir = os.environ.get("HADOOP_CONF_DIR") or (hadoop and _conf_dir_of(hadoop))
    if not conf_dir or not Path(conf_dir, "core-site.xml").is_file():
        raise UserError("set HADOOP_CONF_DIR to the folder with the cluster's core-site.xml")
    if not hadoop:
        _need_maven()
    return Cluster(find_jdk(), os.path.abspath(conf_dir), hadoop and os.path.abspath(hadoop))


def _installed_client() -> str | None:
    if not (home := os.environ.get("HADOOP_HOME")):
        return shutil.which("hadoop")
    if not os.access(Path(home, "bin/hadoop"), os.X_OK):
        raise UserError(f"HADOOP_HOME ({home}) has no bin/hadoop: correct it, or unset it")
    return f"{home}/bin/hadoop"


def _conf_dir_of(hadoop: str) -> str | None:
    entries = re.split(r"[:\n]", _output_of(hadoop, "classpath") or "")
    folders = [*filter(None, entries), str(client_home(hadoop) / "etc/hadoop")]
    return next((folder for folder in folders if os.path.isfile(f"{folder}/core-site.xml")), None)
