"""The table of paths."""

import pyarrow as pa

NAMES = pa.list_(pa.string())
PATH = pa.struct(
    {"concepts": NAMES, "relations": NAMES, "forward": pa.list_(pa.bool_()), "score": pa.float64()}
)
PATHS = pa.schema(
    {
        "id": pa.string(),
        "source": pa.string(),
        "target": pa.string(),
        "source_concepts": NAMES,
        "target_concepts": NAMES,
        "top_source": NAMES,
        "top_target": NAMES,
        "subgraph_nodes": pa.int32(),
        "subgraph_edges": pa.int32(),
        "paths": pa.list_(PATH),
        "source_ranks": pa.list_(pa.float64()),
        "target_ranks": pa.list_(pa.float64()),
        "source_counts": pa.list_(pa.int32()),
        "target_counts": pa.list_(pa.int32()),
        "unmatched": NAMES,
    }
)
# SKP*: `probabilities[i]` is null where the edge is the graph's own.
ENRICHED_PATH = pa.struct(
    [*PATH, ("predicted", pa.list_(pa.bool_())), ("probabilities", pa.list_(pa.float32()))]
)
EDGE = pa.struct(
    {"head": pa.string(), "relation": pa.string(), "tail": pa.string(), "probability": pa.float32()}
)
