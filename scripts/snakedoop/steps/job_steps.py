"""The steps that compile jobs and run them."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from snakedoop import layout
from snakedoop.build.compile import launcher_recipe, make_jar, make_launcher
from snakedoop.build.image import Image, ensure_built
from snakedoop.build.toolchain import find_toolchain
from snakedoop.engines.container import Container
from snakedoop.engines.engine import Engine, Hadoop
from snakedoop.engines.submit import job_properties
from snakedoop.engines.yarn import Yarn, hdfs_name
from snakedoop.errors import JobError, UserError
from snakedoop.files import replacing, size_of, write_json, write_text
from snakedoop.freshness.step import Context, DiscoveredDependencies, Step
from snakedoop.hadoop_files import Readable, data_files
from snakedoop.model.inputs import Input
from snakedoop.model.listing import Listing
from snakedoop.model.output import GIVEN, JobRecord
from snakedoop.model.plan import Check, HubTable, Plan
from snakedoop.model.program import JarRecipe
from snakedoop.model.schedule import Schedule
from snakedoop.model.verdict import Verdict
from snakedoop.processes.workspace import LAUNCHER_NAME
from snakedoop.steps.prepared import (
    ENGINE_SETTINGS,
    HubInputs,
    Prepared,
    classpath,
    hub_input,
    prepared,
    run_settings,
)
from snakedoop.steps.remote import RemoteReader, copy_into, kept_output
from snakedoop.steps.trial_steps import TrialSetup, trial_setup


def _hadoop(engine: Engine) -> Hadoop:
    if not isinstance(engine, Hadoop):
        raise UserError(f"The {engine.name} engine has no JARs.")
    return engine


def image(plan: Plan, engine: Engine) -> Step:
    if not isinstance(engine, Container):
        raise UserError(f"The {engine.name} engine has no image.")
    work = partial(_build_image, engine.runtime, engine.image)
    return Step(work, [layout.IMAGE], settings=ENGINE_SETTINGS)


def _build_image(runtime: str, image: Image, context: Context) -> None:
    ensure_built(runtime, image)
    write_json(Path(layout.IMAGE), image)


def hadoop(plan: Plan, engine: Engine) -> Step:
    return Step(
        partial(_prepare_hadoop, _hadoop(engine)),
        [layout.TOOLCHAIN, layout.LAUNCHER],
        [layout.IMAGE] if isinstance(engine, Container) else [],
        [layout.POM, *launcher_recipe().sources],
        settings=ENGINE_SETTINGS,
    )


def _prepare_hadoop(engine: Hadoop, context: Context) -> DiscoveredDependencies:
    toolchain = find_toolchain(engine)
    make_launcher(engine, toolchain.classpath, Path(layout.LAUNCHER))
    write_json(Path(layout.TOOLCHAIN), toolchain)
    return DiscoveredDependencies(fetched=map(Path, toolchain.on_host))


def compile(plan: Plan, engine: Engine, job: str) -> Step:
    recipe, jar = plan.programs[job].recipe(), layout.JAR.format(job=job)
    return Step(
        partial(_compile, _hadoop(engine), recipe, jar),
        [jar],
        [layout.TOOLCHAIN, layout.LAUNCHER],
        recipe.sources,
        settings=ENGINE_SETTINGS,
        declared_in=plan.jobs[job.partition("+")[0]].declarations,
    )


def _compile(engine: Hadoop, recipe: JarRecipe, jar: str, context: Context) -> None:
    make_jar(engine, recipe, classpath(), Path(jar), Path(layout.LAUNCHER))


def upload(plan: Plan, engine: Engine, dataset: str, table: str) -> Step:
    if not isinstance(engine, Yarn):
        raise UserError(f"The {engine.name} engine has no HDFS.")
    place = HubTable(dataset, table)
    given, receipt = hub_input(plan, place).for_program(reads_rows=False), place.path(layout.UPLOAD)
    return Step(
        partial(_upload, engine, given, receipt),
        [receipt],
        [str(given.file), layout.TOOLCHAIN, layout.LAUNCHER],
        settings=ENGINE_SETTINGS,
    )


def _upload(engine: Yarn, given: Input, receipt: str, context: Context) -> None:
    with engine.workspace() as space:
        space.add(LAUNCHER_NAME, Path(layout.LAUNCHER))
        space.send()
        hdfs = engine.hdfs(space, classpath())
        hdfs.upload(given)
    path, size = f"{hdfs.place}/{hdfs_name(given)}", size_of(given.file)
    write_json(Path(receipt), {"engine": engine.name, "path": path, "bytes": size})


def run(plan: Plan, engine: Engine, dataset: str, job: str) -> Step:
    check, declared = Check(dataset, job), plan.jobs[job]
    if check in plan.given:
        return _taking(plan, engine, check)
    places = plan.inputs_of(check)
    program = replace(prepared(declared, engine), keeps_output=plan.keeps_output(check))
    inputs, minutes = HubInputs.of(plan, engine, check), plan.config.hadoop.timeout_minutes
    uploads = [
        place.path(layout.UPLOAD)
        for place in places
        if isinstance(engine, Yarn)
        and not (program.script and plan.tables[place.table].in_folder)
        and not plan.is_read_in_place(place)
    ]
    return Step(
        partial(_run, check, program, inputs, plan.schedule_of(declared), minutes),
        [*map(check.path, (layout.OUTPUT, layout.SUCCESS, layout.JOB_RECORD, layout.PROPERTIES))],
        [*(file for place in places for file in plan.hub_files(place)), *program.made, *uploads],
        program.sources,
        left_elsewhere=_left_elsewhere(plan, check),
        explain=partial(_explain_crash, trial_setup(plan, engine, check)),
        settings=run_settings(declared),
        declared_in=declared.declarations,
    )


def _left_elsewhere(plan: Plan, check: Check) -> tuple[Listing, Listing] | None:
    """An output that is newer than the plan has not been listed again yet."""
    left = kept_output(check) if plan.kept_outputs else None
    now = plan.kept_outputs.get(str(left))
    return (left, now) if left and now else None


def _run(
    check: Check,
    program: Prepared,
    inputs: HubInputs,
    schedule: Schedule,
    minutes: float | None,
    context: Context,
) -> DiscoveredDependencies:
    from snakedoop.engines.running import run

    budget = replace(context.budget, minutes=minutes)
    with replacing(Path(check.path(layout.OUTPUT))) as draft:
        try:
            with inputs.in_use() as given:
                output = run(program.runnable(), given, schedule, draft, budget)
        except UserError as failure:
            if data_files(draft):
                with replacing(Path(check.path(layout.FAILED_OUTPUT))) as kept:
                    draft.rename(kept)
                failure.args = (
                    f"{failure}\nWhat it wrote is in {check.path(layout.FAILED_OUTPUT)}",
                )
            raise
        write_json(draft / Path(layout.JOB_RECORD).name, output.record)
    write_text(Path(check.path(layout.PROPERTIES)), job_properties(program.call, schedule))
    return DiscoveredDependencies(output.imported, named=program.call.outside_paths)


def _taking(plan: Plan, engine: Engine, check: Check) -> Step:
    """Of an output that was made elsewhere."""
    given = plan.given[check]
    outputs = [*map(check.path, (layout.OUTPUT, layout.SUCCESS, layout.JOB_RECORD))]
    if isinstance(given, UserError):
        raise given
    if isinstance(given, Path):
        files = data_files(given) if given.is_dir() else {given.name: given}
        return Step(partial(_take, check, files, None), outputs, sources=list(files.values()))
    if plan.keeps_output(check):
        return Step(partial(_take, check, {}, given), outputs, remote=given)
    return Step(partial(_fetch, check, RemoteReader.of(plan, engine), given), outputs, remote=given)


def _fetch(check: Check, reader: RemoteReader, listing: Listing, context: Context) -> None:
    with reader.reading(listing) as files:
        _take(check, files, None, context)


def _take(
    check: Check, files: Mapping[str, Readable], kept: Listing | None, context: Context
) -> None:
    """A copy, since Snakemake sets the dates of a step's files."""
    with replacing(Path(check.path(layout.OUTPUT))) as draft:
        copy_into(draft, files)
        (draft / Path(layout.SUCCESS).name).touch()
        write_json(draft / Path(layout.JOB_RECORD).name, JobRecord(GIVEN, kept=kept))


def _explain_crash(subject: TrialSetup | None, failure: UserError, context: Context) -> None:
    if (
        subject
        and isinstance(failure, JobError)
        and (found := subject.diagnose(None, context.budget))
    ):
        cause = str(failure)
        verdict = Verdict(
            *subject.check,
            subject.program.engine.name,
            cause=cause.partition("\n")[0],
            errors=[cause],
            counterexample=subject.publish(found),
        )
        write_json(Path(subject.check.path(layout.FAILED_VERDICT)), verdict)
