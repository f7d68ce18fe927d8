"""Subgraph, ranks and paths on one core, beside igraph and networkx, which must agree with us.

python -m benchmarks.paths GRAPH CORPUS.parquet [--pairs N] [--peer igraph] [--peer networkx]
"""

import argparse
import time
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from threadpoolctl import threadpool_limits

from benchmarks.references import Answer, Igraph, Networkx, Reference
from kg.graph import Graph
from kg.linking import add_concepts
from kg.paths.selection import select_paths
from kg.paths.subgraphs import add_subgraphs
from kg.settings import ConceptSettings, PathSettings

PEERS: dict[str, type[Reference]] = {"igraph": Igraph, "networkx": Networkx}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph", type=Path)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--pairs", type=int, default=200)
    parser.add_argument("--peer", choices=PEERS, action="append")
    options = parser.parse_args()

    graph, corpus, settings = Graph(options.graph), pq.read_table(options.corpus), PathSettings()
    drawn = np.random.default_rng(0).permutation(len(corpus))
    concepts = add_concepts(corpus.take(drawn[: options.pairs]), graph, ConceptSettings())
    # Other pairs load the kernels and page the graph in, as loading does for the peers.
    warm = add_concepts(corpus.take(drawn[-50:]), graph, ConceptSettings())
    select_paths(add_subgraphs(warm, graph), graph, settings)

    start = time.perf_counter()
    found = select_paths(add_subgraphs(concepts, graph), graph, settings)
    ours = (time.perf_counter() - start) / len(found)
    print(f"argkg     {1000 * ours:9.2f} ms a pair, over {len(found)} pairs")

    rows = found.to_pylist()
    for name in options.peer or ["igraph"]:
        peer = PEERS[name](options.graph)
        start = time.perf_counter()
        with threadpool_limits(1):
            answers = [
                peer.answer(r["source_concepts"], r["target_concepts"], settings) for r in rows
            ]
        theirs = (time.perf_counter() - start) / len(rows)
        differing = [r["id"] for r, a in zip(rows, answers, strict=True) if Answer.of_row(r) != a]
        print(f"{name:<9} {1000 * theirs:9.2f} ms a pair, {theirs / ours:.0f} times as long")
        if differing:
            raise SystemExit(f"{name} disagrees on the pairs {differing}")


if __name__ == "__main__":
    main()
