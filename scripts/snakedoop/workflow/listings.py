"""Adding the current listing of each URI to a plan. Only the engine's Hadoop can list them."""

import dataclasses
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from snakedoop.config.protection import refuse_written
from snakedoop.config.sources import located
from snakedoop.engines.cluster import Cluster
from snakedoop.engines.file_service import FileService, file_service
from snakedoop.engines.yarn import own_hdfs_folder
from snakedoop.errors import UserError
from snakedoop.model.engine import Engine
from snakedoop.model.listing import Listing, split_uri
from snakedoop.model.plan import Plan
from snakedoop.steps.remote import remote_output


def with_listings(plan: Plan, engine: Engine) -> Plan:
    with ExitStack() as stack:
        service = cache(
            lambda: stack.enter_context(file_service(engine, {**plan.config.hadoop.properties}))
        )

        def listed(
            listing: Listing, dataset: str, key: str, may_be_empty: bool
        ) -> Listing | UserError:
            def find() -> Listing:
                return _checked(service(), engine, listing, may_be_empty)

            return located(find, f"{dataset}.{key}", dataset in plan.needed_datasets)

        sources = {
            place: listed(files, *place, False) if isinstance(files, Listing) else files
            for place, files in plan.source_files.items()
        }
        given = {
            check: listed(at, check.dataset, "outputs", True) if isinstance(at, Listing) else at
            for check, at in plan.given.items()
        }
        in_place = (c for c in plan.spark_checks if plan.keeps_output(c) and c not in plan.given)
        remote_outputs = {
            str(output): service().listed(output)
            for output in filter(None, map(remote_output, in_place))
        }
    return dataclasses.replace(
        plan, source_files=sources, given=given, remote_outputs=remote_outputs
    )


def _checked(service: FileService, engine: Engine, listing: Listing, may_be_empty: bool) -> Listing:
    for glob in listing.globs:
        if not service.exists(glob):
            raise UserError(f"{glob} does not exist.")
    listing = service.listed(listing)
    if not listing.files and not may_be_empty:
        raise UserError(f"The source {listing} holds no file. Add one, or correct the path.")
    local = (file.uri for file in listing.files if file.uri.startswith("file:"))
    refuse_written("source", (Path(split_uri(uri)[1]) for uri in local))
    if isinstance(engine, Cluster) and any(
        f"/{own_hdfs_folder()}/" in f.uri for f in listing.files
    ):
        raise UserError(
            f"{listing} has files where the workflow writes ({own_hdfs_folder()}), so a run could"
            " remove them. Copy them to another folder, or read a job's output as a `result`."
        )
    return listing
