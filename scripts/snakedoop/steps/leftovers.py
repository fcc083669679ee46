"""Results of datasets and jobs that the configuration does not name, and the step `prune`.

Another configuration may own them, so only `prune` removes them. They are found from the records
that their steps wrote, so an unrelated file in the same folder is never mistaken for one.
"""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from msgspec import Struct

from snakedoop import layout, logs
from snakedoop.errors import listed
from snakedoop.files import remove
from snakedoop.freshness.step import Step, state_folder
from snakedoop.layout import GENERATED, MASTER, STEPS
from snakedoop.model.engine import Engine
from snakedoop.model.plan import Check, HubTable, Plan
from snakedoop.model.tables import FAMILIES, MASTER_TABLES
from snakedoop.ownership import files_at, is_ours
from snakedoop.steps.kinds import Context, placeholders, step_kind
from snakedoop.steps.registry import FILE_KINDS


def _patterns_with(*names: str) -> list[str]:
    """Return the patterns of the steps' files that have exactly these placeholders."""
    kinds = FILE_KINDS.values()
    patterns = (p for kind in kinds for p in (*kind.outputs, *kind.optional, *kind.on_failure))
    return [pattern for pattern in patterns if placeholders(pattern) == {*names}]


_TABLE_FILES, _CHECK_FILES = _patterns_with("dataset", "table"), _patterns_with("dataset", "job")
_CHECK_KINDS = [name for name, k in FILE_KINDS.items() if f"{name}/{{dataset}}/{{job}}" in k.makes]


class Leftovers(Struct, frozen=True):
    tables: list[HubTable]
    checks: list[Check]
    jobs: list[str]
    datasets: list[str]  # those that the configuration does not name at all

    def names(self, in_use: set[str]) -> list[str]:
        """Describe the leftovers, omitting those of the datasets in `in_use`."""
        whole = {*self.datasets, *in_use}
        parts = [check for check in self.checks if check.job not in self.jobs] + self.tables
        return [
            *(f"the dataset {dataset}" for dataset in self.datasets if dataset not in in_use),
            *(f"the job {job}" for job in self.jobs),
            *(str(part) for part in parts if part.dataset not in whole),
        ]


def find_leftovers(plan: Plan) -> Leftovers:
    named = plan.named_datasets
    made_tables = {*_from_seals("ingest"), *_generated(), *_from_records("data/hub/*/*.sha256")}
    made_checks = {
        *_from_seals("run"),
        *_from_seals("oracle"),
        *_from_records("results/output/*/*/_job.json"),
    }
    tables = [
        HubTable(dataset, table)
        for dataset, table in sorted(made_tables)
        if (dataset not in named or table not in (*plan.tables_of(dataset), *plan.results))
        and _has_files(HubTable(dataset, table), (*_TABLE_FILES, *_raw_files(dataset)))
    ]
    checks = [
        Check(dataset, job)
        for dataset, job in sorted(made_checks)
        if (
            dataset not in named
            or job not in plan.jobs
            or plan.missing_for(dataset, plan.jobs[job])
        )
        and not plan.is_graded(Check(dataset, job))
        and _has_files(Check(dataset, job), _CHECK_FILES)
    ]
    compiled = (seal.parent.name for seal in STEPS.glob("compile/*/seal.json"))
    jars = (job for job in compiled if is_ours(layout.JAR.format(job=job)))
    jobs = {*jars, *(check.job for check in checks)} - {*plan.jobs, *plan.programs}
    datasets = {dataset for dataset, _ in (*tables, *checks)} - named
    return Leftovers(tables, checks, sorted(jobs), sorted(datasets))


def _has_files(subject: HubTable | Check, patterns: Iterable[str]) -> bool:
    return any(is_ours(subject.path(pattern)) for pattern in patterns)


def _raw_files(dataset: str) -> tuple[str, ...]:
    """Return data/raw patterns for generated datasets only: users may keep sources there too."""
    return (layout.RAW, layout.RAW_DOCUMENTS) if dataset in GENERATED else ()


def _from_seals(kind: str) -> Iterator[tuple[str, str]]:
    for seal in STEPS.glob(f"{kind}/*/*/seal.json"):
        yield seal.parts[-3], seal.parts[-2]


def _generated() -> Iterator[tuple[str, str]]:
    for dataset, family in _from_seals("generate"):
        yield from ((dataset, table) for table in FAMILIES.get(family, [family]))


def _from_records(pattern: str) -> Iterator[tuple[str, str]]:
    """Yield (dataset, table or job) from records that survive the removal of `.snakemake`."""
    for record in Path().glob(pattern):
        if is_ours(record):
            yield record.parts[2], record.parts[3].removesuffix(".sha256")


@step_kind("prune")
def prune(plan: Plan, engine: Engine) -> Step:
    return Step(partial(_prune, find_leftovers(plan)))


def _prune(leftovers: Leftovers, context: Context) -> None:
    for path in map(Path, _files(leftovers)):
        if os.path.lexists(path) and not path.parent.is_symlink():  # it may lead to a source
            remove(path)
            if not files_at(path.parent):
                remove(path.parent)
    names = leftovers.names(set())
    logs.notices.info(f"Removed the results of {listed(names)}." if names else "Nothing to prune.")


def _files(leftovers: Leftovers) -> Iterator[str | Path]:
    for place in leftovers.tables:
        yield from map(place.path, (*_TABLE_FILES, *_raw_files(place.dataset)))
        yield from (state_folder(f"{kind}/{place}") for kind in ("generate", "ingest", "upload"))
        if place.dataset == MASTER:
            yield place.path(layout.TABLE_CONFLICTS)
        if place.dataset == MASTER and place.table in MASTER_TABLES:
            yield layout.MASTER_FILE.format(name=place.table.upper())
    for check in leftovers.checks:
        yield from map(check.path, _CHECK_FILES)
        yield from (state_folder(f"{kind}/{check}") for kind in _CHECK_KINDS)
        if check.dataset == "exact":
            yield check.path(layout.ANSWERS)
    for job in leftovers.jobs:
        yield from (layout.JAR.format(job=job), state_folder(f"compile/{job}"))
    for dataset in leftovers.datasets:
        yield layout.WORKBOOK.format(dataset=dataset)
        if dataset == MASTER:
            yield from (layout.CONFLICTS, layout.MASTER_DATABASE)
