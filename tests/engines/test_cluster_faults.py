"""The report still passes when parts of the cluster die. Each test proves its fault."""

import pytest

pytestmark = pytest.mark.yarn
BLOCKS = 3


def task(kind):
    """A shell command that waits for a task's JVM, and leaves its id in $task."""
    return f"until task=$(pgrep -o -f '^/usr/lib/jvm.*YarnChild.*_{kind}_0'); do sleep 0.05; done"


def survive(cluster, fault, **hadoop):
    """Return the job's counters, and what the fault printed."""
    project = cluster.project("work", **hadoop)
    process = project.start("validate")
    try:
        printed = cluster.shell(fault)
    finally:
        run = project.finish(process)
    assert run.status == 0, run.output
    assert "cache_join on mine: application_" in run.output
    assert f"number of splits:{BLOCKS}" in project.log("run.mine.cache_join")
    assert (
        project.check("cache_join")["engine"],
        project.check("cache_join")["matching_rows"],
    ) == ("cluster", 1000)
    return project.record("cache_join")["counters"][0]["Job Counters"], printed


def test_a_map_attempt_dies(cluster):
    counters, _ = survive(cluster, f"{task('m')}; kill -9 $task")
    assert (counters["Failed map tasks"], counters["Launched map tasks"]) == (1, BLOCKS + 1)


@pytest.mark.extended
def test_a_reduce_attempt_dies(cluster):
    counters, _ = survive(cluster, f"{task('r')}; kill -9 $task")
    assert (counters["Failed reduce tasks"], counters["Launched reduce tasks"]) == (1, 2)


@pytest.mark.extended
def test_a_node_manager_is_killed(cluster):
    node = "node=$(grep -aom1 'nodemanager[0-9]' /proc/$task/cmdline | head -1)"
    survive(cluster, f"{task('m')}; {node}; kill -9 $(cat /var/log/hadoop/$node.pid)")
    events = cluster.shell(
        "grep -oE 'RUNNING to LOST|unregistered successfully' /var/log/hadoop/resourcemanager.log"
    )
    assert events.splitlines() == ["RUNNING to LOST", "unregistered successfully"]


@pytest.mark.extended
def test_a_data_node_is_killed(cluster):
    # Readers may all pick the other DataNode. But the job's history is written to both, so one
    # mapper is held until that file is open, and the job cannot end without meeting the dead node.
    flushing = {"mapreduce.jobhistory.complete-event.flush-timeout": 100}
    being_written = "/var/lib/hadoop/datanode1/current/*/current/rbw/blk_*"
    fault = (
        f"{task('m')}; kill -STOP $task; until grep -qs Avro- {being_written}; do sleep 0.1;"
        " done; kill -9 $(cat /var/log/hadoop/datanode1.pid); kill -CONT $task"
    )
    survive(cluster, fault, properties=flushing)
    failures = cluster.shell(
        "grep -rhE 'Failed to connect|Excluding datanode|Error Recovery'"
        " /var/log/hadoop/nodemanager*/"
    )
    assert "127.0.0.1:9901" in failures


@pytest.mark.extended
def test_a_straggler_is_overtaken_by_a_speculative_attempt(cluster):
    speculation = {"mapreduce.map.speculative": True, "mapreduce.reduce.speculative": True}
    started = (
        "until grep -rqs 'Processing split' /var/log/hadoop/nodemanager*/*/$container; do :; done"
    )
    container = "container=$(grep -aom1 'container_[0-9_]*' /proc/$task/cmdline | head -1)"
    counters, _ = survive(
        cluster, f"{task('m')}; {container}; {started}; kill -STOP $task", properties=speculation
    )
    assert counters["Killed map tasks"] >= 1
    assert cluster.shell("grep -rh 'We launched . speculations' /var/log/hadoop/nodemanager*/")


@pytest.mark.extended
def test_three_directories_submit_at_once(cluster):
    projects = [cluster.project(f"work{n}", lookups=100 * n) for n in (1, 2, 3)]
    started = [project.start("validate") for project in projects]
    for number, (project, process) in enumerate(zip(projects, started, strict=True), 1):
        run = project.finish(process)
        assert run.status == 0, run.output
        assert len(project.table("cache_join")) == 100 * number
    events = cluster.shell(
        "grep -oE 'Storing application with id|unregistered successfully'"
        " /var/log/hadoop/resourcemanager.log"
    )
    assert events.splitlines()[:3] == ["Storing application with id"] * 3
