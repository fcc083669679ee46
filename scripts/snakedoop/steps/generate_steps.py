"""The steps that generate sources.

Here and in the modules beside it, a step's work imports its libraries only when it is called.
"""

from functools import partial
from pathlib import Path

from snakedoop.engines.engine import Engine
from snakedoop.freshness.step import Context, Step, keys
from snakedoop.inputs.builtin import TABLES
from snakedoop.model.inputs import InputTable
from snakedoop.model.plan import HubTable, Plan
from snakedoop.model.tables import FAMILIES


def raw_source(place: HubTable) -> str:
    return place.path(TABLES[place.table].generated_pattern)


def construct(plan: Plan, engine: Engine) -> Step:
    """All of `exact`, which is small."""
    outputs = [raw_source(HubTable("exact", table)) for table in TABLES]
    return Step(partial(_generate, "exact", list(TABLES.values()), None), outputs)


def generate(plan: Plan, engine: Engine, dataset: str, family: str = "") -> Step:
    """One family of `full`, or all of `real`."""
    settings = plan.config.generate
    tables = [TABLES[name] for name in (FAMILIES[family] if family else TABLES)]
    draw = settings.seed, {"real": settings.real_rows, "full": settings.full_rows}[dataset]
    return Step(
        partial(_generate, dataset, tables, draw),
        [raw_source(HubTable(dataset, made.name)) for made in tables],
        settings=keys("generate.seed", f"generate.{dataset}_rows"),
    )


def _generate(
    dataset: str, tables: list[InputTable], draw: tuple[int, int] | None, context: Context
) -> None:
    from snakedoop.generate.dataset import Draw, generate

    for table in tables:
        target = Path(raw_source(HubTable(dataset, table.name)))
        generate(dataset, table, draw and Draw(*draw), context.budget.threads, target)
