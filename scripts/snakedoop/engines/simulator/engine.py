"""The simulator, which runs a program's Python in its own process and folder, as Hadoop does."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from msgspec.structs import replace

from snakedoop.engines.client_log import place_in
from snakedoop.errors import JobError, timed_out
from snakedoop.model.budget import Budget
from snakedoop.model.engine import Engine
from snakedoop.model.inputs import Input
from snakedoop.model.output import JobRecord, Output
from snakedoop.model.script import Script
from snakedoop.model.settings import RunSettings
from snakedoop.processes.imports import noted_imports
from snakedoop.processes.python_process import run_module
from snakedoop.processes.workspace import host_workspace


class Simulator(Engine, frozen=True):
    name: ClassVar[str] = "simulator"
    runs_jars: ClassVar[bool] = False


def simulate(
    script: Script, inputs: Sequence[Input], settings: RunSettings, budget: Budget, folder: Path
) -> Output:
    tables = [replace(given, file=given.file.absolute()) for given in inputs]
    arguments = script, tables, settings.reducers, folder.absolute()
    with host_workspace() as space:
        space.add_script(script)
        space.add_side_files(script.side_files)
        run = run_module("snakedoop.engines.simulator.process", space, arguments, budget)
        if budget.minutes and run.timed_out:
            raise timed_out("The job", budget.minutes, place_in(run.output))
        if run.failure is not None:
            raise JobError(f"The job failed: {run.failure}")
        records = int(run.answer.read_text(encoding="ascii"))
        counters = {"Map-Reduce Framework": {"Map input records": records}}
        return Output(folder, JobRecord(Simulator.name, [counters]), noted_imports(space.folder))
