"""Every step that a plan makes possible, by its name and by the files that it makes."""

import pickle
from collections.abc import Collection, Iterable
from functools import cache

from msgspec.structs import replace

from snakedoop import layout
from snakedoop.errors import UserError
from snakedoop.files import replacing
from snakedoop.freshness import digests
from snakedoop.freshness.seal import read_seal
from snakedoop.freshness.step import Digests, Step
from snakedoop.model.engine import Engine
from snakedoop.model.plan import Plan
from snakedoop.model.step_graph import StepGraph, StepTime
from snakedoop.steps.kinds import StepKind
from snakedoop.steps.leftovers import prune
from snakedoop.steps.registry import FILE_KINDS, maker_of

_SAVED = layout.STATE / "plan.pickle"


def kind_of(step: str) -> StepKind:
    return prune if step == prune.name else FILE_KINDS[step.partition("/")[0]]


class Pipeline:
    def __init__(self, plan: Plan, engine: Engine) -> None:
        self.plan, self.engine = plan, engine
        self._steps, self._earlier = cache(self._define), cache(self._makers_of_inputs)

    def save(self) -> None:
        """Save the plan and the engine for the step processes, which are given only a name."""
        with replacing(_SAVED) as draft:
            draft.write_bytes(pickle.dumps((self.plan, self.engine)))

    @classmethod
    def saved(cls) -> "Pipeline":
        return cls(*pickle.loads(_SAVED.read_bytes()))

    def step(self, name: str) -> Step:
        return self._steps(name)

    def before(self, name: str) -> list[str]:
        return self._earlier(name)

    def origins(self, step: Step) -> Digests:
        """Return digests of the step's settings and declarations, as of when the plan was made."""
        setting = self.plan.config.setting
        named = {f"the setting `{'.'.join(key)}`": repr(setting(*key)) for key in step.settings}
        return {
            **{words: digests.of_text(value) for words, value in named.items()},
            **{str(file): self.plan.declarations[file] for file in step.declared_in},
        }

    def _define(self, name: str) -> Step:
        kind = kind_of(name)
        try:
            step = kind.define(self.plan, self.engine, *name.split("/")[1:])
        except KeyError as unknown:
            raise UserError(f"This configuration has no {unknown.args[0]}.") from None
        outputs = step.outputs or kind.paths(kind.outputs, name)
        return replace(step, outputs=outputs, optional_outputs=kind.paths(kind.optional, name))

    def _makers_of_inputs(self, name: str) -> list[str]:
        try:
            inputs = self.step(name).inputs
        except UserError:
            return []
        return list(dict.fromkeys(filter(None, map(maker_of, inputs))))

    def with_all_before(self, names: Iterable[str]) -> list[str]:
        """Return these steps and all that lead to them, each after the steps that it needs."""
        found: dict[str, None] = {}

        def visit(name: str) -> None:
            if name not in found:
                for earlier in self.before(name):
                    visit(earlier)
                found[name] = None

        for name in names:
            visit(name)
        return list(found)

    def graph(self, names: Iterable[str], failed: Collection[str] = ()) -> StepGraph:
        """Return the times of these steps and of all that lead to them."""
        steps, edges = [], set()
        for name in self.with_all_before(names):
            (kind, _, subject), seal = name.partition("/"), read_seal(name)
            taken = (seal.seconds, seal.peak_mb) if seal else (None, 0)
            steps.append(StepTime(kind, subject, name in failed, *taken))
            edges |= {(other.partition("/")[0], kind) for other in self.before(name)}
        return StepGraph(steps, sorted(edges))

    def making(self, path: str) -> str | None:
        """Return the step of this plan that has the path among its outputs, if any."""
        name = maker_of(path)
        try:
            return name if name and path in self.step(name).outputs else None
        except UserError:
            return None
