"""The step that finds Hadoop's libraries: by Maven, or from a `hadoop` command."""

import os
from pathlib import Path

from msgspec import Struct

from snakedoop.engines.engine import Engine
from snakedoop.engines.workbench import Workbench, workbench
from snakedoop.files import write_json
from snakedoop.layout import POM


class Toolchain(Struct):
    classpath: list[str]
    on_host: list[str]  # the files without which it has to be found again


def run(engine: Engine, target: Path) -> None:
    with workbench(engine) as bench:
        bench.add("pom.xml", POM)
        bench.send()
        if bench.hadoop:
            listing = bench.run([bench.hadoop, "classpath", "--glob"]).required(
                "ask for the classpath"
            )
            entries = max(listing.splitlines(), key=len).split(os.pathsep)
            toolchain = Toolchain(entries, on_host=[])
        else:
            entries = _from_maven(bench)
            toolchain = Toolchain(entries, on_host=entries)
    write_json(target, toolchain)


def _from_maven(bench: Workbench) -> list[str]:
    # What Maven has fetched once, it takes from its repository without the network.
    command = ["mvn", "--batch-mode", "--quiet", "-DclasspathOnly", "-Dmdep.outputFile=classpath"]
    bench.run([*command, "dependency:build-classpath"]).required(
        "fetch Hadoop's libraries with Maven (the first run needs the network)"
    )
    return (bench.folder / "classpath").read_text(encoding="utf-8").strip().split(os.pathsep)
