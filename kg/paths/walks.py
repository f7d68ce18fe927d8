"""Kernels that induce a subgraph and list its shortest paths."""

import numpy as np
from numba import njit

from kg.graph import Ids, Offsets


@njit(cache=True, nogil=True)
def induce(offsets: Offsets, neighbours: Ids, nodes: Ids, local: Ids) -> tuple[Offsets, Ids]:
    """The CSR of the edges among the sorted `nodes`, numbered by their place in `nodes`.

    `local` is zero, and is so again on return. Each edge is found from its end with the higher
    id, so that a hub's many neighbours are never read.
    """
    room = 1
    for place, node in enumerate(nodes):
        local[node] = place + 1
        room += min(offsets[node + 1] - offsets[node], node)
    lower, ends, found = np.empty(room, np.int32), np.zeros(len(nodes) + 1, np.int64), 0
    for place, node in enumerate(nodes):
        for neighbour in neighbours[offsets[node] : offsets[node + 1]]:
            if neighbour > node:
                break
            lower[found] = local[neighbour] - 1
            found += local[neighbour] > 0
        ends[place + 1] = found
    local[nodes] = 0

    starts = np.zeros(len(nodes) + 1, np.int64)
    for neighbour in lower[:found]:
        starts[neighbour + 1] += 1
    starts = np.cumsum(starts) + ends
    both, free = np.empty(2 * found, np.int32), starts[:-1].copy()
    for place in range(len(nodes)):
        for neighbour in lower[ends[place] : ends[place + 1]]:
            both[free[place]], both[free[neighbour]] = neighbour, place
            free[place] += 1
            free[neighbour] += 1
    return starts, both


@njit(cache=True, nogil=True)
def shortest_paths(offsets: Offsets, neighbours: Ids, ends: Ids, max_hops: int, limit: int) -> Ids:
    """All shortest paths of up to `max_hops` between each (start, end) in `ends`, padded with -1.

    Walks of 1, 2, ... hops are tried until one arrives, so those that do are shortest paths. The
    second half of a walk is steered by the distances from its end; equal ends should be adjacent.
    It stops at `limit` paths.
    """
    radius = (max_hops + 1) // 2
    found = [np.int32(0)][:0]
    walk, tried = np.empty(max_hops + 1, np.int32), np.empty(max_hops + 1, np.int64)
    distances = np.empty(0, np.int8)
    for i in range(len(ends)):
        start, end = ends[i]
        if i == 0 or end != ends[i - 1, 1]:
            distances = _distances(offsets, neighbours, end, radius)
        before = len(found)
        for hops in range(1, max_hops + 1):
            walk[:] = -1
            walk[0], tried[0], step = start, offsets[start], 0
            while step >= 0 and len(found) < limit * (max_hops + 1):
                left = hops - step - 1
                place, last = tried[step], offsets[walk[step] + 1]
                wanted = left if left <= radius else -1
                while place < last and distances[neighbours[place]] != wanted:
                    place += 1
                if place == last:
                    step -= 1
                    continue
                walk[step + 1], tried[step] = neighbours[place], place + 1
                if left == 0:
                    found.extend(walk)
                else:
                    step += 1
                    tried[step] = offsets[walk[step]]
            if len(found) > before:
                break
    return np.array(found, np.int32).reshape(-1, max_hops + 1)


@njit(cache=True, nogil=True)
def _distances(offsets: Offsets, neighbours: Ids, centre: int, radius: int) -> np.ndarray:
    """Hops from `centre`, or -1 past `radius`."""
    distances = np.full(len(offsets) - 1, -1, np.int8)
    distances[centre] = 0
    for distance in range(radius):
        for node in np.flatnonzero(distances == distance):
            for neighbour in neighbours[offsets[node] : offsets[node + 1]]:
                if distances[neighbour] < 0:
                    distances[neighbour] = distance + 1
    return distances
