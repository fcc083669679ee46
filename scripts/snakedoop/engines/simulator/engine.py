"""The simulator. A program's Python runs in a process and a folder of its own, as on Hadoop."""

import os
import pickle
import sys
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from snakedoop.engines.client_log import place_in
from snakedoop.engines.engine import Simulator
from snakedoop.errors import JobError, UserError, timed_out
from snakedoop.layout import PACKAGE
from snakedoop.model.budget import Budget
from snakedoop.model.inputs import Input
from snakedoop.model.output import JobRecord, Output
from snakedoop.model.program import Program, Script
from snakedoop.model.schedule import Schedule
from snakedoop.processes.imports import noted_imports
from snakedoop.processes.running import run_logged
from snakedoop.processes.workspace import Jdk, Workspace
from snakedoop.temporary import private_folder


class Simulated(Struct, frozen=True):
    """A program that is ready for the simulator."""

    name: str
    script: Script | None

    @classmethod
    def of(cls, program: Program) -> "Simulated":
        return cls(program.name, program.script())

    def runnable_script(self) -> Script:
        if self.script is None:
            raise UserError(
                f"{self.name} needs Hadoop: the simulator cannot run it. Install a JDK and"
                " Maven, or Docker or Podman, and use the local or container engine."
            )
        return self.script


def simulate(
    program: Simulated, inputs: Sequence[Input], schedule: Schedule, budget: Budget, folder: Path
) -> Output:
    script = program.runnable_script()
    with private_folder() as home:
        space = Workspace(home, Jdk())
        for name, file in script.files.items():
            space.add(f"job/{name}", file)
        space.add_side_files(script.side_files)
        tables = [replace(given, file=given.file.absolute()) for given in inputs]
        order = script, tables, schedule, folder.absolute()
        (home / "order").write_bytes(pickle.dumps(order))
        finished = run_logged(
            [sys.executable, "-B", "-P", "-X", "utf8", "-m", "snakedoop.engines.simulator.process"],
            cwd=home,
            env=os.environ | {"PYTHONPATH": str(PACKAGE.parent)},
            timeout=budget.seconds,
            ask_where=True,
        )
        if budget.minutes and finished.timed_out:
            raise timed_out("The job", budget.minutes, place_in(finished.output))
        if finished.status != 0 or not (home / "records").exists():
            failure = home / "failure"
            ended = f"its process ended early, with status {finished.status}"
            cause = failure.read_text(encoding="utf-8") if failure.exists() else ended
            raise JobError(f"The job failed: {cause}")
        records = int((home / "records").read_text(encoding="ascii"))
        counters = {"Map-Reduce Framework": {"Map input records": records}}
        return Output(folder, JobRecord(Simulator.name, [counters]), noted_imports(home))
