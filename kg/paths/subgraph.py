"""One pair's subgraph, and what can be measured on it."""

from dataclasses import dataclass

import numpy as np

from kg.errors import InputError
from kg.graph import Graph, Ids
from kg.paths import centrality, walks

DECIMALS = 9
MAX_CANDIDATES = 5_000_000


@dataclass(frozen=True)
class Path:
    """`forward[i]` says that the head of `relations[i]` is `concepts[i]`."""

    concepts: tuple[str, ...]
    relations: tuple[str, ...]
    forward: tuple[bool, ...]
    score: float


class Subgraph:
    """The edges among some nodes of a graph. Its methods number nodes by their place in `nodes`."""

    def __init__(self, graph: Graph, nodes: Ids, scratch: Ids) -> None:
        """`scratch` holds a zero for each node of the graph, and is left so."""
        self.graph, self.nodes = graph, nodes
        self.name_ranks = graph.name_ranks[nodes]
        self.offsets, self.neighbours = walks.induce(
            graph.offsets, graph.neighbours, nodes, scratch
        )

    def places(self, ids: Ids) -> Ids:
        return self.nodes.searchsorted(ids).astype(np.int32)

    def names(self, places: Ids) -> list[str]:
        return [self.graph.names[node].as_py() for node in self.nodes[places].tolist()]

    def path(self, padded: Ids, score: float) -> Path:
        places = padded[padded >= 0]
        ids = self.nodes[places].tolist()
        relations, forward = zip(*map(self.graph.step, ids[:-1], ids[1:], strict=True), strict=True)
        return Path(tuple(self.names(places)), relations, forward, float(score))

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
        paths = walks.shortest_paths(
            self.offsets, self.neighbours, array, max_hops, MAX_CANDIDATES + 1
        )
        if len(paths) > MAX_CANDIDATES:
            raise InputError(
                f"There are over {MAX_CANDIDATES:,} candidate paths. "
                "Lower max_hops or top_concepts, or shorten the texts."
            )
        return paths

    def closeness(self, paths: Ids) -> np.ndarray:
        """The mean closeness of each path's nodes."""
        # The padding, -1, indexes one spare place at the end.
        used = np.zeros(len(self.nodes) + 1, bool)
        used[paths] = True
        starts = np.flatnonzero(used[:-1]).astype(np.int32)
        closeness = np.zeros(len(used))
        closeness[starts] = centrality.closeness(self.offsets, self.neighbours, starts)
        means: np.ndarray = closeness[paths].sum(axis=1) / (paths >= 0).sum(axis=1)
        return means.round(DECIMALS)

    def best(self, paths: Ids, scores: np.ndarray, count: int) -> tuple[Ids, np.ndarray]:
        """The paths with the highest scores; ties go to fewer hops, then by names."""
        if len(paths) > count:
            near_top = scores >= np.partition(scores, -count)[-count]
            paths, scores = paths[near_top], scores[near_top]
        keys = (*self.name_ranks[paths].T[::-1], (paths >= 0).sum(axis=1), -scores)
        order = np.lexsort(keys)[:count]
        return paths[order], scores[order]


@dataclass(frozen=True)
class Pair:
    """What a ranker sees. Concepts are places in the subgraph."""

    texts: tuple[str, str]
    subgraph: Subgraph
    source: Ids
    target: Ids
    top_source: Ids
    top_target: Ids


# The chosen paths, padded, and their scores.
Chosen = tuple[Ids, np.ndarray]
