"""Subgraph, ranks and paths on one core, beside peers that must give the same answers."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import typer
from threadpoolctl import threadpool_limits

from benchmarks.measure import compare, timed
from benchmarks.references import Answer, Igraph, Networkx, Reference, Scipy
from kg.graph import Graph
from kg.linking import UNITS, add_concepts
from kg.paths.selection import select_paths
from kg.paths.subgraphs import add_subgraphs
from kg.settings import ConceptSettings, PathSettings

PEERS: dict[str, type[Reference]] = {"igraph": Igraph, "SciPy": Scipy, "networkx": Networkx}


def main(
    title: str,
    graph: Path,
    corpus: Path,
    pairs: int = 100,
    peers: str = "igraph,SciPy",
    joined: int = typer.Option(1, help="Make each unit a paragraph of this many units."),
) -> None:
    """Time a seeded sample of the `source` and `target` of CORPUS, a Parquet file."""
    opened, table, settings = Graph(graph), pq.read_table(corpus), PathSettings()
    rng = np.random.default_rng(0)

    def sample() -> pa.Table:
        drawn = rng.choice(len(table), (pairs, joined), replace=False)
        units = {u: [" ".join(table[u].take(rows).to_pylist()) for rows in drawn] for u in UNITS}
        return add_concepts(
            pa.table({"id": drawn[:, 0].astype(str), **units}), opened, ConceptSettings()
        )

    # Other pairs load the kernels and page the graph in, as loading does for the peers.
    for concepts in (sample(), sample()):
        with timed() as ours:
            found = select_paths(add_subgraphs(concepts, opened), opened, settings)
    rows, times = found.to_pylist(), {}
    linked = np.mean([len({*row["source_concepts"], *row["target_concepts"]}) for row in rows])
    print(
        f"{pairs} pairs: {linked:.0f} concepts, {np.mean(found['subgraph_nodes']):.0f} nodes each"
    )
    for name in peers.split(","):
        peer = PEERS[name](graph)
        with threadpool_limits(1), timed() as cost:
            answers = [
                peer.answer(r["source_concepts"], r["target_concepts"], settings) for r in rows
            ]
        if wrong := [r["id"] for r, a in zip(rows, answers, strict=True) if Answer.of_row(r) != a]:
            raise SystemExit(f"{name} disagrees on the rows {wrong}")
        times[name] = 1000 * cost.seconds / pairs
    compare(title, "ms a pair", 1000 * ours.seconds / pairs, times)


if __name__ == "__main__":
    typer.run(main)
