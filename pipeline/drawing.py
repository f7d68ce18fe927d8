"""A pair's subgraph as a picture, after ARK's Figure 1, or as GraphML."""

import io
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np

from kg import store
from kg.errors import InputError
from kg.graph import Graph
from kg.paths.export import core_subgraph, whole_subgraph
from pipeline import render

WIDTH, MARGIN, ROW_HEIGHT, SWEEPS = 1100, 90, 60, 4
COLUMNS = 5
MARK = "Made by argkg"
# How far an edge may bow, the straightest first.
BOWS = (0, *(side * far for far in range(44, 180, 22) for side in (-1, 1)))
# A quadratic Bézier curve's weights for its control points, at each step along it.
STEPS = 60
ALONG = np.array([[(1 - t) ** 2, 2 * t * (1 - t), t**2] for t in np.linspace(0, 1, STEPS)])


@dataclass(frozen=True)
class Node:
    name: str
    role: str
    x: float
    y: float

    @property
    def half_width(self) -> float:
        return 10 + 3.6 * len(self.name)

    def rim(self, x: float, y: float) -> tuple[float, float]:
        """Where the line from the node's centre towards (x, y) leaves its box."""
        scale = 1 / max(abs(x - self.x) / (self.half_width + 2), abs(y - self.y) / 14, 1)
        return self.x + (x - self.x) * scale, self.y + (y - self.y) * scale


def picture(row: Mapping[str, Any], graph: Graph) -> str:
    """SVG: the source's concepts on the left, the target's on the right, the rest between."""
    network = core_subgraph(row, graph)
    nodes, height = _placed(network)
    taken, edges = Counter[tuple[frozenset[str], int]](), list[dict[str, Any]]()
    for head, tail, edge in sorted(network.edges(data=True), key=lambda e: e[2]["kind"] == "other"):
        ends = frozenset((head, tail))
        others = [node for node in nodes.values() if node.name not in ends]
        curves = {bow: _curve(nodes[head], nodes[tail], bow) for bow in BOWS}
        # An edge that runs behind a node reads as two edges.
        bow = min(BOWS, key=lambda b: (taken[ends, b], _hidden(curves[b], others, height)))
        taken[ends, bow] += 1
        # Off the middle, where crossing edges would pile their labels up.
        x, y = (ALONG @ curves[bow])[STEPS * (7 + 2 * (len(edges) % 4)) // 20]
        curve = "M{:.0f} {:.0f}Q{:.0f} {:.0f} {:.0f} {:.0f}".format(*curves[bow].flat)
        edges.append({**edge, "head": head, "tail": tail, "curve": curve, "x": x, "y": y})
    return render.page(
        "subgraph.svg", nodes=nodes.values(), edges=edges, width=WIDTH, height=height, mark=MARK
    )


def _curve(a: Node, b: Node, bow: int) -> np.ndarray:
    """(3, 2): the control points of an edge. One within a column bows towards the centre."""
    x, y = (a.x + b.x) / 2, (a.y + b.y) / 2
    if a.x == b.x:
        x += (60 + abs(a.y - b.y) / 3 + bow) * (1 if a.x < WIDTH / 2 else -1)
    else:
        y += bow
    return np.array([a.rim(x, y), (x, y), b.rim(x, y)])


def _hidden(curve: np.ndarray, nodes: Sequence[Node], height: int) -> int:
    """How many of the curve's points lie behind a node or outside the picture."""
    x, y = (ALONG @ curve).T
    boxes = np.array([(node.x, node.y, node.half_width) for node in nodes]).reshape(-1, 3, 1)
    behind = (abs(x - boxes[:, 0]) < boxes[:, 2] + 3) & (abs(y - boxes[:, 1]) < 16)
    return int(behind.sum() + ((y < 0) | (y > height)).sum())


def _placed(network: nx.MultiDiGraph) -> tuple[dict[str, Node], int]:
    """Columns by distance from the two units; in each, nodes lie near their neighbours."""
    plain, roles = nx.Graph(network), dict(network.nodes(data="role"))

    def hops(unit: str) -> dict[str, int]:
        starts = [name for name, role in roles.items() if role in (unit, "both")]
        return {n: hop for hop, layer in enumerate(nx.bfs_layers(plain, starts)) for n in layer}

    left, right = hops("source"), hops("target")
    columns: list[list[str]] = [[] for _ in range(COLUMNS)]
    for name, role in roles.items():
        lean = left.get(name, 0) - right.get(name, 0)
        columns[{"source": 0, "target": -1}.get(role, 2 + (lean > 0) - (lean < 0))].append(name)
    height = ROW_HEIGHT * max(3, *map(len, columns))
    y = dict.fromkeys(roles, 0.0)
    for column in columns * SWEEPS:
        column.sort(
            key=lambda name: sum(y[n] for n in (name, *plain[name])) / (1 + len(plain[name]))
        )
        y |= {name: (at + 0.5) * height / len(column) for at, name in enumerate(column)}
    step = (WIDTH - 2 * MARGIN) / (COLUMNS - 1)
    nodes = {
        name: Node(name, roles[name], MARGIN + step * at, y[name])
        for at, column in enumerate(columns)
        for name in column
    }
    return nodes, height


def export(row: Mapping[str, Any], graph: Graph, path: Path) -> None:
    """The whole subgraph as `.graphml`, or its core as `.svg`."""
    if path.suffix.lower() not in (".graphml", ".svg"):
        raise InputError(f"{path}: give a name that ends in .graphml or .svg.")
    if path.exists() and MARK.encode() not in path.read_bytes():
        raise InputError(f"{path} exists and argkg did not make it. Choose another name.")
    data = io.BytesIO()
    if path.suffix.lower() == ".svg":
        data.write(picture(row, graph).encode())
    else:
        network = whole_subgraph(row, graph)
        network.graph["description"] = MARK
        for number, (*_, edge) in enumerate(network.edges(data=True)):
            edge["id"] = f"e{number}"
        nx.write_graphml_xml(network, data, edge_id_from_attribute="id")
    with store.replacing(path) as draft:
        draft.write_bytes(data.getvalue())
