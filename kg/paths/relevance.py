"""The relevance ranker: paths through the nodes that a person would bring up for this pair.

It needs the graph alone. Each node gets a share from a few weighted features; a path is worth its
inner nodes' shares, less a cost for each.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from kg.graph import Graph, Ids
from kg.paths.subgraph import DECIMALS, Chosen, Pair
from kg.settings import STOP_WORDS, PathSettings

KINDS = {
    "alike": ("Synonym", "SimilarTo", "FormOf", "DerivedFrom"),
    "opposite": ("Antonym", "DistinctFrom"),
    "causal": (
        *("Causes", "UsedFor", "CapableOf", "HasProperty", "MotivatedByGoal", "Desires"),
        *("NotDesires", "HasSubevent", "HasPrerequisite", "CausesDesire", "ReceivesAction"),
    ),
}
# Fitted on ExplaGraphs' training split by `python -m benchmarks.relevance fit`.
WEIGHTS = {
    "degree": 0.595,
    "degree squared": -0.084,
    "touches": 0.309,
    "touches source": 0.278,
    "touches target": 0.337,
    "alike": 0.218,
    "opposite": 0.285,
    "causal": 0.31,
    "closest": 0.942,
    "broadly close": 0.658,
    "words nearby": 0.17,
    "common words": 0.777,
    "own words": -0.187,
    "phrase": -0.048,
}
NODE_COST = 0.01
# Paths run through this many of the best nodes.
POOL = 150


@dataclass(frozen=True)
class Lexis:
    """A graph's names as content words, and the kind of each value of `Graph.shown`."""

    words: sparse.csr_array  # (nodes, words)
    numbers: dict[str, int]
    degrees: np.ndarray  # of all the nodes that hold each word
    kinds: np.ndarray


@lru_cache(maxsize=2)
def _lexis(graph: Graph) -> Lexis:
    split = pc.split_pattern(pc.utf8_lower(graph.names), "_")
    content = pc.invert(pc.is_in(split.values, value_set=pa.array(["", *STOP_WORDS.split()])))
    encoded = split.values.filter(content).dictionary_encode()
    places = split.value_parent_indices().filter(content).to_numpy(), encoded.indices.to_numpy()
    shape = len(graph), len(encoded.dictionary)
    words = sparse.csr_array((np.ones(len(encoded), np.float32), places), shape)
    kind_of = {name: kind for kind, names in enumerate(KINDS.values()) for name in names}
    return Lexis(
        words,
        {word: number for number, word in enumerate(encoded.dictionary.to_pylist())},
        words.T @ np.diff(graph.offsets),
        np.repeat([kind_of.get(name, -1) for name in graph.relations], 2),
    )


class Surroundings:
    """How each node of a pair's subgraph stands to the pair's concepts."""

    def __init__(self, pair: Pair) -> None:
        subgraph, graph = pair.subgraph, pair.subgraph.graph
        self.pair, self.lexis, size = pair, _lexis(graph), len(subgraph.nodes)
        self.degrees = graph.offsets[subgraph.nodes + 1] - graph.offsets[subgraph.nodes]
        ones = np.ones(len(subgraph.neighbours), np.float32)
        self.edges = sparse.csr_array((ones, subgraph.neighbours, subgraph.offsets), (size, size))
        self.concepts = np.union1d(pair.source, pair.target)
        self.in_unit = [np.isin(self.concepts, unit) for unit in (pair.source, pair.target)]
        # (nodes, concepts): 0 without an edge; or else 2 + its kind, which is -1 if it has none.
        self.links = np.zeros((size, len(self.concepts)), np.int8)
        for column, concept in enumerate(self.concepts):
            # All of a concept's neighbours are in the subgraph, in the graph's order.
            near = subgraph.neighbours[subgraph.offsets[concept] : subgraph.offsets[concept + 1]]
            shown = graph.shown[graph.offsets[subgraph.nodes[concept]] :][: len(near)]
            self.links[near, column] = 2 + self.lexis.kinds[shown]

        words = self.lexis.words[subgraph.nodes]
        used, places = np.unique(words.indices, return_inverse=True)
        self.words = sparse.csr_array((words.data, places, words.indptr), (size, len(used)))
        self.word_degrees = self.lexis.degrees[used]
        written = [
            self.lexis.numbers.get(w, -1) for w in re.findall(r"\w+", " ".join(pair.texts).lower())
        ]
        named = np.zeros(size, np.float32)
        named[self.concepts] = 1
        self.fresh = ~np.isin(used, written) & (self.words.T @ named == 0)

    def eligible(self) -> np.ndarray:
        """The nodes that can lie inside a path and bring a word of their own."""
        return np.flatnonzero((self.words @ self.fresh > 0) & (np.diff(self.edges.indptr) > 1))

    def features(self) -> np.ndarray:
        """(nodes, features), in the order of `WEIGHTS`. A concept counts by how rare it is."""
        roots = np.sqrt(self.degrees, dtype=np.float32)
        rarity, touched = 1 / roots[self.concepts], (self.links > 0).astype(np.float32)
        # Shared neighbours, each the more the rarer it is: (nodes, concepts), much as a cosine.
        close = self.edges @ (touched / roots[:, None]) * rarity / roots[:, None]
        nearby = self.words.T @ close.sum(axis=1) / np.sqrt(self.word_degrees)
        new_words, degree = self.words @ self.fresh, np.log(self.degrees)
        touching = [
            touched @ rarity,
            *(touched @ (rarity * own) for own in self.in_unit),
            *((self.links == 2 + kind) @ rarity for kind in range(len(KINDS))),
        ]
        return np.column_stack(
            [
                degree,
                degree**2,
                *np.log(np.add(touching, 0.02)),
                np.log(close.max(axis=1) + 0.001),
                np.log(np.sqrt(close).sum(axis=1) + 0.03),
                np.log(self.words @ (nearby * self.fresh) + 0.0003),
                np.log1p(self.words @ (np.sqrt(self.word_degrees) * self.fresh)),
                np.diff(self.words.indptr) > new_words,
                new_words > 1,
            ]
        )

    def shares(self) -> np.ndarray:
        """For each node, with a spare 0 at the end for a path's padding. They sum to 1 or 0."""
        shares, nodes = np.zeros(len(self.degrees) + 1), self.eligible()
        shares[nodes] = np.exp(self.features()[nodes] @ list(WEIGHTS.values()))
        return shares / (shares.sum() or 1)

    def paths_through(self, pool: np.ndarray, max_hops: int) -> Ids:
        """Paths of 2 and 3 hops, shortest or not, whose inner nodes are in the pool."""
        # An end is best a concept of one unit alone, and then a rare one.
        shared = self.in_unit[0] & self.in_unit[1]
        merit = (self.links[pool] > 0) * (2 - shared + 1 / (1 + self.degrees[self.concepts]))
        starts, ends = (merit * own for own in self.in_unit)
        linked = self.edges[pool][:, pool].tocoo()
        every = np.arange(len(pool))
        first, last = (np.concatenate([every, side]) for side in (linked.row, linked.col))
        kept = (
            starts.any(axis=1)[first] & ends.any(axis=1)[last] & (2 + (first != last) <= max_hops)
        )
        first, last = first[kept], last[kept]
        start = starts[first].argmax(axis=1)
        others = ends[last] * (np.arange(len(self.concepts)) != start[:, None])
        end = self.concepts[others.argmax(axis=1)]
        paths = np.full((len(first), max(4, max_hops + 1)), -1, np.int32)
        paths[:, 0], paths[:, 1] = self.concepts[start], pool[first]
        paths[:, 2] = np.where(first == last, end, pool[last])
        paths[:, 3] = np.where(first == last, -1, end)
        return paths[others.any(axis=1), : max_hops + 1]


def by_relevance(pair: Pair, settings: PathSettings) -> Chosen:
    """The best path, and then the best of those that add other words, and so on."""
    around, subgraph = Surroundings(pair), pair.subgraph
    shares = around.shares()
    pool = np.argsort(-shares, kind="stable")[: min(POOL, np.count_nonzero(shares))]
    paths = around.paths_through(pool, settings.max_hops)
    # The shortest paths keep a pair from having none, and a direct edge costs nothing.
    hops = 1 if len(paths) >= 4 * settings.top_k else settings.max_hops
    shortest = subgraph.candidates(pair.top_source, pair.top_target, hops)
    padding = (0, 0), (0, settings.max_hops - hops)
    paths = np.concatenate([paths, np.pad(shortest, padding, constant_values=-1)])
    inner = np.where(paths[:, 2:] >= 0, paths[:, 1:-1], -1)

    chosen, scores, left = list[Ids](), list[float](), np.ones(len(paths), bool)
    while left.any() and len(chosen) < settings.top_k:
        worth = (shares[inner] - NODE_COST * (inner >= 0)).sum(axis=1).round(DECIMALS)
        [best], [score] = subgraph.best(paths[left], worth[left], 1)
        chosen.append(best)
        scores.append(score)
        nodes = best[best >= 0]
        backwards = np.concatenate([nodes[::-1], best[len(nodes) :]])
        left &= (paths != best).any(axis=1) & (paths != backwards).any(axis=1)
        on_path = np.zeros(len(around.degrees), np.float32)
        on_path[nodes] = 1
        shares[:-1][around.words @ (around.words.T @ on_path * around.fresh) > 0] = 0
    return np.array(chosen, np.int32), np.array(scores)
