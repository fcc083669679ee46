"""The steps that work out what is right, judge each output, and gather the verdicts."""

import runpy
import shutil
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from snakedoop import layout
from snakedoop.engines.engine import Engine
from snakedoop.errors import UserError, shown
from snakedoop.files import read_json, replacing, write_json, write_rows
from snakedoop.freshness.step import Context, DiscoveredDependencies, Step, keys
from snakedoop.layout import MASTER
from snakedoop.model.finding import TrialResults
from snakedoop.model.inputs import Input
from snakedoop.model.output import JobRecord, Output
from snakedoop.model.plan import Check, Plan
from snakedoop.model.task import Expected, Task, Values
from snakedoop.model.verdict import Report, Verdict, gathered
from snakedoop.ownership import is_ours
from snakedoop.scratch import scratch_folder
from snakedoop.steps.hub_steps import input_links, read_receipts
from snakedoop.steps.on_spark import OnSpark
from snakedoop.steps.prepared import HubInputs, PreparedReference, job_settings, prepared_reference
from snakedoop.steps.trial_steps import TrialSetup, trial_setup
from snakedoop.trials.explanation import headline
from snakedoop.worker_scripts.python_task import describe_failure, outside_modules

PUBLISHED = (layout.VERDICT, layout.TABLE, layout.RESULT, layout.RESULT_RECEIPT, layout.SUMMARY)
CHECK_SETTINGS = keys("run", "datasets", "job_folders")


def answers(plan: Plan, engine: Engine, job: str) -> Step:
    declared, target = plan.jobs[job], layout.ANSWERS.format(job=job)
    if not declared.answers:
        raise UserError(f"The job {job} declares no `answers`.")
    task = declared.task
    return Step(
        partial(_construct_answers, declared.answers, task.output.names, task.settings, target),
        [target],
        sources=[declared.answers, *task.resources],
        settings=job_settings(declared),
        declared_in=declared.declarations,
    )


def _construct_answers(
    program: Path, header: list[str], settings: Values, target: str, context: Context
) -> DiscoveredDependencies:
    before = set(sys.modules)
    try:
        write_rows(Path(target), header, runpy.run_path(str(program))["rows"](settings))
    except Exception as error:
        raise UserError(f"{program}: {describe_failure(error, program.parent)}") from None
    return DiscoveredDependencies(imported=map(Path, outside_modules(set(sys.modules) - before)))


def oracle(plan: Plan, engine: Engine, dataset: str, job: str) -> Step:
    check, task = Check(dataset, job), plan.jobs[job].task
    if task.spark_queries and not task.queries:
        raise UserError(
            f"{task.spark_queries[-1]} is for `oracle: spark`. Set that, or add an expected.sql."
        )
    if plan.keeps_output(check) or any(map(plan.is_only_sampled, plan.inputs_of(check))):
        raise UserError(f"Spark works out the answer of {check}, and it stays on the cluster.")
    inputs, target = HubInputs.of(plan, engine, check), check.path(layout.EXPECTED)
    reference = prepared_reference(plan, plan.jobs[job], plan.jobs[job].reference, engine)
    made, sources = (reference.program.made, reference.program.sources) if reference else ([], [])
    return Step(
        partial(_answer, task, reference, inputs, plan.config.hadoop.timeout_minutes, target),
        [target],
        [*(file for place in plan.inputs_of(check) for file in plan.hub_files(place)), *made],
        [*task.sources, *sources],
        settings=job_settings(plan.jobs[job]),
        declared_in=plan.jobs[job].declarations,
    )


def _answer(
    task: Task,
    reference: PreparedReference | None,
    inputs: HubInputs,
    minutes: float | None,
    target: str,
    context: Context,
) -> DiscoveredDependencies:
    from snakedoop.proof.oracle import answer

    budget = replace(context.budget, minutes=minutes)
    if not reference:
        return DiscoveredDependencies(
            imported=answer(task, inputs.inputs, Path(target), budget).imported
        )
    from snakedoop.proof.reference import by_reference

    oracle = by_reference(reference.declared, reference.program.runnable(), reference.schedule)
    with inputs.in_use() as given:
        imported = oracle(task, given, Path(target), budget).imported
    return DiscoveredDependencies(imported, named=reference.program.call.outside_paths)


def constructed_answers(plan: Plan, subject: Check) -> list[str]:
    known = subject.dataset == "exact" and plan.jobs[subject.job].answers
    return [subject.path(layout.ANSWERS)] if known else []


def check(plan: Plan, engine: Engine, dataset: str, job: str) -> Step:
    subject, declared = Check(dataset, job), plan.jobs[job]
    receipts = [place.path(layout.RECEIPT) for place in plan.inputs_of(subject)]
    constructed, minutes = constructed_answers(plan, subject), plan.config.hadoop.timeout_minutes
    tried = [subject.path(layout.TRIALS)] if plan.has_trials(subject) else []
    task, summary, spark = declared.task, declared.summary, OnSpark.of(plan, engine, subject)
    of_the_oracle = [subject.path(layout.EXPECTED)]
    if spark:
        tables = (file for place in plan.inputs_of(subject) for file in plan.hub_files(place))
        of_the_oracle = [*tables, *spark.made]
    result = (
        [layout.RESULT_RECEIPT] if plan.keeps_output(subject) else [layout.TABLE, layout.RESULT]
    )
    inputs = [subject.path(layout.OUTPUT), *of_the_oracle, *constructed, *receipts, *tried]
    return Step(
        partial(_check, subject, task, summary, receipts, constructed, bool(tried), spark, minutes),
        [*map(subject.path, (layout.VERDICT, *result, layout.SUMMARY))],
        list(dict.fromkeys(inputs)),
        task.sources if spark else (),
        optional_outputs=[subject.path(layout.FAILED_VERDICT), subject.path(layout.DIFFERENCES)],
        claims_pass=True,
        explain=partial(_explain_failure, trial_setup(plan, engine, subject), task, minutes),
        settings=[*job_settings(declared), *keys("trials", "oracle")],
        declared_in=declared.declarations,
    )


def _check(
    subject: Check,
    task: Task,
    summary: str | None,
    receipts: list[str],
    constructed: list[str],
    tried: bool,
    spark: OnSpark | None,
    minutes: float | None,
    context: Context,
) -> None:
    from snakedoop.proof import judge
    from snakedoop.store.publish import write_summary, write_table

    def at(pattern: str) -> Path:
        return Path(subject.path(pattern))

    budget = replace(context.budget, minutes=minutes)
    hubs = read_receipts(receipts)
    inputs = [
        Input(table, Path(hub.path), hub.dataset, hub.rows, hub.account.rejected)
        for table, hub in zip(task.inputs, hubs, strict=True)
    ]
    expected = Expected(at(layout.EXPECTED), inputs, next(map(Path, constructed), None))
    output = Output(at(layout.OUTPUT), read_json(at(layout.JOB_RECORD), JobRecord))
    with scratch_folder() as evidence:
        verdict = (spark.judge if spark else judge.judge)(task, expected, output, budget, evidence)
        verdict.changed_cells = sum(hub.changed_cells for hub in hubs)
        if tried:
            _add_trials(verdict, read_json(at(layout.TRIALS), TrialResults))
        if not verdict.passed:
            if (evidence / judge.DIFFERENCES).exists():
                _move(evidence / judge.DIFFERENCES, at(layout.DIFFERENCES))
            # Snakemake deletes a failed step's outputs, so this verdict has a name of its own.
            write_json(at(layout.FAILED_VERDICT), verdict)
            raise UserError("\n".join(verdict.errors))
        result = evidence / judge.RESULT
        write_summary(task, summary, expected, verdict, result, budget, at(layout.SUMMARY))
        if kept := output.record.kept:
            receipt = {"uri": verdict.output_at, "rows": verdict.actual_rows, "files": kept.files}
            write_json(at(layout.RESULT_RECEIPT), receipt)
        else:
            write_table(task.output, result, budget, at(layout.TABLE))
            _move(result, at(layout.RESULT))
    write_json(at(layout.VERDICT), verdict)


def _add_trials(verdict: Verdict, trials: TrialResults) -> None:
    verdict.trials = trials.count
    if verdict.passed and trials.finding:
        verdict.passed, verdict.cause = False, headline(trials.finding)
        verdict.errors = [verdict.cause]
    elif verdict.passed:
        verdict.untried = shown(trials.obstacle, 300)


def _explain_failure(
    subject: TrialSetup | None,
    task: Task,
    minutes: float | None,
    failure: UserError,
    context: Context,
) -> None:
    """Adds a counterexample to the failed verdict: that of the trials, or else a diagnosis."""
    if subject and is_ours(file := Path(subject.check.path(layout.FAILED_VERDICT))):
        verdict = read_json(file, Verdict)
        finding = read_json(Path(subject.check.path(layout.TRIALS)), TrialResults).finding
        if finding := finding or subject.diagnose(task, replace(context.budget, minutes=minutes)):
            write_json(file, replace(verdict, counterexample=subject.publish(finding)))


def _move(file: Path, target: Path) -> None:
    with replacing(target) as draft:
        shutil.move(file, draft)


def read_verdicts(checks: Sequence[Check]) -> list[Verdict]:
    return [read_json(Path(subject.path(layout.VERDICT)), Verdict) for subject in checks]


def master_files(plan: Plan) -> list[str]:
    """Masters are built only when master is among the datasets to run."""
    return [layout.CONFLICTS] if MASTER in plan.selected and plan.masters else []


def validation_report(plan: Plan, engine: Engine) -> Step:
    return Step(
        partial(_gather_verdicts, plan.require_checks()),
        [layout.REPORT],
        [*plan.each_check(layout.VERDICT), *master_files(plan), *input_links(plan)],
        claims_pass=True,
        settings=CHECK_SETTINGS,
    )


def junit(plan: Plan, engine: Engine) -> Step:
    return Step(partial(_write_junit), [layout.JUNIT], [layout.REPORT], claims_pass=True)


def _write_junit(context: Context) -> None:
    from snakedoop.reports.junit import write_junit

    write_junit(read_json(Path(layout.REPORT), Report), Path(layout.JUNIT))


def _gather_verdicts(checks: Sequence[Check], context: Context) -> None:
    write_json(Path(layout.REPORT), gathered(read_verdicts(checks), []))
