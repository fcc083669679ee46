"""The cluster engine: what it keeps in HDFS, and how it fails."""

import json
import os
import signal
import socket

import pytest

from harness import ATTENDANCE, CACHE, edit, wait_for


def uploaded(project):
    logs = (project / "results/logs/latest/steps").rglob("*.log")
    lines = (line for log in logs for line in log.read_text().splitlines())
    return sorted(line.rpartition("/")[2] for line in lines if line.startswith("Uploaded: "))


@pytest.mark.yarn
@pytest.mark.extended
def test_hdfs_gets_only_what_it_lacks_and_loses_only_what_is_ours(cluster):
    project = cluster.project("work", lookups=10)
    project.passes()
    assert uploaded(project) == ["cache.csv", "flights.csv"]
    flights = json.loads((project / "data/hdfs/mine/flights.json").read_text())["path"]
    home, place = "/user/root", "/".join(flights.split("/")[:2])
    hdfs = "HADOOP_USER_NAME=root hadoop fs"
    assert (
        cluster.shell(f"{hdfs} -stat %A {place}; {hdfs} -touchz {home}/snakedoop/theirs")
        == "rwx------\n"
    )

    project.write("cache.csv", CACHE)
    project.passes()
    assert uploaded(project) == ["cache.csv"]
    files = [
        line.split()[-1]
        for line in cluster.shell(f"{hdfs} -ls -R {home}/snakedoop").splitlines()
        if line[0] == "-"
    ]
    assert [file.rpartition("/")[2] for file in files] == ["cache.csv", "flights.csv", "theirs"]

    # Now through the cluster's own client, and with no Maven.
    cluster.shell(f"{hdfs} -rm {flights}")
    project.environment["HADOOP_HOME"] = str(cluster.folder / "hadoop")
    project.passes()
    assert uploaded(project) == ["flights.csv"]
    assert "mvn" not in project.log("hadoop")
    assert "bin/hadoop jar" in project.log("run.mine.cache_join")

    table = (project / "results/tables/mine/cache_join.csv").read_bytes()
    project.prefix = []
    for engine in ("local", "container"):
        project.passes("validate", "--config", f"engine={engine}")
        assert project.check("cache_join")["engine"] == engine
        assert (project / "results/tables/mine/cache_join.csv").read_bytes() == table


@pytest.mark.yarn
@pytest.mark.extended
def test_ctrl_c_kills_the_application(cluster):
    project = cluster.project("work")
    process = project.start("validate")
    wait_for(lambda: "Submitted application" in project.log("run.mine.cache_join"))
    os.killpg(process.pid, signal.SIGINT)
    assert project.finish(process).status != 0
    assert cluster.shell("grep 'from KILLING to FINAL_SAVING' /var/log/hadoop/resourcemanager.log")


@pytest.mark.yarn
@pytest.mark.extended
@pytest.mark.parametrize("language", ["java", "python"])
def test_a_failing_task_shows_its_cause(cluster, language):
    project = cluster.project("work", lookups=0, properties={"mapreduce.map.maxattempts": 1})
    project.passes("new-job", "totals", *["--python"] * (language == "python"))
    if language == "java":
        source, place = project / "totals/src/example/TotalMinutes.java", "TotalMinutes.java:27"
        edit(source, "parseLong(cells.get(1))", "parseLong(cells.get(0))")
        edit(source, "waitForCompletion(true)", "waitForCompletion(false)")
    else:
        edit(project / "totals/job.py", 'row["carrier"]', 'row["airline"]')
        place = "job.py:4"
    run = project.run("validate", "--configfile", "totals/sample.yaml")
    assert (run.status, place in run.output) == (1, True), run.output


def on_cluster(project, **site):
    entries = "".join(
        f"<property><name>{n}</name><value>{v}</value></property>" for n, v in site.items()
    )
    project.write("conf/core-site.xml", f"<configuration>{entries}</configuration>")
    project.environment = {"HADOOP_CONF_DIR": str(project / "conf"), "HADOOP_HOME": None}
    project.supply("cluster", attendance=ATTENDANCE)


@pytest.fixture
def silent_port():
    """Takes connections, and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()[1]


@pytest.mark.slow
def test_a_cluster_that_does_not_answer(project, silent_port):
    on_cluster(project, **{"fs.defaultFS": f"hdfs://127.0.0.1:{silent_port}"})
    run = project.run("validate")
    assert run.output.count(f"HDFS at hdfs://127.0.0.1:{silent_port} did not answer") == 1
    assert (run.status, project.report()["passed"]) == (1, False)


@pytest.mark.slow
def test_a_missing_kerberos_ticket(project, silent_port):
    site = {
        "fs.defaultFS": f"hdfs://127.0.0.1:{silent_port}",
        "hadoop.security.authentication": "kerberos",
    }
    on_cluster(project, **site)
    project.environment["KRB5CCNAME"] = str(project / "no-ticket")
    assert "Run kinit" in project.run("validate").output
