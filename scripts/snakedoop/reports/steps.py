"""The steps of a run: which needs which, and how long each took when it last ran."""

import re
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct

from snakedoop.files import read_json
from snakedoop.layout import LATEST_LOGS
from snakedoop.step import Timing, timing_file

GRAPH = LATEST_LOGS / "graph.json"


class Step(Struct):
    rule: str
    subject: str
    log: str
    failed: bool = False


class Graph(Struct):
    steps: list[Step]
    edges: list[tuple[str, str]]  # between rules


@dataclass(frozen=True)
class RuleTimes:
    rule: str
    steps: list[tuple[str, Timing]]

    @property
    def seconds(self) -> float:
        return sum(timing.seconds for _, timing in self.steps)


def times_by_rule(graph: Graph) -> list[RuleTimes]:
    rules: dict[str, list[tuple[str, Timing]]] = {}
    for step in graph.steps:
        if (file := timing_file(Path(step.log))).exists() and not step.failed:
            rules.setdefault(step.rule, []).append((step.subject, read_json(file, Timing)))
    times = [
        RuleTimes(rule, sorted(steps, key=lambda s: -s[1].seconds)) for rule, steps in rules.items()
    ]
    return sorted(times, key=lambda rule: -rule.seconds)


def as_svg(graph: Graph) -> str:
    """The rules, without the arrows that others imply. Only our own names are in it."""
    import pygraphviz  # slow to import, and it brings its own Graphviz

    drawing = pygraphviz.AGraph(directed=True, bgcolor="transparent", nodesep=0.18, ranksep=0.3)
    drawing.node_attr.update(
        shape="box", style="rounded", fontname="Helvetica", fontsize=11, height=0.3
    )
    drawing.edge_attr.update(arrowsize=0.6)
    failed = {step.rule for step in graph.steps if step.failed}
    for rule in sorted({step.rule for step in graph.steps}):
        drawing.add_node(rule, **({"class": "failed"} if rule in failed else {}))
    drawing.add_edges_from(_direct(set(graph.edges)))
    svg = drawing.draw(format="svg", prog="dot").decode()
    return re.sub(r"(?s)^.*?(?=<svg)", "", svg)


def _direct(edges: set[tuple[str, str]]) -> list[tuple[str, str]]:
    def reaches(start: str, goal: str) -> bool:
        return any(a == start and (b == goal or reaches(b, goal)) for a, b in edges)

    return sorted(
        (start, goal)
        for start, goal in edges
        if not any(a == start and reaches(between, goal) for a, between in edges)
    )
