"""A pair's subgraph as a networkx graph."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import networkx as nx
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kg.graph import Graph, Ids
from kg.paths.subgraph import Subgraph
from kg.paths.subgraphs import add_subgraphs, id_lists

Row = Mapping[str, Any]
UNITS = ("source", "target")
SHOWN_HOPS = 4


def whole_subgraph(row: Row, graph: Graph) -> nx.MultiDiGraph:
    """`row` is from a table of paths, with SKP* and EK or without.

    A node's `role` is source, target, both, path or other; an edge's `kind` is path, predicted or
    other. Of the graph's parallel edges, it holds the one that a path would show.
    """
    subgraph = _subgraph(row, graph)
    return _network(row, graph, subgraph, np.arange(len(subgraph.nodes)))


def core_subgraph(row: Row, graph: Graph, *, between: int = 6) -> nx.MultiDiGraph:
    """The part to draw: the top concepts, the knowledge, and some nodes of the next best paths."""
    subgraph = _subgraph(row, graph)
    tops = [subgraph.places(_ids(row[f"top_{unit}"], graph)) for unit in UNITS]
    on_paths = [concept for path in row["paths"] for concept in path["concepts"]]
    predicted = [edge[end] for edge in row.get("ek", ()) for end in ("head", "tail")]
    lone = [] if row["top_source"] else row["source_concepts"][:5] + row["target_concepts"][:5]
    kept = {*np.concatenate([*tops, subgraph.places(_ids(on_paths + predicted + lone, graph))])}
    room = len(kept) + between
    paths = subgraph.candidates(tops[0], tops[1], SHOWN_HOPS)
    for path in subgraph.best(paths, subgraph.closeness(paths), 50)[0]:
        if len(more := kept | {*path[path >= 0]}) <= room:
            kept = more
    return _network(row, graph, subgraph, np.array(sorted(kept), np.int64))


def _ids(names: list[str], graph: Graph) -> Ids:
    found = np.flatnonzero(pc.is_in(graph.names, value_set=pa.array(names, pa.string())))
    return found.astype(np.int32)


def _subgraph(row: Row, graph: Graph) -> Subgraph:
    ids = pa.table({f"{unit}_ids": [_ids(row[f"{unit}_concepts"], graph)] for unit in UNITS})
    [nodes] = id_lists(add_subgraphs(ids, graph)["nodes"])
    return Subgraph(graph, nodes, np.zeros(len(graph), np.int32))


def _network(row: Row, graph: Graph, subgraph: Subgraph, places: np.ndarray) -> nx.MultiDiGraph:
    ids = subgraph.nodes.tolist()
    kept = dict(
        zip(places.tolist(), graph.names.take(subgraph.nodes[places]).to_pylist(), strict=True)
    )
    source, target = (set(row[f"{unit}_concepts"]) for unit in UNITS)
    roles = {concept: "path" for path in row["paths"] for concept in path["concepts"]}
    for role, names in (("source", source), ("target", target), ("both", source & target)):
        roles |= dict.fromkeys(names, role)
    chosen = {frozenset(ends) for path in row["paths"] for ends in pairwise(path["concepts"])}

    network = nx.MultiDiGraph()
    network.add_nodes_from((name, {"role": roles.get(name, "other")}) for name in kept.values())
    for one in kept:
        for other in subgraph.neighbours[
            subgraph.offsets[one] : subgraph.offsets[one + 1]
        ].tolist():
            if other < one and other in kept:
                relation, forward = graph.step(ids[one], ids[other])
                ends = (kept[one], kept[other])[:: 1 if forward else -1]
                kind = "path" if frozenset(ends) in chosen else "other"
                network.add_edge(*ends, relation=relation, kind=kind)
    for (head, relation, tail), probability in _predicted(row).items():
        network.add_edge(head, tail, relation=relation, kind="predicted", probability=probability)
    return network


def _predicted(row: Row) -> dict[tuple[str, str, str], float]:
    edges = {(e["head"], e["relation"], e["tail"]): e["probability"] for e in row.get("ek", ())}
    for path in row.get("skp_star", ()):
        for at, ends in enumerate(pairwise(path["concepts"])):
            if path["predicted"][at]:
                head, tail = ends if path["forward"][at] else ends[::-1]
                edges[head, path["relations"][at], tail] = path["probabilities"][at]
    return edges
