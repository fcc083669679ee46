"""Making the plan from a validated configuration: loading the jobs and finding the sources."""

import dataclasses
from functools import cache, partial
from pathlib import Path

from snakedoop.config.course import planned_course
from snakedoop.config.datasets import checked_datasets
from snakedoop.config.documents import known_names
from snakedoop.config.job_folders import example_folders, listed_folders, load_jobs
from snakedoop.config.sources import (
    Walk,
    at_uris,
    files_named,
    find_files,
    located,
    skipped_backups,
)
from snakedoop.errors import UserError
from snakedoop.freshness import digests
from snakedoop.layout import GENERATED, MASTER
from snakedoop.model.config import Config
from snakedoop.model.inputs import InputTable
from snakedoop.model.listing import Listing
from snakedoop.model.plan import Check, HubTable, Plan
from snakedoop.model.source import Source, SourceFile


def make_plan(config: Config) -> Plan:
    examples, own_folders = example_folders(), listed_folders(config.job_folders)
    graded = config.grade.job if config.grade else None
    jobs, tables = load_jobs([*examples, *own_folders], config.jobs, graded)
    declarations = {f: digests.sha256(f) for job in jobs.values() for f in job.declarations}
    sources = checked_datasets(config, tables)
    own, known = list(sources), [*GENERATED, MASTER, *sources]
    named = [config.run] if isinstance(config.run, str) else config.run
    selected = known_names("run", (own or known) if named is None else named, known)
    merged = config.master.sources or own or ["real", "full"]
    master_sources = known_names("master.sources", merged, [*GENERATED, *own])

    needed = {*selected, *(master_sources if MASTER in selected else ())}
    walk = cache(files_named)  # one walk finds both the files and the skipped backups
    files = {
        HubTable(dataset, table): located(
            partial(_files_of, source, tables[table], walk), f"{dataset}.{table}", dataset in needed
        )
        for dataset, dataset_sources in sources.items()
        for table, source in dataset_sources.items()
    }
    listed = list(jobs)[len(examples) :]
    given = {
        Check(dataset, known_names(f"datasets.{dataset}.outputs", [job], list(jobs))[0]): located(
            partial(_output_at, folder), f"{dataset}.outputs", dataset in selected
        )
        for dataset, outputs in config.given.items()
        for job, folder in outputs.items()
    }
    plan = Plan(
        config, jobs, listed, tables, sources, files, selected, master_sources, given, declarations
    )
    for place, found in files.items():
        if isinstance(found, list):
            source = sources[place.dataset][place.table]
            plan.backups[place] = skipped_backups(source.paths, found, walk)
    for check in given:
        if lacking := plan.missing_for(check.dataset, jobs[check.job]):
            raise UserError(
                f"Configuration: `datasets.{check.dataset}` needs {lacking[0]} to tell whether that"
                f" output of {check.job} is right."
            )
    if config.grade:
        return dataclasses.replace(plan, course=planned_course(plan, config.grade))
    return plan


def _files_of(source: Source, table: InputTable, walk: Walk) -> list[SourceFile] | Listing:
    return at_uris(source.paths, of_a_table=not table.in_folder) or find_files(source.paths, walk)


def _output_at(given: str) -> Path | Listing:
    found = at_uris([given], of_a_table=False) or Path(given).expanduser()
    if isinstance(found, Path) and not found.exists():
        raise UserError(f"{found} does not exist. Paths are relative to the working directory.")
    return found
