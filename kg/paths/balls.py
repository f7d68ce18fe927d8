"""Kernels that find a pair's subgraph by growing balls around its concepts.

A ball is a breadth-first search that can be carried on: `order` lists its nodes layer by layer,
layer r being `order[ends[r - 1]:ends[r]]`, and `depth` holds r + 1 for them and 0 for all others.
"""

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros

from kg.graph import Ids, Offsets


@njit(cache=True, nogil=True)
def subgraph_nodes(
    offsets: Offsets, neighbours: Ids, concepts: Ids, scratch: Ids, near: np.ndarray
) -> Ids:
    """The concepts, their neighbours and each node on a shortest path between two of them, sorted.

    `concepts` ascend. `scratch` is (6, nodes + 2) and `near` is (nodes,), both zero, and are so
    again on return. A path of up to three hops has only neighbours of its ends inside, so only
    concepts that lie further apart are searched.
    """
    chosen = np.zeros(len(offsets) // 64 + 1, np.uint64)
    for concept in concepts:
        _choose(chosen, concept)
        for node in neighbours[offsets[concept] : offsets[concept + 1]]:
            _choose(chosen, node)
    close = _within_three_hops(offsets, neighbours, concepts, _members(chosen), near)

    one, other = (scratch[0], scratch[1], scratch[2]), (scratch[3], scratch[4], scratch[5])
    # The concept with fewer edges is the likelier to grow, so its ball is the one that is kept.
    for i in range(len(concepts) - 1, 0, -1):
        grown = _start(one, concepts[i])
        for j in range(i):
            if not close[i, j]:
                grown = _connect(offsets, neighbours, one, grown, other, concepts[j], chosen)
        _clear(one, grown)
    return _members(chosen)


Ball = tuple[Ids, Ids, Ids]


@njit(cache=True, nogil=True)
def _within_three_hops(
    offsets: Offsets, neighbours: Ids, concepts: Ids, around: Ids, near: np.ndarray
) -> np.ndarray:
    """Which concepts are at most three hops apart: an edge joins their closed neighbourhoods."""
    close = np.zeros((len(concepts), len(concepts)), np.bool_)
    for first in range(0, len(concepts), 64):
        block = concepts[first : first + 64]
        for bit, concept in enumerate(block):
            near[concept] |= np.uint64(1) << np.uint64(bit)
            for node in neighbours[offsets[concept] : offsets[concept + 1]]:
                near[node] |= np.uint64(1) << np.uint64(bit)
        for i, concept in enumerate(concepts):
            reached = near[concept]
            for node in neighbours[offsets[concept] : offsets[concept + 1]]:
                reached |= near[node]
                for place in range(offsets[node], offsets[node + 1]):
                    if neighbours[place] > node:
                        break
                    reached |= near[neighbours[place]]
            for bit in range(len(block)):
                if reached >> np.uint64(bit) & np.uint64(1):
                    close[i, first + bit] = close[first + bit, i] = True
        near[around] = 0
    return close


@njit(cache=True, nogil=True)
def _connect(
    offsets: Offsets,
    neighbours: Ids,
    one: Ball,
    grown: int,
    other: Ball,
    concept: int,
    chosen: np.ndarray,
) -> int:
    """Choose the nodes on the shortest paths from the centre of `one` to `concept`.

    The cheaper ball grows until an edge joins the two outer layers, which until then keeps the
    balls apart. `one` already has `grown` layers; returns how many it has afterwards.
    """
    radius, other_radius = 0, _start(other, concept)
    while True:
        rim, other_rim = _layer(one, radius), _layer(other, other_radius)
        if len(rim) == 0 or len(other_rim) == 0:
            break
        if radius + other_radius >= 3:
            met, other_met = _crossing(offsets, neighbours, rim, other[0], other_radius + 1)
            other_more, more = _crossing(offsets, neighbours, other_rim, one[0], radius + 1)
            met.extend(more)
            other_met.extend(other_more)
            if met:
                _walk_back(offsets, neighbours, one[0], met, radius, chosen)
                _walk_back(offsets, neighbours, other[0], other_met, other_radius, chosen)
                break
        if other_radius == 0 or _edge_count(offsets, other_rim) * 4 < _edge_count(offsets, rim):
            other_radius = _grow(offsets, neighbours, other, other_radius)
        else:
            radius += 1
            if radius > grown:
                grown = _grow(offsets, neighbours, one, grown)
    _clear(other, other_radius)
    return grown


@njit(cache=True, nogil=True)
def _crossing(
    offsets: Offsets, neighbours: Ids, rim: Ids, depth: Ids, wanted: int
) -> tuple[list[np.int32], list[np.int32]]:
    """Both ends of each edge from `rim` to a lower id whose depth is `wanted`."""
    here, there = [np.int32(0)][:0], [np.int32(0)][:0]
    for node in rim:
        for place in range(offsets[node], offsets[node + 1]):
            neighbour = neighbours[place]
            if neighbour > node:
                break
            if depth[neighbour] == wanted:
                here.append(node)
                there.append(neighbour)
    return here, there


@njit(cache=True, nogil=True)
def _walk_back(
    offsets: Offsets,
    neighbours: Ids,
    depth: Ids,
    met: list[np.int32],
    radius: int,
    chosen: np.ndarray,
) -> None:
    """Choose `met` and all that leads to it from the centre, down to the chosen first layer."""
    for layer in range(radius, 1, -1):
        for node in met:
            _choose(chosen, node)
        if layer > 2:
            met = [
                neighbour
                for node in set(met)
                for neighbour in neighbours[offsets[node] : offsets[node + 1]]
                if depth[neighbour] == layer
            ]


@njit(cache=True, nogil=True)
def _start(ball: Ball, centre: int) -> int:
    depth, order, ends = ball
    depth[centre], order[0], ends[0] = 1, centre, 1
    return 0


@njit(cache=True, nogil=True)
def _grow(offsets: Offsets, neighbours: Ids, ball: Ball, radius: int) -> int:
    depth, order, ends = ball
    size = ends[radius]
    for node in _layer(ball, radius):
        for neighbour in neighbours[offsets[node] : offsets[node + 1]]:
            if depth[neighbour] == 0:
                depth[neighbour] = radius + 2
                order[size] = neighbour
                size += 1
    ends[radius + 1] = size
    return radius + 1


@njit(cache=True, nogil=True)
def _layer(ball: Ball, radius: int) -> Ids:
    _, order, ends = ball
    return order[ends[radius - 1] if radius else 0 : ends[radius]]


@njit(cache=True, nogil=True)
def _clear(ball: Ball, radius: int) -> None:
    depth, order, ends = ball
    for node in order[: ends[radius]]:
        depth[node] = 0


@njit(cache=True, nogil=True)
def _edge_count(offsets: Offsets, nodes: Ids) -> int:
    total = 0
    for node in nodes:
        total += offsets[node + 1] - offsets[node]
    return total


@njit(cache=True, nogil=True)
def _choose(chosen: np.ndarray, node: int | np.int32) -> None:
    chosen[node >> 6] |= np.uint64(1) << np.uint64(node & 63)


@njit(cache=True, nogil=True)
def _members(chosen: np.ndarray) -> Ids:
    nodes = [np.int32(0)][:0]
    for index, word in enumerate(chosen):
        while word:
            bit: int = trailing_zeros(word)  # type: ignore[call-arg]
            nodes.append(np.int32(64 * index + bit))
            word &= word - np.uint64(1)
    return np.array(nodes, np.int32)
