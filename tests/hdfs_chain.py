"""Files in a test cluster's HDFS, and two jobs on them: Java, and Streaming on its result."""

from benchmarks.lab_cluster import FOR_SPARK

from proving import job_folder, word_job, words_java

NOTES = "hdfs:///data/notes"
TIMES_SQL = "select n as times, count(*) as words from words group by n"
COUNTING = {"mapper": "awk '{ print $2 \"\\t\" 1 }'", "reducer": "awk -f sum.awk"}
SUM = '{ n[$1] += $2 } END { for (key in n) print key "\\t" n[key] }'
# Lines that trials never see, since they take a few stretches of a file.
MANY = 200_000


def chain_in(cluster, name):
    cluster.shell(f"""
        hadoop fs -mkdir -p /data/notes/more
        echo 'the cat saw the dog' | hadoop fs -put - /data/notes/a.txt
        seq {MANY} | sed 's/.*/the emu/; {MANY // 3}s/emu/yak/' |
            hadoop fs -put - /data/notes/more/b
        """)
    project = cluster.project(name, lookups=0)
    word_job({"Words.java": words_java()}, folder=project / "words", java={})
    declared = {"inputs": {"words": "result"}, "output": {"times": "integer", "words": "integer"}}
    job_folder(
        project / "times",
        {"sum.awk": SUM},
        TIMES_SQL,
        streaming=COUNTING,
        key=["times"],
        **declared,
    )
    project.configure(
        engine="cluster",
        hadoop={"properties": FOR_SPARK},
        job_folders=["words", "times"],
        datasets={"mine": {"notes": NOTES}},
    )
    return project
