"""What the stages concepts, subgraphs and paths share: each maps a table over a graph."""

from collections.abc import Callable, Mapping
from functools import partial

import pyarrow as pa

from kg import store
from kg.graph import Graph
from pipeline import layout
from pipeline.params import section
from pipeline.params.data import DaskSettings, KnowledgeEntry
from pipeline.shards import map_table


def run_step(
    step: Callable[..., pa.Table],
    name: str,
    *,
    reads: str,
    writes: str,
    code: Mapping[str, str] | None = None,
    **options: object,
) -> Graph:
    """Returns the entry's graph."""
    entry = section(KnowledgeEntry, "knowledge", name)
    graph = Graph(layout.output("graph", entry.graph))
    given = layout.table(reads, entry.corpus if reads == "corpus" else name)
    map_table(
        partial(step, graph=graph, **options),
        given,
        layout.table(writes, name),
        store.stamp(
            writes,
            graph=graph.stamp,
            **{reads: store.read_stamp(given, reads)},
            **options,
            **code or {},
        ),
        section(DaskSettings, "dask"),
        beside=layout.output(writes, name),
    )
    return graph
