"""Clusters run Java 8 and Hadoop as old as 3.0."""

import subprocess
import zipfile

import pytest

from harness import CHECKOUT

pytestmark = pytest.mark.slow

JAVA_8 = 52


def test_the_sources_compile_against_hadoop_3_0(tmp_path):
    maven = ["mvn", "-B", "-q", "-f", CHECKOUT / "java/pom.xml", "-DclasspathOnly"]
    old = "org.apache.hadoop:hadoop-client-api:3.0.0"
    subprocess.run(
        [*maven, "dependency:copy", f"-Dartifact={old}", f"-DoutputDirectory={tmp_path}"],
        check=True,
    )
    streaming = ["dependency:copy-dependencies", "-DincludeArtifactIds=hadoop-streaming"]
    subprocess.run([*maven, *streaming, f"-DoutputDirectory={tmp_path}"], check=True)
    sources = (CHECKOUT / "java/src/main").rglob("*.java")
    options = [
        "--release",
        "8",
        "-encoding",
        "UTF-8",
        "-proc:none",
        "-cp",
        f"{tmp_path}/*",
        "-d",
        tmp_path,
    ]
    done = subprocess.run(["javac", *options, *sources], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_jar_is_java_8_bytecode_and_holds_its_own_job_alone(project):
    project.passes("results/jars/cache_join.jar", "--config", "engine=local")
    with zipfile.ZipFile(project / "results/jars/cache_join.jar") as jar:
        assert {name.split("/")[1] for name in jar.namelist()} == {"cache", "common"}
        assert {jar.read(name)[7] for name in jar.namelist()} == {JAVA_8}
