"""Ranking a pair's concepts and choosing its paths (SKP)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from kg.graph import Graph, Ids
from kg.paths import centrality, walks
from kg.paths.schema import PATHS
from kg.paths.subgraphs import id_lists
from kg.settings import PathSettings

DECIMALS = 9


class Subgraph:
    """The edges among some nodes of a graph. Its methods number nodes by their place in `nodes`."""

    def __init__(self, graph: Graph, nodes: Ids, scratch: Ids) -> None:
        """`scratch` holds a zero for each node of the graph, and is left so."""
        self.nodes = nodes
        self.name_ranks = graph.name_ranks[nodes]
        self.offsets, self.neighbours = walks.induce(
            graph.offsets, graph.neighbours, nodes, scratch
        )

    def places(self, ids: Ids) -> Ids:
        return self.nodes.searchsorted(ids).astype(np.int32)

    def rank(self, source: Ids, target: Ids, damping: float) -> tuple[np.ndarray, np.ndarray]:
        """Each unit's concepts' PageRank, with restarts at the other unit's."""
        restart = np.zeros(len(self.nodes), complex)
        restart.real[target], restart.imag[source] = 1 / len(target), 1 / len(source)
        ranks = centrality.pagerank(self.offsets, self.neighbours, restart, damping)
        return ranks.real[source].round(DECIMALS), ranks.imag[target].round(DECIMALS)

    def candidates(self, source: Ids, target: Ids, max_hops: int) -> Ids:
        """(paths, max_hops + 1), padded with -1: the shortest paths from source to target."""
        starts, ends, names = source.tolist(), target.tolist(), self.name_ranks
        shared = set(starts) & set(ends)
        # Between two shared concepts both ways qualify, and the first by name stands for both.
        pairs = [
            (start, end)
            for end in ends
            for start in starts
            if not (start in shared and end in shared and names[start] >= names[end])
        ]
        array = np.array(pairs, np.int32).reshape(-1, 2)
        return walks.shortest_paths(self.offsets, self.neighbours, array, max_hops)

    def score(self, paths: Ids) -> np.ndarray:
        """The mean closeness of each path's nodes."""
        # The padding, -1, indexes one spare place at the end.
        used = np.zeros(len(self.nodes) + 1, bool)
        used[paths] = True
        starts = np.flatnonzero(used[:-1]).astype(np.int32)
        closeness = np.zeros(len(used))
        closeness[starts] = centrality.closeness(self.offsets, self.neighbours, starts)
        means: np.ndarray = closeness[paths].sum(axis=1) / (paths >= 0).sum(axis=1)
        return means.round(DECIMALS)

    def best(self, paths: Ids, count: int) -> tuple[Ids, np.ndarray]:
        """The paths with the highest scores; ties go to fewer hops, then by names."""
        scores = self.score(paths)
        if len(paths) > count:
            near_top = scores >= np.partition(scores, -count)[-count]
            paths, scores = paths[near_top], scores[near_top]
        keys = (*self.name_ranks[paths].T[::-1], (paths >= 0).sum(axis=1), -scores)
        order = np.lexsort(keys)[:count]
        return paths[order], scores[order]


@dataclass(frozen=True)
class Pair:
    """What a ranker sees. Concepts are places in the subgraph."""

    subgraph: Subgraph
    source: Ids
    target: Ids
    top_source: Ids
    top_target: Ids


def by_closeness(pair: Pair, settings: PathSettings) -> tuple[Ids, np.ndarray]:
    paths = pair.subgraph.candidates(pair.top_source, pair.top_target, settings.max_hops)
    return pair.subgraph.best(paths, settings.top_k)


def at_random(pair: Pair, settings: PathSettings) -> tuple[Ids, np.ndarray]:
    """Draws from the paths between all concepts, seeded by the pair and not by its place."""
    paths = pair.subgraph.candidates(pair.source, pair.target, settings.max_hops)
    concepts = pair.subgraph.nodes[np.concatenate([pair.source, pair.target])]
    drawn = np.random.default_rng([settings.seed, *concepts]).permutation(len(paths))
    return pair.subgraph.best(paths[drawn[: settings.top_k]], settings.top_k)


RANKERS: dict[str, Callable[[Pair, PathSettings], tuple[Ids, np.ndarray]]] = {
    "closeness": by_closeness,
    "random": at_random,
}


def select_paths(subgraphs: pa.Table, graph: Graph, settings: PathSettings) -> pa.Table:
    """The table of paths for a table of subgraphs, row by row."""
    scratch = np.zeros(len(graph), np.int32)
    columns = (id_lists(subgraphs[name]) for name in ("nodes", "source_ids", "target_ids"))
    rows = [
        _row(graph, Subgraph(graph, nodes, scratch), source, target, settings)
        for nodes, source, target in zip(*columns, strict=True)
    ]
    found = pa.Table.from_pylist(rows, PATHS)
    given = subgraphs.column_names
    return pa.table([(subgraphs if n in given else found)[n] for n in PATHS.names], schema=PATHS)


def _row(
    graph: Graph, subgraph: Subgraph, source: Ids, target: Ids, settings: PathSettings
) -> dict[str, Any]:
    def names(places: Ids) -> list[str]:
        return [graph.names[node].as_py() for node in subgraph.nodes[places].tolist()]

    row: dict[str, Any] = {
        "subgraph_nodes": len(subgraph.nodes),
        "subgraph_edges": len(subgraph.neighbours) // 2,
        **{name: [] for name in ("source_ranks", "target_ranks", "top_source", "top_target")},
        "paths": [],
    }
    if not (len(source) and len(target)):
        return row
    source, target = subgraph.places(source), subgraph.places(target)
    ranks = subgraph.rank(source, target, settings.damping)
    top_source, top_target = (
        concepts[np.lexsort((subgraph.name_ranks[concepts], -rank))[: settings.top_concepts]]
        for concepts, rank in zip((source, target), ranks, strict=True)
    )
    row["source_ranks"], row["target_ranks"] = ranks
    row["top_source"], row["top_target"] = names(top_source), names(top_target)
    pair = Pair(subgraph, source, target, top_source, top_target)
    for padded, score in zip(*RANKERS[settings.ranker](pair, settings), strict=True):
        path = padded[padded >= 0]
        ids = subgraph.nodes[path].tolist()
        relations, forward = zip(*map(graph.step, ids, ids[1:]), strict=True)
        row["paths"].append(
            {"concepts": names(path), "relations": relations, "forward": forward, "score": score}
        )
    return row
