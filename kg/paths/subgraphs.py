"""Each pair's subgraph, as its sorted node ids."""

from itertools import pairwise

import numpy as np
import pyarrow as pa

from kg.graph import Graph, Ids
from kg.paths.balls import subgraph_nodes


def id_lists(column: pa.ChunkedArray) -> list[Ids]:
    lists = column.combine_chunks()
    values, offsets = lists.values.to_numpy().copy(), lists.offsets.to_numpy()
    return [values[start:end] for start, end in pairwise(offsets)]


def add_subgraphs(concepts: pa.Table, graph: Graph) -> pa.Table:
    """The table of concepts, with a column `nodes`."""
    scratch, near = np.zeros((6, len(graph) + 2), np.int32), np.zeros(len(graph), np.uint64)
    nodes = [
        subgraph_nodes(graph.offsets, graph.neighbours, np.union1d(source, target), scratch, near)
        for source, target in zip(
            id_lists(concepts["source_ids"]), id_lists(concepts["target_ids"]), strict=True
        )
    ]
    return concepts.append_column("nodes", pa.array(nodes, pa.list_(pa.int32())))
