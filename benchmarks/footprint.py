"""Local memory, disk and time needed to prove a job on HDFS files, with Spark as the oracle."""

import contextlib
import json
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.contenders import Snakedoop
from benchmarks.lab_cluster import FOR_SPARK, LabCluster, lab_cluster
from snakedoop.build.image import ensure_built
from snakedoop.engines.choice import choose
from snakedoop.engines.container import Container
from snakedoop.files import remove, write_text
from snakedoop.layout import REPORT, TOOLCHAIN
from snakedoop.model.config import Config

# There is a new word on every fourth line, so the output grows with the input.
_LINES = 'seq {} | awk \'{{ print "word" int($1 / 4), "of", $1 % 97 }}\''
_JOB = {
    "inputs": {"notes": "files"},
    "output": {"word": "text", "n": "integer"},
    "key": ["word"],
    "streaming": {
        "mapper": """awk '{ for (n = 1; n <= NF; n++) print "LongValueSum:" $n "\\t1" }'""",
        "reducer": "aggregate",
    },
}
_SQL = (
    "select word, count(*) as n from notes, unnest(string_split(line, ' ')) as _(word) group by all"
)


class Footprint(NamedTuple):
    memory_mb: float
    disk_mb: float
    seconds: float


def footprints(root: Path, sizes: list[int]) -> Iterator[Footprint]:
    """Measure a run for each number of input lines, all in one working directory."""
    remove(root)
    Snakedoop(root / "warm", {}).run(TOOLCHAIN)  # the runs have no network for Maven
    engine = choose(Config(engine="container"))[0]
    assert isinstance(engine, Container)
    ensure_built(engine.runtime, engine.image)
    settings = {
        "engine": "cluster",
        "oracle": "spark",
        "job_folders": ["words"],
        "datasets": {"mine": {"notes": "hdfs:///notes"}},
        "hadoop": {"properties": FOR_SPARK},
    }
    write_text(root / "work/config.yaml", json.dumps(settings))
    write_text(root / "work/words/job.yaml", json.dumps(_JOB))
    write_text(root / "work/words/expected.sql", _SQL)
    (root / "work/tmp").mkdir()
    with lab_cluster(engine.runtime, engine.image.tag, root) as cluster:
        for lines in sizes:
            cluster.shell(f"{_LINES.format(lines)} | hadoop fs -put -f - /notes", seconds=3600)
            yield _measure_run(cluster, root / "work")


def _measure_run(cluster: LabCluster, folder: Path) -> Footprint:
    environment = os.environ | {"HADOOP_CONF_DIR": str(cluster.conf_dir), "TMPDIR": f"{folder}/tmp"}
    command = [*cluster.prefix(), sys.executable, "-B", "-P", "-m", "snakedoop", REPORT]
    began, memory, disk = time.perf_counter(), 0, 0
    with (cluster.folder / "output.txt").open("w") as output:
        run = psutil.Popen(command, cwd=folder, env=environment, stdout=output, stderr=output)
        while run.poll() is None:
            with contextlib.suppress(psutil.Error, OSError):  # something ended meanwhile
                memory = max(memory, sum(p.memory_info().rss for p in [run, *run.children(True)]))
                files = (Path(top, name) for top, _, names in os.walk(folder) for name in names)
                disk = max(disk, sum(file.lstat().st_size for file in files))
            time.sleep(0.25)
    if run.returncode != 0:
        sys.exit((cluster.folder / "output.txt").read_text())
    return Footprint(memory / 2**20, disk / 2**20, time.perf_counter() - began)
