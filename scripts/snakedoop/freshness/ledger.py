"""Which seals still hold, and in words why the others do not."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from snakedoop.errors import UserError, shown
from snakedoop.freshness import digests
from snakedoop.freshness.seal import (
    Digests,
    Seal,
    arguments_digest,
    digest_of,
    made_digests,
    read_seal,
    source_digests,
    sources_of,
)
from snakedoop.freshness.step import Step, label
from snakedoop.layout import PACKAGE, WORKFLOW
from snakedoop.model.step_graph import StepGraph, StepTime
from snakedoop.steps.pipeline import Pipeline

NOT_DONE = "it has not been done yet"


class Change(NamedTuple):
    words: str
    may_pass: bool = False  # it is in an input, which may yet be made again with the same bytes


class Ledger:
    """It looks at each step once, so make a new one when files may have changed."""

    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline = pipeline
        self._code = cache(lambda file: digest_of(PACKAGE / file))
        self.change = cache(self._change)
        self.doubt = cache(self._doubt)

    def holds(self, name: str) -> bool:
        """Whether its files are true of the sources and settings as they are now."""
        return self.doubt(name) is None

    def _doubt(self, name: str) -> str | None:
        """The first change in all that leads to this step, or else in the step itself."""
        if earlier := self.doubt_before(name):
            return earlier
        change = self.change(name)
        return change and f"{label(name)} is stale: {change.words}"

    def doubt_before(self, name: str) -> str | None:
        return next(filter(None, map(self.doubt, self.pipeline.before(name))), None)

    def _change(self, name: str) -> Change | None:
        """What differs from this step's own seal."""
        if change := self.change_in_what_it_reads(name):
            return change
        step, seal = self.pipeline.step(name), read_seal(name)
        left = made_digests([*step.outputs, *step.optional_outputs])
        words = _difference(seal.outputs, left, "has been edited") if seal else NOT_DONE
        if not words and step.left_elsewhere:
            then, now = step.left_elsewhere
            words = _difference(then.stamps, now.stamps, "has been edited")
        return Change(words) if words else None

    def change_in_what_it_reads(self, name: str) -> Change | None:
        try:
            step, seal = self.pipeline.step(name), read_seal(name)
        except UserError as impossible:
            return Change(str(impossible))
        if seal is None:
            return Change(NOT_DONE)
        if words := next(filter(None, self._differences(step, seal)), None):
            return Change(words)
        words = _difference(seal.inputs, made_digests(step.inputs))
        return Change(words, may_pass=True) if words else None

    def _differences(self, step: Step, seal: Seal) -> Iterator[str | None]:
        same_arguments = seal.arguments == arguments_digest(step)
        if not same_arguments:
            now = self.origins(step)
            changed = (key for key in now if seal.origins.get(key, now[key]) != now[key])
            yield from (f"{_short(key)} has changed" for key in changed)
        yield _difference(seal.sources, sources_of(step))
        yield _difference(seal.found, source_digests(seal.found))
        for file, digest in seal.code.items():
            if self._code(file) != digest:
                yield f"snakedoop's own {file} has changed"
        if not same_arguments:
            yield "the engine, or what it is asked to do, has changed"

    def origins(self, step: Step) -> Digests:
        """As the plan has them. A step may begin long after that was made."""
        plan = self.pipeline.plan
        setting = plan.config.setting
        named = {f"the setting `{'.'.join(key)}`": repr(setting(*key)) for key in step.settings}
        return {
            **{words: digests.of_text(value) for words, value in named.items()},
            **{str(file): plan.declarations[file] for file in step.declared_in},
        }

    def graph(self, names: Iterable[str], failed: Callable[[str], bool]) -> StepGraph:
        """Of those steps and all that lead to them."""
        steps, edges = [], set()
        for name in self.pipeline.with_all_before(names):
            (kind, _, subject), seal = name.partition("/"), read_seal(name)
            taken = (seal.seconds, seal.peak_mb) if seal else (None, 0)
            steps.append(StepTime(kind, subject, failed(name), *taken))
            edges |= {(other.partition("/")[0], kind) for other in self.pipeline.before(name)}
        return StepGraph(steps, sorted(edges))


def unproven(doubt: str | None) -> str:
    return f"Not proven, because {doubt}. Run again, with no step left out."


def _difference(
    then: Mapping[str, str | None], now: Mapping[str, str | None], changed: str = "has changed"
) -> str | None:
    for path in {**then, **now} if then != now else ():
        if then.get(path) == now.get(path):
            continue
        if then.get(path) is None:
            return f"{_short(path)} is new"
        if now.get(path) is None:
            return f"{_short(path)} is {'no longer used' if os.path.exists(path) else 'gone'}"
        return f"{_short(path)} {changed}"
    return None


def _short(path: str) -> str:
    return shown(path.removeprefix(f"{WORKFLOW}{os.sep}"), 300)
