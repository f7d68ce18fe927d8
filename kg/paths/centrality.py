"""Kernels for personalized PageRank and closeness on a graph without isolated nodes."""

import numpy as np
from numba import njit

from kg.graph import Ids, Offsets

# Ranks are compared at 9 decimals; the error is kept well below that.
TOLERANCE = 1e-13


@njit(cache=True, nogil=True, fastmath=True)
def pagerank(offsets: Offsets, neighbours: Ids, one: Ids, other: Ids, damping: float) -> np.ndarray:
    """(nodes, 2): PageRank with restarts uniform over `one`, and over `other`.

    With D the degrees and A the adjacency, the ranks are D x where (D - damping A) x is
    (1 - damping) times the restart. That system is symmetric, so conjugate gradients solve it.
    """
    size = len(offsets) - 1
    degrees = (offsets[1:] - offsets[:-1]).astype(np.float64)
    residual = np.zeros((size, 2))
    residual[one, 0] = (1 - damping) / len(one)
    residual[other, 1] = (1 - damping) / len(other)
    x, direction, image = np.zeros((size, 2)), np.zeros((size, 2)), np.empty((size, 2))
    before = np.ones(2)
    while True:
        now = np.zeros(2)
        for node in range(size):
            for k in range(2):
                now[k] += residual[node, k] ** 2 / degrees[node]
        if now.max() < TOLERANCE**2:
            return x * degrees.reshape(size, 1)
        for node in range(size):
            for k in range(2):
                direction[node, k] = (
                    residual[node, k] / degrees[node] + now[k] / before[k] * direction[node, k]
                )
        curve = np.zeros(2)
        for node in range(size):
            a = b = 0.0
            for place in range(offsets[node], offsets[node + 1]):
                a += direction[neighbours[place], 0]
                b += direction[neighbours[place], 1]
            image[node, 0] = degrees[node] * direction[node, 0] - damping * a
            image[node, 1] = degrees[node] * direction[node, 1] - damping * b
            for k in range(2):
                curve[k] += image[node, k] * direction[node, k]
        step = now / np.maximum(curve, 1e-300)
        for node in range(size):
            for k in range(2):
                x[node, k] += step[k] * direction[node, k]
                residual[node, k] -= step[k] * image[node, k]
        before = np.maximum(now, 1e-300)


@njit(cache=True, nogil=True)
def closeness(offsets: Offsets, neighbours: Ids, starts: Ids) -> np.ndarray:
    """The Wasserman-Faust closeness of each of `starts`.

    64 searches run at once: bit b of `seen[v]` says that search b has reached v.
    """
    size = len(offsets) - 1
    scores = np.empty(len(starts))
    for first in range(0, len(starts), 64):
        block = starts[first : first + 64]
        seen = np.zeros(size, np.uint64)
        for bit, start in enumerate(block):
            seen[start] = np.uint64(1) << np.uint64(bit)
        everyone = ~np.uint64(0) >> np.uint64(64 - len(block))
        fresh = seen.copy()
        reached, total = np.zeros(64, np.uint64), np.zeros(64, np.uint64)
        for distance in range(1, size):
            if distance <= 2:
                fresh = _push(offsets, neighbours, fresh) & ~seen
            else:
                fresh = _pull(offsets, neighbours, seen, everyone) & ~seen
            counts = _bit_counts(fresh)
            if not counts.any():
                break
            seen |= fresh
            reached += counts
            total += counts * np.uint64(distance)
        for bit in range(len(block)):
            scores[first + bit] = reached[bit] / total[bit] * (reached[bit] / (size - 1))
    return scores


@njit(cache=True, nogil=True)
def _push(offsets: Offsets, neighbours: Ids, fresh: np.ndarray) -> np.ndarray:
    """One step outwards from the nodes just reached: quick while those are few."""
    after = np.zeros_like(fresh)
    for node, bits in enumerate(fresh):
        if bits:
            for place in range(offsets[node], offsets[node + 1]):
                after[neighbours[place]] |= bits
    return after


@njit(cache=True, nogil=True)
def _pull(offsets: Offsets, neighbours: Ids, seen: np.ndarray, everyone: np.uint64) -> np.ndarray:
    """One step inwards to the nodes that some search lacks: quick once those are few."""
    after = np.empty_like(seen)
    for node, bits in enumerate(seen):
        for place in range(offsets[node], offsets[node + 1]):
            if bits == everyone:
                break
            bits |= seen[neighbours[place]]
        after[node] = bits
    return after


@njit(cache=True, nogil=True)
def _bit_counts(words: np.ndarray) -> np.ndarray:
    counts = np.zeros(64, np.uint64)
    for word in words:
        if word:
            for bit in range(64):
                counts[bit] += word >> np.uint64(bit) & np.uint64(1)
    return counts
