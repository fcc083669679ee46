"""The steps that prepare the grading environment and mark a submission in it."""

from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from snakedoop import layout
from snakedoop.build.compile import make_launcher
from snakedoop.build.image import Image
from snakedoop.build.recipes import launcher_recipe
from snakedoop.build.toolchain import find_toolchain
from snakedoop.config.job_folders import declaration_in
from snakedoop.engines.choice import find_runtime, image_of
from snakedoop.engines.cluster import Cluster
from snakedoop.engines.local import Local
from snakedoop.errors import UserError
from snakedoop.files import read_json, visible_files, write_json
from snakedoop.freshness.step import DiscoveredDependencies, Step
from snakedoop.grading.assignment import Assignment, Dataset
from snakedoop.grading.sandbox.container import Sandbox
from snakedoop.grading.sandbox.limited import LimitedEngine
from snakedoop.grading.sandbox.local_limits import LocalLimits
from snakedoop.job_files import job_files
from snakedoop.model import config
from snakedoop.model.engine import Engine, NoEngine
from snakedoop.model.grading import TRIALS, Submission
from snakedoop.model.limits import Limits
from snakedoop.model.plan import Check, Plan
from snakedoop.processes.workspace import Jdk
from snakedoop.programs.streaming import DRIVERS
from snakedoop.steps.kinds import Context, keys, step_kind
from snakedoop.steps.prepared import (
    ENGINE_SETTINGS,
    files_read,
    hub_inputs,
    jar_files,
    run_setting_keys,
    with_compiled_oracle,
    with_row_counts,
)


class GradingSite(Struct, frozen=True):
    """Where submissions run."""

    container: tuple[str, Image] | None = None  # its runtime and its image
    jdk: Jdk = Jdk()
    classpath: list[str] = []

    def engine(self, limits: Limits) -> LimitedEngine:
        return Sandbox(limits, *self.container) if self.container else LocalLimits(limits, self.jdk)


@step_kind("grader", layout.GRADER, layout.GRADERS_LAUNCHER)
def grader(plan: Plan, engine: Engine) -> Step:
    trusted = plan.require_course().settings.trusted
    if trusted and not engine.runs_jars:
        raise UserError("Submissions do not run on the simulator. They need a JDK or a container.")
    settings = plan.config.container
    on = engine.jdk if trusted and isinstance(engine, Local | Cluster) else image_of(settings)
    return Step(
        partial(_prepare, on, settings),
        sources=[layout.POM, *launcher_recipe().sources],
        settings=[*ENGINE_SETTINGS, *keys("grade.trusted")],
    )


def _prepare(
    on: Jdk | Image, settings: config.ContainerSettings, context: Context
) -> DiscoveredDependencies:
    place = GradingSite(jdk=on) if isinstance(on, Jdk) else GradingSite((_runtime(settings), on))
    engine = place.engine(Limits())
    toolchain = find_toolchain(engine)
    make_launcher(engine, toolchain.classpath, Path(layout.GRADERS_LAUNCHER))
    write_json(Path(layout.GRADER), replace(place, classpath=toolchain.classpath))
    return DiscoveredDependencies(fetched=map(Path, toolchain.on_host))


def _runtime(settings: config.ContainerSettings) -> str:
    try:
        return find_runtime(settings)
    except UserError as error:
        raise UserError(
            f"Submissions run in containers, but {error}. Only if you would run their code as your"
            " own, set `trusted: true` under `grade`."
        ) from None


@step_kind("mark/{submission}", layout.MARK)
def mark(plan: Plan, engine: Engine, submission: str) -> Step:
    course = plan.require_course()
    job, handed_in = plan.jobs[course.job], course.submissions[submission]
    checks = [Check(dataset, job.name) for dataset in course.datasets]
    places = [place for check in checks for place in plan.inputs_of(check)]
    if remote := next(filter(plan.is_read_in_place, places), None):
        raise UserError(f"Submissions have no network, so {remote} has to be on this machine.")
    declared, target = declaration_in(job.folder), layout.MARK.format(submission=submission)
    datasets = [
        Dataset(
            c.dataset,
            c.dataset in course.hidden,
            hub_inputs(plan, c),
            Path(c.path(layout.EXPECTED)),
        )
        for c in checks
    ]
    settings, has_trials = plan.run_settings(job), TRIALS in course.points
    assignment = Assignment(
        job.name, job.folder, declared, job.task, settings, datasets, has_trials
    )
    references = job.task.oracle.programs
    limits = plan.config.hadoop, course.settings.limits
    return Step(
        partial(
            _mark, handed_in, assignment, engine if references else NoEngine(), *limits, target
        ),
        [
            layout.GRADER,
            layout.GRADERS_LAUNCHER,
            *(f for place in places for f in (*plan.hub_files(place), place.path(layout.RECEIPT))),
            *(check.path(layout.EXPECTED) for check in checks),
            *jar_files(references, engine),
        ],
        [
            *handed_in.files.values(),
            *job.task.sources,
            *job_files(job.folder, declared.java.libjars if declared.java else ()),
            *files_read(references, engine),
            *visible_files(DRIVERS),
            *visible_files(layout.WORKER_SCRIPTS, "__pycache__"),
        ],
        settings=[
            *run_setting_keys(job),
            *keys("hadoop", "trials", "grade.hidden", "grade.limits"),
        ],
        declared_in=job.declarations,
    )


def _mark(
    submission: Submission,
    assignment: Assignment,
    references_engine: Engine,
    hadoop: config.HadoopSettings,
    limits_setting: config.GradeLimits,
    target: str,
    context: Context,
) -> None:
    from snakedoop.grading import marking

    datasets = [replace(d, inputs=with_row_counts(d.inputs)) for d in assignment.datasets]
    largest = max(sum(given.bytes for given in dataset.inputs) for dataset in datasets)
    limits = Limits.of(hadoop, limits_setting, largest)
    place = read_json(Path(layout.GRADER), GradingSite)
    judging = replace(context.budget, minutes=limits.minutes)
    launcher, task = Path(layout.GRADERS_LAUNCHER), assignment.task
    grader = marking.Grader(place.engine(limits), place.classpath, launcher, judging)
    task = with_compiled_oracle(task, references_engine)
    assignment = replace(assignment, task=task, datasets=datasets)
    write_json(Path(target), marking.mark(submission, assignment, grader))
