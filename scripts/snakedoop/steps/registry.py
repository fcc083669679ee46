"""Every kind of step that writes files, and the step that writes a given path."""

import re
from functools import cache

from snakedoop.steps import (
    generate_steps,
    grade_steps,
    hub_steps,
    ingest_steps,
    job_steps,
    mark_steps,
    proof_steps,
    report_steps,
    store_steps,
    trial_steps,
)
from snakedoop.steps.kinds import StepKind

_MAY_HAVE_DOTS = ("dataset", "submission")


# A path belongs to the first kind that has a pattern for it, so `merge` comes before `ingest`.
FILE_KINDS = {
    kind.name: kind
    for module in (
        *(generate_steps, hub_steps, ingest_steps, job_steps, trial_steps, proof_steps),
        *(store_steps, report_steps, mark_steps, grade_steps),
    )
    for kind in vars(module).values()
    if isinstance(kind, StepKind)
}


@cache
def maker_of(path: str) -> str | None:
    """Return the name of the step that writes a path, judging by the path's pattern alone."""
    for start, pattern, name in _makers():
        if path.startswith(start) and (found := re.fullmatch(pattern, path)):
            return name.format(**found.groupdict())
    return None


@cache
def _makers() -> list[tuple[str, str, str]]:
    def part(found: re.Match[str]) -> str:
        return f"(?P<{found[1]}>[^/{'' if found[1] in _MAY_HAVE_DOTS else '.'}]+)"

    return [
        (file.partition("{")[0], re.sub(r"\{(\w+)\}", part, file.replace(".", r"\.")), name)
        for kind in FILE_KINDS.values()
        for name, files in kind.makes.items()
        for file in files
    ]
