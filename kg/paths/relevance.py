"""The relevance ranker: paths through the nodes that a person would bring up for this pair.

Each node gets a share from a few weighted features; a path is worth its inner nodes' shares, less a
cost for each.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from kg.graph import Graph, Ids
from kg.paths.meanings import lengths, meanings
from kg.paths.subgraph import DECIMALS, Chosen, Pair
from kg.settings import STOP_WORDS, PathSettings

# Fitted on ExplaGraphs' training split by `python -m benchmarks.relevance fit`.
WEIGHTS = {
    "degree": 0.141,
    "degree squared": -0.02,
    "touches": 0.194,
    "touches source": 0.221,
    "touches target": 0.282,
    "like the pair": 1.049,
    "like a word": 1.386,
    "like a word, squared": -0.139,
    "in pieces": -2.562,
    "phrase": 0.922,
}
NODE_COST = 0.006
# Paths run through this many of the best nodes.
POOL = 150
STOPS = {"", *STOP_WORDS.split()}


@dataclass(frozen=True)
class Vocabulary:
    """The content words of a graph's names. Those with one stem count as one word."""

    held: sparse.csr_array  # (nodes, words)
    stems: pa.Array
    spellings: np.ndarray  # as in the node with most edges


def _stems(words: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(words, r"^(.{3,}?)(?:ing|ed|es|e|s)$", r"\1")


@lru_cache(maxsize=2)
def _vocabulary(graph: Graph) -> Vocabulary:
    split = pc.split_pattern(pc.utf8_lower(graph.names), "_")
    content = pc.invert(pc.is_in(split.values, value_set=pa.array(STOPS)))
    words = split.values.filter(content).dictionary_encode()
    stems = _stems(words.dictionary).dictionary_encode()
    nodes, numbers = split.value_parent_indices().filter(content), stems.indices.take(words.indices)
    places, shape = (nodes.to_numpy(), numbers.to_numpy()), (len(graph), len(stems.dictionary))
    _, first = np.unique(stems.indices, return_index=True)
    return Vocabulary(
        sparse.csr_array((np.ones(len(words), np.float32), places), shape),
        stems.dictionary,
        words.dictionary.take(first).to_numpy(zero_copy_only=False),
    )


class Surroundings:
    """How each node of a pair's subgraph stands to the pair's concepts and words."""

    def __init__(self, pair: Pair) -> None:
        subgraph, graph = pair.subgraph, pair.subgraph.graph
        size = len(subgraph.nodes)
        self.degrees = graph.offsets[subgraph.nodes + 1] - graph.offsets[subgraph.nodes]
        ones = np.ones(len(subgraph.neighbours), np.float32)
        self.edges = sparse.csr_array((ones, subgraph.neighbours, subgraph.offsets), (size, size))
        self.concepts = np.union1d(pair.source, pair.target)
        self.in_unit = [np.isin(self.concepts, unit) for unit in (pair.source, pair.target)]
        self.links = np.zeros((size, len(self.concepts)), bool)
        for column, at in enumerate(self.concepts):
            self.links[subgraph.neighbours[slice(*subgraph.offsets[at : at + 2])], column] = True

        vocabulary = _vocabulary(graph)
        words = vocabulary.held[subgraph.nodes]
        used, places = np.unique(words.indices, return_inverse=True)
        self.words = sparse.csr_array((words.data, places, words.indptr), (size, len(used)))
        self.spellings = vocabulary.spellings[used]
        self.written = sorted(set(re.findall(r"\w+", " ".join(pair.texts).lower())) - STOPS)
        said = pc.is_in(vocabulary.stems.take(used), _stems(pa.array(self.written, pa.string())))
        self.fresh = ~said.to_numpy(zero_copy_only=False)
        self.fresh[self.words_of(self.concepts)] = False
        self.new_words = self.words @ self.fresh
        # The nodes that can lie inside a path and bring a word of their own.
        self.eligible = (np.diff(subgraph.offsets) > 1) & (self.new_words > 0)

    def words_of(self, nodes: np.ndarray) -> np.ndarray:
        starts = self.words.indptr
        return np.concatenate([self.words.indices[starts[n] : starts[n + 1]] for n in nodes])

    def features(self) -> np.ndarray:
        """(eligible, features), in the order of `WEIGHTS`. A concept counts by how rare it is."""
        degree, new_words = np.log(self.degrees[self.eligible]), self.new_words[self.eligible, None]
        rarity = self.degrees[self.concepts] ** -0.5
        units = np.column_stack([rarity, *(rarity * own for own in self.in_unit)])
        touches = np.log(self.links[self.eligible] @ units + 0.02)
        likeness = (self.words @ self._likeness())[self.eligible] / new_words
        return np.column_stack([degree, degree**2, touches, likeness, new_words > 1])

    def _likeness(self) -> np.ndarray:
        """(words, 4): how near in meaning each new word is to the pair's, as cosines in tenths.

        The square is for a word that is so near as to be a mere variant.
        """
        wanted = np.zeros_like(self.fresh)
        wanted[self.words.indices[self.eligible.repeat(np.diff(self.words.indptr))]] = True
        wanted &= self.fresh
        # With the empty word, there is always a nearest one.
        vectors, pieces = meanings([*self.spellings[wanted], "", *self.written])
        new, own = np.split(vectors, [count := wanted.sum()])
        own = np.vstack([own.sum(axis=0), own])
        cosines = 10 * (own @ new.T) / lengths(own)[:, None] / lengths(new)
        nearest, found = cosines[1:].max(axis=0), np.zeros((len(wanted), 4), np.float32)
        found[wanted] = np.column_stack([cosines[0], nearest, nearest**2, pieces[:count] > 1])
        return found

    def shares(self) -> np.ndarray:
        """For each node, with a spare 0 at the end for a path's padding. They sum to 1 or 0."""
        shares = np.zeros(len(self.degrees) + 1)
        shares[:-1][self.eligible] = np.exp(self.features() @ list(WEIGHTS.values()))
        return shares / (shares.sum() or 1)

    def paths_through(self, pool: np.ndarray, max_hops: int) -> Ids:
        """Paths of 2 and 3 hops, shortest or not, whose inner nodes are in the pool."""
        # An end is best a concept of one unit alone, and then a rare one.
        shared = self.in_unit[0] & self.in_unit[1]
        merit = self.links[pool] * (2 - shared + 1 / (1 + self.degrees[self.concepts]))
        starts, ends = (merit * own for own in self.in_unit)
        linked = self.edges[pool][:, pool].tocoo()
        # A step between two nodes that share a word says nothing new.
        words = self.words[pool]
        apart = (words @ words.T).toarray()[linked.row, linked.col] == 0
        every = np.arange(len(pool))
        first, last = (np.concatenate([every, side[apart]]) for side in (linked.row, linked.col))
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
        said = np.zeros_like(around.fresh)
        said[around.words_of(nodes)] = True
        shares[:-1][around.words @ (said & around.fresh) > 0] = 0
    return np.array(chosen, np.int32), np.array(scores)
