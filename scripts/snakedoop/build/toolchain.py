"""Finding Hadoop's libraries: by Maven, or from a `hadoop` command."""

import os

from msgspec import Struct

from snakedoop.build.host import JavaHost
from snakedoop.build.maven import classpath_of
from snakedoop.layout import POM


class Toolchain(Struct):
    classpath: list[str]
    on_host: list[str]  # if one of these files disappears, the classpath is looked up again


def find_toolchain(engine: JavaHost) -> Toolchain:
    with engine.workspace() as space:
        space.send()
        if not space.hadoop:
            entries = classpath_of(POM.read_bytes(), "Hadoop's libraries")
            return Toolchain(entries, on_host=entries)
        # Write it to a file, since captured output lines are truncated.
        script = 'mkdir found && "$0" classpath --glob > found/classpath'
        space.run(["sh", "-c", script, space.hadoop]).required("ask for the classpath")
        listing = (space.receive("found") / "classpath").read_text(encoding="utf-8")
    entries = max(listing.splitlines(), key=len).split(os.pathsep)
    return Toolchain(entries, [e for e in entries if space.site_folders and os.path.isfile(e)])
