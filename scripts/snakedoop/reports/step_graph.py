"""The report's graph and timings of a run's steps."""

import re
from dataclasses import dataclass

from snakedoop.model.step_graph import StepGraph, StepTime


@dataclass(frozen=True)
class KindTimes:
    kind: str
    steps: list[StepTime]

    @property
    def seconds(self) -> float:
        return sum(step.seconds or 0 for step in self.steps)


def times_by_kind(graph: StepGraph) -> list[KindTimes]:
    kinds: dict[str, list[StepTime]] = {}
    for step in sorted(graph.steps, key=lambda step: -(step.seconds or 0)):
        if step.seconds is not None:
            kinds.setdefault(step.kind, []).append(step)
    return sorted((KindTimes(*entry) for entry in kinds.items()), key=lambda kind: -kind.seconds)


def as_svg(graph: StepGraph) -> str:
    """Draw the step kinds without transitive edges. The SVG contains no user-supplied text."""
    import pygraphviz  # slow to import, and it brings its own Graphviz

    drawing = pygraphviz.AGraph(directed=True, bgcolor="transparent", nodesep=0.18, ranksep=0.3)
    drawing.node_attr.update(
        shape="box", style="rounded", fontname="Helvetica", fontsize=11, height=0.3
    )
    drawing.edge_attr.update(arrowsize=0.6)
    failed = {step.kind for step in graph.steps if step.failed}
    for kind in sorted({step.kind for step in graph.steps}):
        drawing.add_node(kind, **({"class": "failed"} if kind in failed else {}))
    drawing.add_edges_from(graph.edges)
    svg = drawing.tred().draw(format="svg", prog="dot").decode()
    return re.sub(r"(?s)^.*?(?=<svg)", "", svg)
