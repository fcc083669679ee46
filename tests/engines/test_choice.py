"""Which engine `auto` takes, and what is said of a missing program."""

import shutil

import pytest

from harness import ATTENDANCE, TIME_SLOTS
from snakedoop.build.toolchain import find_toolchain
from snakedoop.engines.choice import choose
from snakedoop.engines.cluster import Cluster
from snakedoop.errors import UserError
from snakedoop.model.config import Config
from snakedoop.processes.workspace import Jdk


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """A PATH with only the given programs, each of which exits with its status."""

    def with_programs(**statuses):
        for name, status in statuses.items():
            (tmp_path / name).write_text(f"#!/bin/sh\nexit {status}\n")
            (tmp_path / name).chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path))
        monkeypatch.setenv("HOMEBREW_PREFIX", str(tmp_path))
        for variable in ("JAVA_HOME", "HADOOP_HOME", "HADOOP_CONF_DIR"):
            monkeypatch.delenv(variable, raising=False)

    return with_programs


@pytest.mark.parametrize(
    ("programs", "engine", "words"),
    [
        ({"java": 0, "javac": 0, "mvn": 0, "docker": 0}, "local", "a JDK and Maven"),
        ({"java": 1, "javac": 1, "mvn": 0, "docker": 0}, "container", "docker answers"),
        ({"java": 0, "javac": 0, "docker": 1, "podman": 0}, "container", "no Maven"),
        ({"java": 0, "mvn": 0, "docker": 1}, "simulator", "NO JAVA IS RUN"),
    ],
)
def test_auto_takes_the_first_that_answers(machine, programs, engine, words):
    machine(**programs)
    chosen, why = choose(Config(), probe=True)
    assert (chosen.name, words in why) == (engine, True)


@pytest.mark.parametrize(
    ("engine", "programs", "words"),
    [
        ("local", {"mvn": 0}, "no JDK (install"),
        ("local", {"java": 0, "javac": 0}, "no Maven (install"),
        ("container", {"docker": 1}, "install or start docker or podman"),
        ("cluster", {}, "set HADOOP_CONF_DIR"),
    ],
)
def test_a_missing_program_gets_one_line(machine, engine, programs, words):
    machine(**programs)
    with pytest.raises(UserError) as caught:
        choose(Config(engine=engine), probe=True)
    assert words in str(caught.value)
    assert "\n" not in str(caught.value)


def test_a_jdk_of_homebrew_is_found_behind_apples_stubs(machine, tmp_path, monkeypatch):
    machine(java=1, javac=1, mvn=0)
    (keg := tmp_path / "brew/opt/openjdk/bin").mkdir(parents=True)
    for program in ("java", "javac"):
        shutil.copy(tmp_path / "mvn", keg / program)
    monkeypatch.setenv("HOMEBREW_PREFIX", str(tmp_path / "brew"))
    assert choose(Config())[0].jdk.folder == str(keg)


def test_a_hadoop_on_the_path_is_the_clusters_client_and_names_its_settings(machine, tmp_path):
    machine(java=0, javac=0, hadoop=0)
    (conf := tmp_path / "conf").mkdir()
    (conf / "core-site.xml").touch()
    (tmp_path / "hadoop").write_text(f"#!/bin/sh\necho '{conf}:/lib/*'\n")
    engine = choose(Config(engine="cluster"))[0]
    assert (engine.client, engine.conf_dir) == (str(tmp_path / "hadoop"), str(conf))


def test_a_classpath_as_long_as_a_real_clusters_is_taken_whole(tmp_path):
    jars = [f"/share/hadoop/common/lib/library-{number}.jar" for number in range(1000)]
    (client := tmp_path / "bin/hadoop").parent.mkdir()
    client.write_text(f"#!/bin/sh\necho {':'.join(jars)}\n")
    client.chmod(0o755)
    assert find_toolchain(Cluster(Jdk(), str(tmp_path), str(client))).classpath == jars


def test_a_machine_with_no_java_runs_the_simulator_and_says_so(project):
    (project / "bin").mkdir()
    for program in ("bash", "env"):
        (project / "bin" / program).symlink_to(shutil.which(program))
    project.environment = {"PATH": str(project / "bin"), "JAVA_HOME": None, "LC_ALL": "C"}
    project.supply("auto", attendance=ATTENDANCE)
    assert "No Java was run" in project.passes().output
    assert project.table("time_slots") == TIME_SLOTS
