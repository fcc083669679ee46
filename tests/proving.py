"""Job folders written in a line, and proven in this process without the workflow."""

import gzip
from functools import cache
from pathlib import Path

import yaml

from harness import read_rows
from snakedoop.config.job_folders import load_job
from snakedoop.engines.choice import choose
from snakedoop.hadoop_files import compressed
from snakedoop.model.budget import Budget
from snakedoop.model.config import Config
from snakedoop.model.engine import NoEngine
from snakedoop.model.inputs import Input
from snakedoop.model.output import JobRecord, Output
from snakedoop.model.settings import ProofSettings, RunSettings
from snakedoop.proof.judge import judge
from snakedoop.proving import prove

TRIPS = "carrier,minutes\nAA,30\nBA,95\nAA,45\nKL,75\nUA,75\n"
TOTALS_SQL = "select carrier, sum(minutes) as total from trips group by carrier"
TOTALS = "AA\t75\nBA\t95\nKL\t75\nUA\t75\n"
DECLARED = {
    "inputs": {"trips": {"carrier": "text", "minutes": "integer"}},
    "output": {"carrier": "text", "total": "integer"},
    "key": ["carrier"],
}
SUMMING = """
def mapper(row):
    yield row["carrier"], row["minutes"]

def reducer(carrier, minutes):
    yield carrier, sum(minutes)
"""


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def job_folder(folder, files=None, sql=TOTALS_SQL, **declared):
    """Write a job folder. By default the job totals the minutes of `trips`."""
    files = {"job.yaml": yaml.safe_dump(DECLARED | declared, sort_keys=False)} | (files or {})
    return write_files(Path(folder), files | ({"expected.sql": sql} if sql else {}))


@cache
def engine_named(name):
    return choose(Config(engine=name))[0]


def proven(folder, engine="simulator", config=None, *, reducers=None, minutes=None, **options):
    """Prove a job folder on the files beside it, such as trips.csv for the input `trips`.

    `config` is the configuration's section `jobs`, and `options` go to ProofSettings.
    """
    job = load_job(Path(folder), config)
    inputs = [input_of(table) for table in job.task.inputs]
    run, budget = job.run_settings(RunSettings(reducers)), Budget(minutes=minutes)
    settings = ProofSettings(engine_named(engine), run, budget, **options)
    return prove(job.task, job.program, inputs, settings)


def input_of(table):
    given = Input(table, Path(Path(table.hub_pattern).name.format(table=table.name)), "mine")
    if table.in_folder:
        table.tabulate(given.folder, given.file, Budget())
    return given


def answer(task, inputs, target):
    with task.oracle.answerer(ProofSettings(NoEngine())) as answerer:
        return answerer(task, inputs, target, Budget())


def expected_of(job):
    Path("trips.csv").write_text(TRIPS)
    inputs = [Input(table, Path("trips.csv")) for table in job.task.inputs]
    return answer(job.task, inputs, Path("expected.csv"))


def answer_rows(folder, settings=None):
    return read_rows(expected_of(load_job(folder, settings)).rows)


def verdict_on(written, files=None, sql=TOTALS_SQL, **declared):
    """`written` is its files, or the text of its one part file."""
    files = {"job.py": SUMMING} | (files or {})
    job = load_job(job_folder("job", files, sql, python="job.py", **declared))
    number = len(list(Path().glob("output*")))
    parts = written if isinstance(written, dict) else {"part-r-00000": written}
    folder = write_files(Path(f"output{number}"), parts | {"_SUCCESS": ""})
    return judge(job.task, expected_of(job), Output(folder, JobRecord("local")))


NOTES = {
    "a.txt": "\ufeffthe cat\r\ncat dog",
    "more/b, c.txt.gz": gzip.compress(b"the cat\n\n"),
    "more/d.snappy": compressed(b"cow\n", "d.snappy"),
    "_skipped": "junk\n",
}
WORDS_SQL = """select word, count(*) as n
    from (select file, unnest(regexp_extract_all(line, '\\S+')) as word from notes) group by all"""
WORDS_JAVA = """
import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.*;
import org.apache.hadoop.mapreduce.lib.output.*;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;

public class Words {
  public static class Split extends Mapper<Object, Text, Text, IntWritable> {
    protected void map(Object at, Text line, Context out) throws IOException, InterruptedException {
      for (String word : line.toString().split(" ")) {
        if (!word.isEmpty()) out.write(new Text(WORD), new IntWritable(1));
      }
    }
  }

  public static void main(String[] args) throws Exception {
    Job job = Job.getInstance();
    job.setJarByClass(Words.class);
    job.setMapperClass(Split.class);
    job.setReducerClass(IntSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    ENDING
  }
}
"""
SPLIT_PY = """#!/usr/bin/python
import sys
for line in sys.stdin:
    for word in line.split():
        print(word, 1, sep="\\t")
"""
SPLIT_AWK = '{ for (n = 1; n <= NF; n++) print $n "\\t1" }'
SUM_AWK = '{ n[$1] += $2 } END { for (word in n) print word "\\t" n[word] }'
WORDS_MRJOB = """
from mrjob.job import MRJob

class Words(MRJob):
    def mapper(self, _, line):
        for word in line.split():
            yield word, 1

    def reducer(self, word, ones):
        yield word, sum(ones)

if __name__ == "__main__":
    Words.run()
"""


def words_java(word="word", ending="job.waitForCompletion(false);"):
    return WORDS_JAVA.replace("WORD", word).replace("ENDING", ending)


def word_job(files, sql=WORDS_SQL, folder="job", **declared):
    words = {"inputs": {"notes": "files"}, "output": {"word": "text", "n": "integer"}}
    return job_folder(folder, files, sql, **words | {"key": ["word"]} | declared)


def write_jobs_of_each_kind(project, engine):
    """Write jobs that need all that an engine has to carry: folders, side files and libraries."""
    side = 'new String(java.nio.file.Files.readAllBytes(java.nio.file.Paths.get("mark.txt")))'
    java = words_java(
        f"org.apache.commons.lang3.StringUtils.strip(word) + {side}",
        'FileOutputFormat.setOutputPath(job, new Path(args[1], "below"));'
        " FileOutputFormat.setCompressOutput(job, true); job.waitForCompletion(false);",
    )
    marked = WORDS_SQL.replace("select word,", "select word || '!' as word,")
    files = {"Words.java": java, "mark.txt": "!"}
    word_job(files, marked, project / "jobs/in_java", java={}, resources=["mark.txt"])
    commands = {"mapper": "split.py", "combiner": "awk -f sum.awk", "reducer": "awk -f sum.awk"}
    files = {"split.py": SPLIT_PY, "sum.awk": SUM_AWK}
    word_job(files, folder=project / "jobs/in_commands", streaming=commands)
    word_job({"words.py": WORDS_MRJOB}, folder=project / "jobs/in_mrjob", mrjob="words.py")
    write_files(project / "notes", {name: NOTES[name] for name in list(NOTES)[:2]})
    project.configure(engine=engine, job_folders=["jobs/*"], datasets={"mine": {"notes": "notes"}})
    return ["in_commands", "in_java", "in_mrjob"]
