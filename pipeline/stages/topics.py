"""Map a corpus's topics to entities, and keep those entities' TransE vectors."""

import numpy as np
import pyarrow as pa

from kg import store
from kg.entities import map_topics
from kg.graph import Graph
from models.vectors import Vectors
from pipeline import layout
from pipeline.params import section
from pipeline.params.data import TopicsEntry

SCHEMA = pa.schema(
    {
        **dict.fromkeys(["topic", "text", "rule", "entity"], pa.string()),
        "vector": pa.list_(pa.float32()),
    }
)


def run(name: str) -> None:
    entry = section(TopicsEntry, "topics", name)
    graph = Graph(layout.output("graph", entry.graph))
    vectors = Vectors(layout.output("vectors", entry.vectors))
    transe, corpus = layout.output("transe", entry.graph), layout.table("corpus", name)
    entities = np.load(transe / "entities.npy", mmap_mode="r")

    topics = store.read_table(corpus, "corpus")["target"].unique().to_pylist()
    rows = [
        {"topic": topic, "text": match.text, "rule": match.rule}
        | (
            {}
            if match.node is None
            else {
                "entity": graph.names[match.node].as_py(),
                "vector": entities[match.node].tolist(),
            }
        )
        for topic, matches in zip(topics, map_topics(topics, graph, vectors), strict=True)
        for match in matches
    ]

    origin = store.stamp(
        "topics",
        corpus=store.read_stamp(corpus),
        transe=store.read_stamp(transe),
        vectors=vectors.stamp,
    )
    store.write_table(pa.Table.from_pylist(rows, SCHEMA), layout.table("topics", name), origin)
