"""Knowledge paths by general graph libraries: the peers of the benchmark, and the tests' oracles.

They share no code with `kg.paths`, and read the graph from its Parquet tables alone.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import igraph
import networkx as nx
import numpy as np
import pyarrow.parquet as pq

from kg.settings import PathSettings


@dataclass(frozen=True)
class Answer:
    """What must agree for a pair. `paths` holds each path's concepts and its score."""

    subgraph_nodes: int
    subgraph_edges: int
    top_source: list[str]
    top_target: list[str]
    paths: list[tuple[list[str], float]]

    @classmethod
    def of_row(cls, row: dict[str, Any]) -> "Answer":
        paths = [(path["concepts"], path["score"]) for path in row["paths"]]
        counts = row["subgraph_nodes"], row["subgraph_edges"]
        return cls(*counts, row["top_source"], row["top_target"], paths)


class Reference(ABC):
    """The definitions, over a library's searches. Nodes are the graph's ids throughout."""

    def __init__(self, folder: Path) -> None:
        self.names = pq.read_table(folder / "nodes.parquet").sort_by("id")["name"].to_pylist()
        self.ids = {name: node for node, name in enumerate(self.names)}
        edges = pq.read_table(folder / "edges.parquet", columns=["head", "tail"])
        self.load(np.unique(np.sort(np.column_stack(edges.columns), axis=1), axis=0))

    @abstractmethod
    def load(self, edges: np.ndarray) -> None: ...

    @abstractmethod
    def induce(self, concepts: list[int]) -> tuple[int, int]:
        """Make the concepts' subgraph the current one; return its numbers of nodes and edges."""

    @abstractmethod
    def pagerank(self, restart: list[int], nodes: list[int], damping: float) -> Iterable[float]: ...

    @abstractmethod
    def shortest_paths(self, start: int, ends: list[int], max_hops: int) -> Iterable[list[int]]:
        """At least those of up to `max_hops`."""

    @abstractmethod
    def closeness(self, nodes: list[int]) -> Iterable[float]: ...

    def answer(self, source: list[str], target: list[str], settings: PathSettings) -> Answer:
        sources, targets = ([self.ids[name] for name in unit] for unit in (source, target))
        counts = self.induce(sorted({*sources, *targets})) if source or target else (0, 0)
        if not (source and target):
            return Answer(*counts, [], [], [])

        def named(nodes: Iterable[int]) -> list[str]:
            return [self.names[node] for node in nodes]

        def top(own: list[int], other: list[int]) -> list[int]:
            ranks = dict(zip(own, self.pagerank(other, own, settings.damping), strict=True))
            order = sorted(own, key=lambda node: (-round(ranks[node], 9), self.names[node]))
            return order[: settings.top_concepts]

        starts, ends = top(sources, targets), top(targets, sources)
        found = {
            tuple(path)
            for start in starts
            for path in self.shortest_paths(start, ends, settings.max_hops)
            if 1 <= len(path) - 1 <= settings.max_hops
        }
        paths = [p for p in found if p[::-1] not in found or named(p) < named(p[::-1])]
        nodes = sorted({node for path in paths for node in path})
        closeness = dict(zip(nodes, self.closeness(nodes), strict=True))
        scored = [(named(p), round(sum(map(closeness.__getitem__, p)) / len(p), 9)) for p in paths]
        scored.sort(key=lambda path: (-path[1], len(path[0]), path[0]))
        return Answer(*counts, named(starts), named(ends), scored[: settings.top_k])


class Igraph(Reference):
    """The baseline: `distances` from each concept, NumPy for the test, the rest on the subgraph."""

    def load(self, edges: np.ndarray) -> None:
        self.graph = igraph.Graph(len(self.names), edges)

    def induce(self, concepts: list[int]) -> tuple[int, int]:
        distances = np.array(self.graph.distances(concepts), np.float32)
        chosen = (distances <= 1).any(axis=0)
        for i, j in combinations(range(len(concepts)), 2):
            if np.isfinite(apart := distances[i, concepts[j]]):
                chosen |= distances[i] + distances[j] == apart
        self.nodes = np.flatnonzero(chosen)
        self.sub = self.graph.induced_subgraph(self.nodes.tolist())
        return self.sub.vcount(), self.sub.ecount()

    def _local(self, nodes: list[int]) -> list[int]:
        return self.nodes.searchsorted(nodes).tolist()

    def pagerank(self, restart: list[int], nodes: list[int], damping: float) -> Iterable[float]:
        return self.sub.personalized_pagerank(
            self._local(nodes), damping=damping, reset_vertices=self._local(restart)
        )

    def shortest_paths(self, start: int, ends: list[int], max_hops: int) -> Iterable[list[int]]:
        [first] = self._local([start])
        apart = self.sub.distances(first, self._local(ends))[0]
        near = [end for end, hops in zip(self._local(ends), apart, strict=True) if hops <= max_hops]
        paths = self.sub.get_all_shortest_paths(first, near) if near else []
        return (self.nodes[path].tolist() for path in paths)

    def closeness(self, nodes: list[int]) -> Iterable[float]:
        local, parts = self._local(nodes), self.sub.connected_components()
        sizes = np.array(parts.sizes())[np.array(parts.membership)[local]]
        return (np.array(self.sub.closeness(local)) * (sizes - 1) / (len(self.nodes) - 1)).tolist()


class Networkx(Reference):
    def load(self, edges: np.ndarray) -> None:
        self.graph = nx.Graph(edges.tolist())

    def induce(self, concepts: list[int]) -> tuple[int, int]:
        distances = {c: nx.single_source_shortest_path_length(self.graph, c) for c in concepts}
        nodes = {*concepts, *(node for concept in concepts for node in self.graph[concept])}
        for a, b in combinations(concepts, 2):
            if (apart := distances[a].get(b)) is not None:
                nodes |= {v for v, hops in distances[a].items() if hops + distances[b][v] == apart}
        self.sub = self.graph.subgraph(nodes).copy()
        return len(self.sub), self.sub.size()

    def pagerank(self, restart: list[int], nodes: list[int], damping: float) -> Iterable[float]:
        ranks = nx.pagerank(self.sub, damping, dict.fromkeys(restart, 1), max_iter=9999, tol=1e-15)
        return map(ranks.__getitem__, nodes)

    def shortest_paths(self, start: int, ends: list[int], max_hops: int) -> Iterable[list[int]]:
        near = nx.single_source_shortest_path_length(self.sub, start, max_hops)
        return (
            p for end in near.keys() & ends for p in nx.all_shortest_paths(self.sub, start, end)
        )

    def closeness(self, nodes: list[int]) -> Iterable[float]:
        return (nx.closeness_centrality(self.sub, node) for node in nodes)
