"""The step that runs a job's trials, and the diagnosis that a failed step asks for."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from snakedoop import layout, logs
from snakedoop.engines.engine import Engine
from snakedoop.errors import UserError
from snakedoop.files import write_json
from snakedoop.freshness.step import Context, DiscoveredDependencies, Step
from snakedoop.model.budget import Budget
from snakedoop.model.finding import Finding
from snakedoop.model.inputs import Input
from snakedoop.model.plan import Check, Plan
from snakedoop.model.schedule import Schedule
from snakedoop.model.task import Task
from snakedoop.model.verdict import Counterexample
from snakedoop.steps.prepared import (
    Prepared,
    PreparedReference,
    hub_input,
    prepared,
    prepared_reference,
    run_settings,
)
from snakedoop.store.counterexample import Origin, write_counterexample
from snakedoop.trials.explanation import headline, story

if TYPE_CHECKING:
    from snakedoop.proof.oracle import Oracle
    from snakedoop.trials.worker import TrialWorker


class TrialSetup(Struct, frozen=True):
    """All that it takes to run a check's program in a warm worker."""

    check: Check
    program: Prepared
    inputs: Sequence[Input]
    schedule: Schedule
    origin: Origin
    reference: PreparedReference | None

    @contextmanager
    def warm(self, budget: Budget) -> "Iterator[TrialWorker]":
        from snakedoop.trials.worker import warmed

        with warmed(self.program.runnable(), self.inputs, self.schedule, budget) as warm:
            yield warm

    def oracle(self, budget: Budget) -> "AbstractContextManager[Oracle]":
        return trial_oracle(self.reference, self.inputs, budget)

    def diagnose(self, task: Task | None, budget: Budget) -> Finding | None:
        """The check has failed already, so a diagnosis that cannot be made takes nothing away."""
        from snakedoop.trials.search import diagnose

        try:
            with self.warm(budget) as warm, self.oracle(budget) as oracle:
                return diagnose(warm, task, self.inputs, budget, oracle)
        except UserError as error:
            logs.transcript.info(f"No diagnosis: {error}\n")
            return None

    def publish(self, finding: Finding) -> Counterexample:
        folder, lines = self.check.path(layout.COUNTEREXAMPLE), [headline(finding), *story(finding)]
        write_counterexample(finding, lines, self.origin, Path(folder))
        return Counterexample(finding.causes, finding.rows, folder, lines)


def trial_oracle(
    reference: PreparedReference | None, inputs: Sequence[Input], budget: Budget
) -> "AbstractContextManager[Oracle]":
    from snakedoop.proof.oracle import answer
    from snakedoop.proof.reference import warm_oracle

    if not reference:
        return nullcontext(answer)
    program = reference.program.runnable()
    return warm_oracle(reference.declared, program, inputs, reference.schedule, budget)


def trial_setup(plan: Plan, engine: Engine, check: Check) -> TrialSetup | None:
    """None for a job that gets no trials."""
    job, config = plan.jobs[check.job], plan.config
    if not plan.has_trials(check):
        return None
    before, inputs = plan.before(job), [hub_input(plan, place) for place in plan.inputs_of(check)]
    keys = {each.settings_key for each in (job, *before)}
    own = {key: value for key, value in config.jobs.items() if key in keys}
    lone = {given.table.name: given.lone for given in inputs if given.lone}
    settings = {"engine": engine.name, "container": to_builtins(config.container)}
    return TrialSetup(
        check,
        prepared(job, engine),
        inputs,
        plan.schedule_of(job),
        Origin(str(job.folder), own, settings, [str(other.folder) for other in before], lone),
        prepared_reference(plan, job, job.reference_of_trials, engine),
    )


def trials(plan: Plan, engine: Engine, dataset: str, job: str) -> Step:
    check, declared = Check(dataset, job), plan.jobs[job]
    if not (subject := trial_setup(plan, engine, check)):
        raise UserError(f"The setting `trials` gives {job} none.")
    task = declared.task
    programs = [subject.program, *([subject.reference.program] if subject.reference else [])]
    return Step(
        partial(_try, subject, task, plan.config.hadoop.timeout_minutes),
        [check.path(layout.TRIALS)],
        [
            *(file for place in plan.inputs_of(check) for file in plan.hub_files(place)),
            *dict.fromkeys(file for program in programs for file in program.made),
        ],
        [*(file for program in programs for file in program.sources), *task.sources],
        settings=run_settings(declared),
        declared_in=declared.declarations,
    )


def _try(
    subject: TrialSetup, task: Task, minutes: float | None, context: Context
) -> DiscoveredDependencies:
    from snakedoop.trials.search import run_trials

    budget = replace(context.budget, minutes=minutes)
    with subject.warm(budget) as warm, subject.oracle(budget) as oracle:
        found = run_trials(warm, task, subject.inputs, budget, oracle)
        imported = warm.imported()
    write_json(Path(subject.check.path(layout.TRIALS)), found)
    return DiscoveredDependencies(imported, named=subject.program.call.outside_paths)
