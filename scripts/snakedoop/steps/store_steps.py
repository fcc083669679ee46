"""The steps that build the databases and the exports."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from snakedoop import layout
from snakedoop.errors import UserError
from snakedoop.freshness.step import Step
from snakedoop.model.engine import Engine
from snakedoop.model.plan import Check, Plan
from snakedoop.model.tables import CHECKS, MAX_COLUMNS, DatabaseTable, Table
from snakedoop.steps.kinds import Context, keys, step_kind
from snakedoop.steps.proof_steps import CHECK_SETTINGS, read_verdicts


@step_kind("master_database", layout.MASTER_DATABASE)
def master_database(plan: Plan, engine: Engine) -> Step:
    contents = [
        DatabaseTable(plan.tables[p.table], {p.dataset: plan.hub_file(p)}) for p in plan.masters
    ]
    return Step(
        partial(_store, contents, None, layout.MASTER_DATABASE),
        [*map(plan.hub_file, plan.masters)],
        settings=keys("master.sources"),
    )


def _final_contents(plan: Plan) -> dict[str, DatabaseTable]:
    contents: dict[str, DatabaseTable] = {}
    files: list[tuple[Table, str, str]] = [
        (plan.tables[p.table], p.dataset, plan.hub_file(p)) for p in plan.hub
    ]
    files += [
        (plan.jobs[c.job].task.output, c.dataset, c.path(layout.RESULT))
        for c in plan.fetched_checks
    ]
    for table, dataset, file in files:
        contents.setdefault(table.name, DatabaseTable(table, {})).files[dataset] = file
    return contents


@step_kind("final_database", layout.DATABASE)
def final_database(plan: Plan, engine: Engine) -> Step:
    contents = list(_final_contents(plan).values())
    stored = [file for table in contents for file in table.files.values()]
    return Step(
        partial(_store, contents, plan.require_checks(), layout.DATABASE),
        [*stored, *plan.each_check(layout.VERDICT)],
        claims_pass=True,
        settings=CHECK_SETTINGS,
    )


def _store(
    contents: list[DatabaseTable], checks: Sequence[Check] | None, target: str, context: Context
) -> None:
    from snakedoop.store.database import write_database

    for table in (stored.table for stored in contents if len(stored.table.columns) >= MAX_COLUMNS):
        raise UserError(
            f"SQLite holds {MAX_COLUMNS:,} columns, and {table.name} needs one more for its"
            " dataset. Declare fewer, or ask for the targets `validate` and `reports` alone."
        )
    verdicts = read_verdicts(checks or ())
    write_database(contents, checks is not None, verdicts, context.budget, Path(target))


def exportable(plan: Plan) -> dict[str, Table]:
    return {name: stored.table for name, stored in _final_contents(plan).items()} | {
        CHECKS.name: CHECKS
    }


@step_kind("export/{name}", layout.EXPORT)
def export(plan: Plan, engine: Engine, name: str) -> Step:
    target = layout.EXPORT.format(name=name)
    work = partial(_export, exportable(plan)[name], target)
    return Step(work, [layout.DATABASE], claims_pass=True)


def _export(table: Table, target: str, context: Context) -> None:
    from snakedoop.store.export import export_table

    export_table(table, Path(layout.DATABASE), Path(target))


@step_kind("workbook/{dataset}", layout.WORKBOOK)
def workbook(plan: Plan, engine: Engine, dataset: str) -> Step:
    checks, target = plan.checks_of(dataset), layout.WORKBOOK.format(dataset=dataset)
    checks = [check for check in checks if not plan.keeps_output(check)]
    if not checks:
        raise UserError(f"This configuration has no result of the dataset {dataset} here.")
    tables = [plan.jobs[check.job].task.output for check in checks]
    results = [check.path(layout.RESULT) for check in checks]
    work = partial(_write_workbook, tables, results, target)
    return Step(work, results, claims_pass=True, settings=CHECK_SETTINGS)


def _write_workbook(tables: list[Table], results: list[str], target: str, context: Context) -> None:
    from snakedoop.store.workbook import write_workbook

    write_workbook(tables, [*map(Path, results)], Path(target))
