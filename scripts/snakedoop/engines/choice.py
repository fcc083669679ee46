"""Settling the `engine` setting against the programs that this machine has."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from snakedoop.config.model import Config
from snakedoop.engines.engine import Engine
from snakedoop.errors import UserError

_INSTALL = "`apt install default-jdk-headless maven` or `brew install openjdk maven`"


def choose(config: Config, probe: bool) -> tuple[Engine, str]:
    """The engine, and a sentence on why. Without `probe`, one named outright is not looked for."""
    if config.engine == "auto":
        return _first_that_answers(config)
    if config.engine == "simulator":
        return Engine("simulator"), "Python stands in for Hadoop, and no Java is run"
    try:
        if config.engine == "local":
            return _local(), "Hadoop runs in-process, on this machine's JDK"
        if config.engine == "container":
            engine = _container(config)
            return engine, f"HDFS and YARN run in a {engine.runtime} container"
        engine = _cluster()
        return engine, f"jobs go to the cluster of {engine.conf_dir}"
    except UserError as lack:
        if probe:
            raise UserError(f"The {config.engine} engine cannot run: {lack}.") from None
        return Engine(config.engine), str(lack)


def _first_that_answers(config: Config) -> tuple[Engine, str]:
    try:
        return _local(), "chosen because a JDK and Maven are here"
    except UserError as error:
        no_java = error
    try:
        engine = _container(config)
    except UserError as no_container:
        return Engine("simulator"), f"NO JAVA IS RUN, because {no_java}; and {no_container}"
    return engine, f"chosen because {engine.runtime} answers and {no_java}"


def _answer(*command: str) -> str | None:
    try:
        done = subprocess.run(command, capture_output=True, timeout=20, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return (done.stdout + done.stderr).decode(errors="replace") if done.returncode == 0 else None


def _jdk() -> tuple[str, int]:
    """The folder of its programs, and its version."""
    home = os.environ.get("JAVA_HOME")
    javac = shutil.which("javac", path=str(Path(home, "bin")) if home else None)
    # macOS has stubs in the place of both programs. `java` answers sooner than `javac` does.
    answer = javac and _answer(str(Path(javac).with_name("java")), "-version")
    if javac is None or answer is None:
        place = f" in JAVA_HOME ({home})" if home else ""
        raise UserError(f"there is no JDK{place} (install one, 11 or newer: {_INSTALL})")
    version = re.search(r'version "(?:1\.)?(\d+)', answer)
    return os.path.abspath(Path(javac).parent), int(version[1]) if version else 0


def _need_maven() -> None:
    if not shutil.which("mvn"):
        raise UserError(f"there is no Maven (install it: {_INSTALL})")


def _local() -> Engine:
    engine = Engine("local", *_jdk())
    _need_maven()
    return engine


def _container(config: Config) -> Engine:
    runtimes = [config.container.runtime] if config.container.runtime else ["docker", "podman"]
    for runtime in runtimes:
        if _answer(runtime, "ps") is not None:
            return Engine("container", runtime=runtime)
    raise UserError(f"no container runtime answers (install or start {' or '.join(runtimes)})")


def _cluster() -> Engine:
    home = os.environ.get("HADOOP_HOME") or None
    conf_dir = os.environ.get("HADOOP_CONF_DIR") or (home and f"{home}/etc/hadoop")
    if not conf_dir or not Path(conf_dir, "core-site.xml").is_file():
        raise UserError("set HADOOP_CONF_DIR to the folder with the cluster's core-site.xml")
    if not home:
        _need_maven()
    elif not os.access(Path(home, "bin/hadoop"), os.X_OK):
        raise UserError(f"HADOOP_HOME ({home}) has no bin/hadoop: correct it, or unset it")
    return Engine("cluster", *_jdk(), home and os.path.abspath(home), os.path.abspath(conf_dir))
