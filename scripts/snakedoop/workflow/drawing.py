"""Snakemake's graphs, laid out to be read: left to right, by dataset, and with few arrows."""

from collections import defaultdict

import pygraphviz

from snakedoop.layout import MASTER
from snakedoop.model.tables import FAMILIES

# Rules with no wildcard that names their dataset.
_GROUP_OF_RULE = {
    **dict.fromkeys(("construct_exact", "construct_answers"), "exact"),
    "generate_real": "real",
    **{f"generate_{family}": "full" for family in FAMILIES},
    **dict.fromkeys(("merge_master", "name_masters", "master_database"), MASTER),
}
_DATASET_WILDCARDS = ("dataset", "small", "source", "check", "hub_table", "given")
_JAR_RULES = ("build_image", "prepare_hadoop", "compile_job")
_JARS = "the JARs"  # no dataset has a space in its name
_MAX_PARALLEL_EDGES = 2


def tidied(dot: str, by_dataset: bool) -> str:
    """Return the graph restyled, without the edges that other edges imply."""
    graph = pygraphviz.AGraph(string=dot).tred()
    graph.graph_attr.update(rankdir="LR", nodesep=0.12, ranksep=0.5, fontname="sans", pad=0.1)
    if by_dataset:
        groups = {str(node): _relabel(node) for node in graph.nodes()}
        _add_clusters(graph, groups)
        _bundle_edges(graph, groups)
    for edge in graph.edges():
        edge.attr.update(penwidth=1, arrowsize=0.7)
    return str(graph.string())


def _relabel(node: pygraphviz.Node) -> str | None:
    """Label the node with its rule and wildcard values, and return its group."""
    rule, *lines = node.attr["label"].split("\\n")
    wildcards = dict(line.split(": ", 1) for line in lines)
    node.attr.update(label=f"{rule}\\n{'/'.join(wildcards.values())}".removesuffix("\\n"))
    named = (wildcards[name].partition("/")[0] for name in _DATASET_WILDCARDS if name in wildcards)
    return _JARS if rule in _JAR_RULES else next(named, _GROUP_OF_RULE.get(rule))


def _add_clusters(graph: pygraphviz.AGraph, groups: dict[str, str | None]) -> None:
    members = defaultdict(list)
    for node, group in groups.items():
        members[group].append(node)
    for group in sorted(filter(None, members)):
        frame = graph.add_subgraph(members[group], f"cluster_{group}", label=group, labeljust="l")
        frame.graph_attr.update(
            fontsize=18, margin=12, style="rounded,filled", color="#d0d5dc", fillcolor="#f6f7f9"
        )


def _bundle_edges(graph: pygraphviz.AGraph, groups: dict[str, str | None]) -> None:
    """Draw many edges from one cluster to another cluster, or to one node, as a single edge."""
    graph.graph_attr.update(compound=True)
    between = defaultdict(list)
    for start, end in graph.edges():
        if groups[start] and groups[start] != groups[end]:
            between[groups[start], groups[end], "" if groups[end] else end].append((start, end))
    for (tail, head, _), arrows in between.items():
        if len(arrows) > _MAX_PARALLEL_EDGES:
            graph.remove_edges_from(arrows[1:])
            ends = {"ltail": f"cluster_{tail}"} | ({"lhead": f"cluster_{head}"} if head else {})
            graph.get_edge(*arrows[0]).attr.update(ends, color="#5d6673")
