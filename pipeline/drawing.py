"""A pair's subgraph as a picture, after ARK's Figure 1, or as GraphML."""

import io
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import networkx as nx

from kg import store
from kg.errors import InputError
from kg.graph import Graph
from kg.paths.export import core_subgraph, whole_subgraph
from pipeline import render

WIDTH, MARGIN, ROW_HEIGHT, SWEEPS = 1100, 90, 50, 4
COLUMNS = 5
MARK = "Made by argkg"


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
    drawn, edges = Counter[frozenset[str]](), list[dict[str, Any]]()
    for head, tail, edge in sorted(network.edges(data=True), key=lambda e: e[2]["kind"]):
        a, b, ends = nodes[head], nodes[tail], frozenset((head, tail))
        # Edges within a column, and further edges between two nodes, bow outwards.
        bow = 44 * ((drawn[ends] + 1) // 2) * (-1) ** drawn[ends]
        drawn[ends] += 1
        x, y = (a.x + b.x) / 2, (a.y + b.y) / 2
        if a.x == b.x:
            x += (60 + abs(a.y - b.y) / 3 + bow) * (1 if a.x < WIDTH / 2 else -1)
        else:
            y += bow
        (x1, y1), (x2, y2) = a.rim(x, y), b.rim(x, y)
        # Off the middle, where crossing edges would pile their labels up.
        t = 0.35 + 0.1 * (len(edges) % 4)
        at = [
            (1 - t) ** 2 * p + 2 * t * (1 - t) * c + t**2 * q
            for p, c, q in ((x1, x, x2), (y1, y, y2))
        ]
        curve = f"M{x1:.0f} {y1:.0f}Q{x:.0f} {y:.0f} {x2:.0f} {y2:.0f}"
        edges.append({**edge, "head": head, "tail": tail, "curve": curve, "x": at[0], "y": at[1]})
    return render.page(
        "subgraph.svg", nodes=nodes.values(), edges=edges, width=WIDTH, height=height, mark=MARK
    )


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
