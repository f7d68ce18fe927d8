"""Ranking a pair's concepts and choosing its paths (SKP)."""

from typing import Any

import numpy as np
import pyarrow as pa

from kg.errors import InputError
from kg.graph import Graph, Ids
from kg.paths.rankers import Ranker, ranker_of
from kg.paths.schema import PATHS
from kg.paths.subgraph import Pair, Subgraph
from kg.paths.subgraphs import id_lists
from kg.settings import PathSettings


def select_paths(subgraphs: pa.Table, graph: Graph, settings: PathSettings) -> pa.Table:
    """The table of paths for a table of subgraphs, row by row."""
    scratch, ranker = np.zeros(len(graph), np.int32), ranker_of(settings.ranker)
    texts = zip(subgraphs["source"].to_pylist(), subgraphs["target"].to_pylist(), strict=True)
    columns = (id_lists(subgraphs[name]) for name in ("nodes", "source_ids", "target_ids"))
    rows = []
    for id, pair, nodes, source, target in zip(subgraphs["id"], texts, *columns, strict=True):
        try:
            rows.append(
                _row(pair, Subgraph(graph, nodes, scratch), source, target, ranker, settings)
            )
        except InputError as error:
            raise InputError(f"The pair {id}: {error}") from None
    found = pa.Table.from_pylist(rows, PATHS)
    given = subgraphs.column_names
    return pa.table([(subgraphs if n in given else found)[n] for n in PATHS.names], schema=PATHS)


def _row(
    texts: tuple[str, str],
    subgraph: Subgraph,
    source: Ids,
    target: Ids,
    ranker: Ranker,
    settings: PathSettings,
) -> dict[str, Any]:
    row: dict[str, Any] = {
        "subgraph_nodes": len(subgraph.nodes),
        "subgraph_edges": len(subgraph.neighbours) // 2,
        **{name: [] for name in ("source_ranks", "target_ranks", "top_source", "top_target")},
        "paths": [],
    }
    if not (len(source) and len(target)):
        return row
    source, target = subgraph.places(source), subgraph.places(target)
    ranks = subgraph.rank(source, target, settings.damping)
    top_source, top_target = (
        concepts[np.lexsort((subgraph.name_ranks[concepts], -rank))[: settings.top_concepts]]
        for concepts, rank in zip((source, target), ranks, strict=True)
    )
    row["source_ranks"], row["target_ranks"] = ranks
    row["top_source"], row["top_target"] = subgraph.names(top_source), subgraph.names(top_target)
    chosen = ranker(Pair(texts, subgraph, source, target, top_source, top_target), settings)
    return row | {"paths": [vars(path) for path in map(subgraph.path, *chosen, strict=True)]}
