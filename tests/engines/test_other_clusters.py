"""The cluster engine on clusters that are not like its own image."""

import os
import re
import zipfile

import pytest

from harness import edit
from hdfs_chain import chain_in

pytestmark = [pytest.mark.yarn, pytest.mark.extended]

WORDS = "results/tables/mine/words.csv"
ON_SPARK = ("results/tables/mine/words.receipt.json", "--config", "oracle=spark")


def with_properties(properties):
    return "--config", f"hadoop={{properties: {properties}}}"


@pytest.mark.parametrize("cluster", ["3.3.6"], indirect=True)
def test_an_older_hadoop_without_its_client_and_with_it_on_the_path(cluster):
    assert "Hadoop 3.3.6" in cluster.shell("hadoop version")
    # The image has the options of a new JDK in its settings, which not every cluster has.
    site = cluster.conf_dir / "mapred-site.xml"
    edit(site, "--add-opens=java.base/java.lang=ALL-UNNAMED", "")
    project = chain_in(cluster, "work")
    project.passes()
    assert "hadoop-client-api-3.4" in project.log("run.mine.words")

    path = f"{cluster.folder}/hadoop/bin:{os.environ['PATH']}"
    project.environment |= {"PATH": path, "HADOOP_CONF_DIR": None}
    project.passes(*ON_SPARK)
    assert "bin/hadoop jar" in project.log("run.mine.words")


@pytest.mark.parametrize("cluster", ["kerberos"], indirect=True)
def test_a_secured_cluster_without_a_ticket_and_with_one(cluster):
    project = chain_in(cluster, "work")
    realm = cluster.copy_out("/etc/krb5.conf", "krb5.conf")
    project.environment |= {
        "JAVA_TOOL_OPTIONS": f"-Djava.security.krb5.conf={realm}",
        "KRB5CCNAME": str(cluster.folder / "ticket"),
    }
    run = project.run("validate")
    assert (run.status, run.output.count("and there is none. Run kinit.")) == (1, 1), run.output

    cluster.shell("kinit -k -t /kerberos/keytab -c /tmp/ticket analyst")
    cluster.copy_out("/tmp/ticket", "ticket")
    project.passes()
    assert "Kind: HDFS_DELEGATION_TOKEN" in project.log("run.mine.times")
    project.passes(*ON_SPARK)
    assert "/user/analyst/" in (project / ON_SPARK[0]).read_text()


def test_three_resource_managers_a_vendors_codec_and_another_working_directory(cluster):
    # Nothing listens where the first two are.
    managers = {
        f"yarn.resourcemanager.{service}.{manager}": f"localhost:{port + shift}"
        for manager, shift in (("a", 10), ("b", 20), ("c", 0))
        for service, port in (
            ("address", 8032),
            ("scheduler.address", 8030),
            ("webapp.address", 8088),
        )
    }
    site = cluster.conf_dir / "yarn-site.xml"
    site.write_text(re.sub(r"resourcemanager\.connect\.", "unset.", site.read_text()))
    on = {"yarn.resourcemanager.ha.enabled": True, "yarn.resourcemanager.ha.rm-ids": "a,b,c"}
    cluster.tell_clients("yarn", managers | on | {"yarn.resourcemanager.cluster-id": "lab"})
    lzo, compress = (
        "com.hadoop.compression.lzo.LzopCodec",
        "mapreduce.output.fileoutputformat.compress",
    )
    cluster.tell_clients("core", {"io.compression.codecs": lzo})
    cluster.tell_clients("mapred", {compress: True, f"{compress}.codec": lzo})
    project = chain_in(cluster, "work")
    moved = 'job.setWorkingDirectory(new Path("/")); job.setJarByClass'
    edit(project / "words/Words.java", "job.setJarByClass", moved)
    project.write("notes/a", "the cat\n")
    with zipfile.ZipFile(project / "own.zip", "w") as archive:
        archive.writestr("one", "1")
    reading = """{ n += $2 } END { getline one < "own/one"; print one "\\t" n }"""
    project.write("times/sum.awk", reading)
    own = with_properties({"tmparchives": f"file://{project / 'own.zip'}#own"})
    project.passes("validate", *own, "trials=none", "datasets={mine: {notes: notes}}")
    assert project.table("times") == [["1", "2"]]


def test_an_application_master_that_cannot_start_says_why(cluster):
    project = chain_in(cluster, "work")
    run = project.run(WORDS, *with_properties({"mapreduce.application.classpath": "/none"}))
    cause = "could not start: Error: Could not find or load main class org.apache.hadoop"
    assert (run.status, cause in run.output) == (1, True), run.output
