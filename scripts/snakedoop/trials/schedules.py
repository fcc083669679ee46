"""The schedules that a job is tried under: each cause alone, then each pair, then all at once."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Any

from msgspec.structs import replace

from snakedoop.model.schedule import Cause, TrialSchedule
from snakedoop.model.trace import RoundTrace

FIELDS_BY_CAUSE: dict[Cause, tuple[str, ...]] = {
    "splits": ("mappers", "each_record", "cut"),
    "reducers": ("default_reducers",),
    "combiner": ("combining",),
    "order": ("order", "seed"),
    "isolation": ("isolated",),
}

# Order comes early, since cutting the input or combining can change the order on the way.
_SINGLE_CHANGES: list[dict[str, Any]] = [
    {},
    *({"order": order} for order in ("arrival", "reversed", "ascending", "descending")),
    *({"combining": how} for how in ("never", "twice", "partly", "in parts")),
    {"mappers": 2},
    {"default_reducers": 2},
    {"default_reducers": 3},
]
_COMBINED_CHANGES: list[dict[str, Any]] = [
    {"each_record": True, "default_reducers": 2},
    {"mappers": 3, "combining": "never", "order": "shuffled", "seed": 1},
    {"default_reducers": 7, "combining": "in parts and again", "order": "shuffled", "seed": 2},
    {"mappers": 7, "default_reducers": 3, "combining": "partly", "order": "arrival"}
    | {"cut": "before a line break"},
    {"mappers": 4, "default_reducers": 5, "combining": "twice", "order": "shuffled", "seed": 3}
    | {"cut": "after a line break"},
]


def trial_schedules(
    plain: TrialSchedule, rounds: Sequence[RoundTrace], max_mappers: int
) -> Iterator[TrialSchedule]:
    """Yield the schedules to try. All isolate tasks, since sharing a JVM could fail a right job."""
    combines = any(round_.has_combiner for round_ in rounds)
    mapper_limit = max(max_mappers // sum(round_.mappers for round_ in rounds), 4) if rounds else 4
    for changes in (*_SINGLE_CHANGES, *_COMBINED_CHANGES):
        if combines or list(changes) != ["combining"]:
            schedule = replace(plain, **changes, isolated=True)
            mappers = mapper_limit if schedule.each_record else min(schedule.mappers, mapper_limit)
            combining = schedule.combining if combines else plain.combining
            yield replace(schedule, mappers=mappers, combining=combining)


def differences(one: TrialSchedule, other: TrialSchedule) -> list[Cause]:
    return [cause for cause in FIELDS_BY_CAUSE if like(one, other, cause) != one]


def differing(plain: TrialSchedule, schedule: TrialSchedule) -> str:
    """Describe for the log how a schedule differs from the plain one."""
    parts = (part for cause in differences(plain, schedule) for part in FIELDS_BY_CAUSE[cause])
    return " ".join(f"{part}={getattr(schedule, part)}" for part in parts) or "plain"


def like(schedule: TrialSchedule, model: TrialSchedule, cause: Cause) -> TrialSchedule:
    """Return `schedule` with the fields of one cause copied from `model`."""
    return replace(schedule, **{part: getattr(model, part) for part in FIELDS_BY_CAUSE[cause]})


def opposite_orders(
    right: TrialSchedule, wrong: TrialSchedule
) -> Iterator[tuple[TrialSchedule, TrialSchedule]]:
    """Yield both with opposite orders, which differ on two values. Others may need a dozen."""
    if right.order != wrong.order:
        for one, other in permutations(("arrival", "reversed")):
            yield replace(right, order=one, seed=0), replace(wrong, order=other, seed=0)


def simpler(schedule: TrialSchedule, right: TrialSchedule) -> Iterator[TrialSchedule]:
    """Yield schedules that are closer to `right`, closest first. Isolation stays unchanged."""
    for cause in differences(schedule, right):
        if cause != "isolation":
            yield like(schedule, right, cause)
    if schedule.cut != "anywhere":
        yield replace(schedule, cut="anywhere")
    for few in (2, 3):
        if few < schedule.mappers:
            yield replace(schedule, mappers=few, each_record=False)
        if few < schedule.default_reducers:
            yield replace(schedule, default_reducers=few)
    if schedule.combining == "in parts and again":
        yield replace(schedule, combining="in parts")
    if schedule.order in ("ascending", "descending", "shuffled"):
        plainer = ("arrival", "reversed")
        yield from (replace(schedule, order=order, seed=0) for order in plainer)
