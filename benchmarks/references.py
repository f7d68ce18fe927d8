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
from scipy import sparse
from scipy.sparse import linalg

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
    def of_row(cls, row: dict[str, Any]) -> Answer:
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


class Scipy(Reference):
    """Searches from many nodes at once as sparse products, on SciPy and NumPy alone."""

    def load(self, edges: np.ndarray) -> None:
        rows, columns = np.concatenate([edges, edges[:, ::-1]]).T.astype(np.int32)
        self.graph = sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)))

    def induce(self, concepts: list[int]) -> tuple[int, int]:
        # Balls of radius r meet in the middle of every shortest path of up to 2r hops.
        layers = [self._rows(concepts)]
        chosen = np.zeros(self.graph.shape[0], bool)
        chosen[concepts] = chosen[(layers[0] @ self.graph).indices] = True
        waiting, seen = ~np.eye(len(concepts), dtype=bool), layers[0]
        while waiting.any():
            step = sparse.diags_array(waiting.any(axis=1), dtype="f") @ layers[-1] @ self.graph
            step.data[:] = 1
            layers.append(step - step * seen)
            seen = seen + layers[-1]
            radius = len(layers) - 1
            for other in (radius - 1, radius):
                met = waiting & ((layers[radius] @ layers[other].T).toarray() > 0)
                waiting &= ~met
                if met.any() and radius + other > 3:
                    for own, partner in {(radius, other), (other, radius)}:
                        middle = layers[own] * (sparse.csr_array(met, dtype="f") @ layers[partner])
                        self._walk_back(middle, layers[2:own], chosen)
            growing = np.diff(layers[-1].indptr) > 0
            waiting &= np.outer(growing, growing)
        self.nodes = np.flatnonzero(chosen)
        self.sub = self.graph[self.nodes][:, self.nodes]
        return len(self.nodes), self.sub.nnz // 2

    def _rows(self, nodes: list[int]) -> Any:
        places = np.arange(len(nodes) + 1, dtype=np.int32)
        entries = np.ones(len(nodes), "f"), np.array(nodes, np.int32), places
        return sparse.csr_array(entries, (len(nodes), self.graph.shape[0]))

    def _walk_back(self, front: Any, inner: list[Any], chosen: np.ndarray) -> None:
        chosen[front.indices] = True
        for layer in reversed(inner):
            front = (front @ self.graph) * layer
            chosen[front.indices] = True

    def _distances(self, nodes: list[int], limit: float) -> np.ndarray:
        """(subgraph's nodes, nodes), with -1 for what is not reached."""
        distances = np.full((len(self.nodes), len(nodes)), -1, np.int32)
        distances[self.nodes.searchsorted(nodes), np.arange(len(nodes))] = hops = 0
        while hops < limit and (front := distances == hops).any():
            hops += 1
            distances[(self.sub @ front.astype("f") > 0) & (distances < 0)] = hops
        return distances

    def pagerank(self, restart: list[int], nodes: list[int], damping: float) -> Iterable[float]:
        degrees, wanted = np.diff(self.sub.indptr).astype(float), np.zeros(len(self.nodes))
        wanted[self.nodes.searchsorted(restart)] = (1 - damping) / len(restart)
        system = sparse.diags_array(degrees) - damping * self.sub.astype(float)
        solution, _ = linalg.cg(system, wanted, rtol=1e-12, M=sparse.diags_array(1 / degrees))
        return (solution * degrees)[self.nodes.searchsorted(nodes)].tolist()

    def shortest_paths(self, start: int, ends: list[int], max_hops: int) -> Iterable[list[int]]:
        distances, sub = self._distances([start], max_hops)[:, 0], self.sub

        def back(node: int) -> list[list[int]]:
            if distances[node] == 0:
                return [[node]]
            around = sub.indices[sub.indptr[node] : sub.indptr[node + 1]]
            earlier = around[distances[around] == distances[node] - 1].tolist()
            return [[*path, node] for before in earlier for path in back(before)]

        reached = [end for end in self.nodes.searchsorted(ends) if distances[end] >= 0]
        return (self.nodes[path].tolist() for end in reached for path in back(end))

    def closeness(self, nodes: list[int]) -> Iterable[float]:
        distances = self._distances(nodes, np.inf).clip(min=0)
        reached = (distances > 0).sum(axis=0)
        return (reached / distances.sum(axis=0) * (reached / (len(self.nodes) - 1))).tolist()
