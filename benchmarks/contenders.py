"""Running snakedoop and its peers, each as a whole process."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path

from snakedoop.build.toolchain import Toolchain
from snakedoop.files import read_json, remove
from snakedoop.layout import PIPELINE_LOG, STEPS, TOOLCHAIN

HERE = Path(__file__).parent
CORES = str(os.cpu_count())


def timed(*command: str | Path, cwd: Path | None = None, status: int = 0) -> float:
    started = time.perf_counter()
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    if done.returncode != status:
        sys.exit(f"{command} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return time.perf_counter() - started


def lines_of(folder: Path) -> list[bytes]:
    return sorted(line for part in folder.glob("part-*") for line in part.read_bytes().splitlines())


class Snakedoop:
    """A fresh working directory, with these files as the user's dataset."""

    def __init__(self, folder: Path, sources: Mapping[str, Path], **settings: object) -> None:
        self.folder = folder
        remove(folder)
        folder.mkdir(parents=True)
        datasets = (
            {"mine": {table: str(path) for table, path in sources.items()}} if sources else {}
        )
        config = {"engine": "local", "datasets": datasets} | settings
        (folder / "config.yaml").write_text(json.dumps(config), encoding="utf-8")

    def run(self, *arguments: str, status: int = 0) -> float:
        command = (sys.executable, "-B", "-P", "-m", "snakedoop", *arguments)
        return timed(*command, cwd=self.folder, status=status)

    def step(self, rule: str, kind: str, target: str) -> float:
        """Return one step's seconds, from Snakemake starting its process to seeing it end."""
        self.run(target, "--forcerun", rule)
        log = (self.folder / PIPELINE_LOG).read_text(encoding="utf-8")
        return float(re.findall(rf"{kind} \S+: done after ([\d.]+) s", log)[0])

    def hadoop(self, job: str) -> float:
        return self.step("run_job", "run", f"results/output/mine/{job}/_SUCCESS")

    def output(self, job: str) -> Path:
        return self.folder / "results/output/mine" / job

    def peak_memory_step(self) -> tuple[int, str]:
        seals = (self.folder / STEPS).rglob("seal.json")
        return max(
            (json.loads(seal.read_bytes())["peak_mb"], str(seal.parent).partition(f"{STEPS}/")[2])
            for seal in seals
        )


class Textbook:
    """The baseline, compiled against the libraries that snakedoop uses."""

    def __init__(self, folder: Path) -> None:
        finder = Snakedoop(folder, {})
        finder.run(TOOLCHAIN)
        libraries = read_json(folder / TOOLCHAIN, Toolchain).classpath
        self.classpath = os.pathsep.join([*libraries, str(folder)])
        self._folder, self.output = folder, folder / "output"
        timed("javac", "-proc:none", "-cp", self.classpath, "-d", folder, *HERE.glob("*.java"))

    def run(self, *arguments: str | Path) -> float:
        remove(self.output)
        return timed(
            "java", "-cp", self.classpath, *arguments, self.output, CORES, cwd=self._folder
        )


def sql_peer(engine: str, job: str, tables: Path, output: Path) -> float:
    remove(output)
    return timed(
        sys.executable, HERE / "sql_peers.py", engine, job, tables, output, cwd=output.parent
    )


def duckdb_copy(source: Path, target: Path) -> float:
    program = "import duckdb, sys; duckdb.read_csv(sys.argv[1]).write_csv(sys.argv[2])"
    return timed(sys.executable, "-c", program, source, target)
