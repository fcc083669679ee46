"""A job's program as the steps that run it get it, with the files and settings behind it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from snakedoop import layout
from snakedoop.build.toolchain import Toolchain
from snakedoop.engines.engine import Engine, Hadoop
from snakedoop.engines.simulator.engine import Simulated
from snakedoop.engines.submit import Compiled
from snakedoop.errors import UserError
from snakedoop.files import read_json
from snakedoop.freshness.step import keys
from snakedoop.model.inputs import Input
from snakedoop.model.job import Job, Reference
from snakedoop.model.listing import Listing
from snakedoop.model.plan import Check, HubTable, Plan
from snakedoop.model.program import JarCall, Program, Script
from snakedoop.model.receipt import Receipt
from snakedoop.model.schedule import Schedule
from snakedoop.steps.remote import RemoteReader

_PLAIN_NAME = r"[^\W_][\w.-]*"
ENGINE_SETTINGS = keys("engine", "container")


class Prepared(Struct, frozen=True):
    engine: Engine
    call: JarCall
    script: Script | None  # on Hadoop, only of a program that is Python
    keeps_output: bool = False

    @property
    def made(self) -> list[str]:
        jar = layout.JAR.format(job=self.call.name)
        return [jar, layout.LAUNCHER, layout.TOOLCHAIN] if isinstance(self.engine, Hadoop) else []

    @property
    def sources(self) -> list[Path]:
        libjars = self.call.libjars if isinstance(self.engine, Hadoop) else ()
        return [
            *libjars,
            *self.call.side_files,
            *self.call.outside_scripts,
            *(self.script.files.values() if self.script else ()),
        ]

    def runnable(self) -> Compiled | Simulated:
        if not isinstance(self.engine, Hadoop):
            return Simulated(self.call.name, self.script)
        jar, launcher, _ = map(Path, self.made)
        return Compiled(
            self.engine, self.call, jar, launcher, classpath(), self.script, self.keeps_output
        )


class PreparedReference(Struct, frozen=True):
    declared: Reference
    program: Prepared
    schedule: Schedule


def prepared(job: Job, engine: Engine) -> Prepared:
    if not (program := job.program):
        raise UserError(f"The job {job.name} has no program.")
    return _prepared(program, engine)


def prepared_reference(
    plan: Plan, job: Job, reference: Reference | None, engine: Engine
) -> PreparedReference | None:
    if not reference:
        return None
    schedule = reference.schedule(plan.schedule_of(job))
    return PreparedReference(reference, _prepared(reference.program, engine), schedule)


def _prepared(program: Program, engine: Engine) -> Prepared:
    on_hadoop = isinstance(engine, Hadoop)
    return Prepared(engine, program.call(), program.python() if on_hadoop else program.script())


def classpath() -> list[str]:
    return read_json(Path(layout.TOOLCHAIN), Toolchain).classpath


def hub_input(plan: Plan, place: HubTable) -> Input:
    table, files = plan.tables[place.table], plan.source_files.get(place)
    lone = None
    if table.in_folder and isinstance(files, list):
        named = [Path(path).expanduser() for path in plan.sources[place.dataset][place.table].paths]
        # Hadoop would read a comma or a bracket in the name as syntax. Then it gets the folder.
        if named == [files[0].path] and re.fullmatch(_PLAIN_NAME, files[0].name):
            lone = files[0].name
    elif table.in_folder and isinstance(files, Listing) and files.lone:
        lone = files.files[0].name if re.fullmatch(_PLAIN_NAME, files.files[0].name) else None
    return Input(table, Path(plan.hub_file(place)), place.dataset, lone=lone)


class HubInputs(Struct, frozen=True):
    """A check's inputs. Where one is read in place is known only once it has been taken in."""

    inputs: list[Input]
    receipts: dict[str, str]  # of the tables that are read in place
    reader: RemoteReader | None

    @classmethod
    def of(cls, plan: Plan, engine: Engine, check: Check) -> "HubInputs":
        places = plan.inputs_of(check)
        receipts = {p.table: p.path(layout.RECEIPT) for p in places if plan.is_read_in_place(p)}
        reader = RemoteReader.of(plan, engine) if receipts else None
        return cls([hub_input(plan, place) for place in places], receipts, reader)

    @contextmanager
    def in_use(self) -> Iterator[list[Input]]:
        remote = {t: read_json(Path(file), Receipt).remote for t, file in self.receipts.items()}
        yield [replace(given, remote=remote.get(given.table.name)) for given in self.inputs]
        if self.reader:
            self.reader.require_unchanged(filter(None, remote.values()))


def job_settings(job: Job) -> list[tuple[str, ...]]:
    own = [("jobs", job.settings_key)] if job.settings_key else []
    return [*own, *keys("hadoop.timeout_minutes")]


def run_settings(job: Job) -> list[tuple[str, ...]]:
    return [*ENGINE_SETTINGS, *job_settings(job), *keys("hadoop.reducers", "hadoop.properties")]
