"""Steps are forked from one server, and jobs that allow it take turns in one JVM."""

import os
import re
import signal

import psutil
import pytest

from harness import ATTENDANCE, TIME_SLOTS, wait_for
from held_job import has_ended, start_and_hold, with_slow_job
from proving import WORDS_SQL, word_job, words_java

pytestmark = pytest.mark.slow

# Each has the same classes and the same resource, with other contents.
STATIC_STATE = """
  static int runs;
  static String mark() throws IOException {
    try (java.io.InputStream in = Words.class.getResource("mark.txt").openStream()) {
      return "" + (char) in.read() + runs + System.getProperty("left", "");
    }
  }
"""
RUN = "int status = job.waitForCompletion(true) ? 0 : 1;"
TELL = (
    "runs++; System.out.println("
    '"JVM " + java.lang.management.ManagementFactory.getRuntimeMXBean().getName());'
)
ORDINARY = f'{RUN} System.setProperty("left", "behind"); System.exit(status);'
ONE_AT_A_TIME = ("validate", "--cores", "1")


def with_jobs(project, endings, share=True, **hadoop):
    for mark, ending in endings.items():
        java = words_java("word + mark()", TELL + ending)
        files = {
            "src/Words.java": java.replace("class Words {", "class Words {" + STATIC_STATE),
            "src/mark.txt": mark,
        }
        sql = WORDS_SQL.replace("select word,", f"select word || '{mark}1' as word,")
        word_job(files, sql, project / f"jobs/{mark}", java={"share_jvm": share})
    project.write("notes/a.txt", "the cat\nthe dog\n")
    project.configure(
        engine="local",
        job_folders=["jobs/*"],
        datasets={"mine": {"notes": "notes"}},
        trials="none",
        hadoop={"memory_mb": 512} | hadoop,  # so that a small machine has room for one to stand by
    )


def jvms(project, jobs):
    return [int(re.search(r"JVM (\d+)@", project.log(f"run.mine.{job}"))[1]) for job in jobs]


def is_gone(pid):
    try:
        return has_ended(psutil.Process(pid))
    except psutil.NoSuchProcess:
        return True


def test_jobs_in_one_jvm_see_nothing_of_one_another(project):
    with_jobs(project, dict.fromkeys("abc", ORDINARY))
    project.passes(*ONE_AT_A_TIME)
    (jvm,) = set(jvms(project, "abc"))
    assert project.table("c") == [["catc1", "1"], ["dogc1", "1"], ["thec1", "2"]]
    counters = [project.record(job)["counters"][0]["File System Counters"] for job in "abc"]
    read = [of_job["FILE: Number of bytes read"] for of_job in counters]
    assert max(read) < 1.1 * min(read)
    wait_for(lambda: is_gone(jvm), seconds=10)


@pytest.mark.parametrize(
    ("share", "options"), [(False, []), (True, ["--resources", "mem_mb=2000"])]
)
def test_no_jvm_is_shared_unasked_or_beyond_the_users_limit(project, share, options):
    with_jobs(project, dict.fromkeys("ab", ORDINARY), share)
    project.passes(*ONE_AT_A_TIME, *options)
    assert len(set(jvms(project, "ab"))) == 2


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        ('throw new IllegalStateException("no luck");', "no luck"),
        (RUN + "Runtime.getRuntime().halt(3);", "The job failed"),
        ("while (true) { Thread.sleep(50); }", "Words.main(Words.java:"),
        (RUN + "new java.util.Timer(); System.exit(status);", None),
        (RUN + 'org.apache.log4j.MDC.put("held", new byte[100 << 20]);', None),
    ],
    ids=["throws", "halts", "is stuck", "leaves a thread", "leaves the heap full"],
)
def test_a_jvm_that_a_job_has_spoilt_is_not_used_again(project, ending, cause):
    minutes = 0.1 if "while" in ending else None
    with_jobs(project, dict.fromkeys("ab", ending), timeout_minutes=minutes)
    run = project.run(*ONE_AT_A_TIME)
    assert run.status == (1 if cause else 0), run.output
    for job in "ab" if cause else "":
        assert cause in project.check(job)["errors"][0]
    used = jvms(project, "ab")
    assert len(set(used)) == 2
    wait_for(lambda: all(map(is_gone, used)), seconds=10)


def test_a_step_that_is_killed_fails_alone(project):
    with_slow_job(project)
    run, job = start_and_hold(project)
    step = job.parent()
    assert "snakedoop.processes.fork_server" in step.cmdline()
    for process in (step, job):
        os.kill(process.pid, signal.SIGKILL)
    ended = project.finish(run)
    assert (ended.status, "run mine/slow ended without a cause" in ended.output) == (1, True)
    (project / "hold").unlink()
    assert project.passes().steps == {"run.mine.slow", "check.mine.slow", "validation_report"}


def test_steps_run_on_their_own_where_there_can_be_no_socket(project, tmp_path):
    (too_long := tmp_path / ("x" * 120)).mkdir()
    project.environment = {"TMPDIR": str(too_long)}
    project.supply(attendance=ATTENDANCE)
    project.passes()
    assert project.table("time_slots") == TIME_SLOTS
    assert "SharedJvm" not in project.log("run.mine.time_slots")
