"""Kernels for personalized PageRank and closeness on a graph without isolated nodes.

Each node's neighbours ascend.
"""

import numpy as np
from numba import njit

from kg.graph import Ids, Offsets

# Ranks are compared at 9 decimals; the error is kept well below that.
TOLERANCE = 1e-13


@njit(cache=True, nogil=True, fastmath=True)
def pagerank(offsets: Offsets, neighbours: Ids, restart: np.ndarray, damping: float) -> np.ndarray:
    """PageRank for two restart distributions, as the real and imaginary parts of `restart`.

    With D the degrees and L and U the adjacency's triangles times `damping`, the ranks are D x,
    where (D - L - U) x = (1 - damping) restart. That system is symmetric, so conjugate gradients
    solve it. They run on (D - L)^-1 (D - L - U) (D - U)^-1, which is far better conditioned and
    still costs one pass over the edges (Eisenstat's form of symmetric Gauss-Seidel).
    """
    size = len(offsets) - 1
    degrees = (offsets[1:] - offsets[:-1]).astype(np.float64)
    inverse, middles = 1 / degrees, offsets[:-1].copy()
    for node in range(size):
        while middles[node] < offsets[node + 1] and neighbours[middles[node]] < node:
            middles[node] += 1
    x, direction = np.zeros(size, np.complex128), np.zeros(size, np.complex128)
    residual, upper, lower = x.copy(), x.copy(), x.copy()
    now, before = 0.0, 1.0
    for node in range(size):
        earlier = _sum(residual, neighbours, offsets[node], middles[node])
        residual[node] = _times(inverse[node], (1 - damping) * restart[node] + damping * earlier)
        now += degrees[node] * _dot(residual[node], residual[node])
    while now > TOLERANCE**2:
        kept, before, curve = now / before, now, 0.0
        for node in range(size - 1, -1, -1):
            direction[node] = _times(degrees[node], residual[node]) + _times(kept, direction[node])
            later = _times(damping, _sum(upper, neighbours, middles[node], offsets[node + 1]))
            upper[node], lower[node] = _times(inverse[node], direction[node] + later), -later
        for node in range(size):
            earlier = _times(damping, _sum(lower, neighbours, offsets[node], middles[node]))
            lower[node] = _times(inverse[node], lower[node] + earlier)
            curve += _dot(direction[node], upper[node] + lower[node])
        step, now = now / curve, 0.0
        for node in range(size):
            x[node] += _times(step, upper[node])
            residual[node] -= _times(step, upper[node] + lower[node])
            now += degrees[node] * _dot(residual[node], residual[node])
    return x * degrees


@njit(inline="always")
def _sum(values: np.ndarray, neighbours: Ids, start: int, stop: int) -> complex:
    total = 0j
    # Unsigned indexes spare Numba its test for negative ones.
    for place in range(np.uint64(start), np.uint64(stop)):
        total += values[np.uint32(neighbours[place])]
    return total


@njit(inline="always")
def _times(factor: float, value: complex) -> complex:
    return complex(factor * value.real, factor * value.imag)


@njit(inline="always")
def _dot(one: complex, other: complex) -> float:
    return one.real * other.real + one.imag * other.imag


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
            for place in range(np.uint64(offsets[node]), np.uint64(offsets[node + 1])):
                after[np.uint32(neighbours[place])] |= bits
    return after


@njit(cache=True, nogil=True)
def _pull(offsets: Offsets, neighbours: Ids, seen: np.ndarray, everyone: np.uint64) -> np.ndarray:
    """One step inwards to the nodes that some search lacks: quick once those are few."""
    after = np.empty_like(seen)
    for node, bits in enumerate(seen):
        for place in range(np.uint64(offsets[node]), np.uint64(offsets[node + 1])):
            if bits == everyone:
                break
            bits |= seen[np.uint32(neighbours[place])]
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
