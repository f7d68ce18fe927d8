"""Map a corpus's topics to entities, and keep those entities' TransE vectors."""

from kg import store
from kg.entities import topic_table
from kg.graph import Graph
from models.vectors import Vectors
from pipeline import layout
from pipeline.params import section
from pipeline.params.data import TopicsEntry


def run(name: str) -> None:
    entry = section(TopicsEntry, "topics", name)
    graph = Graph(layout.output("graph", entry.graph))
    vectors = Vectors(layout.output("vectors", entry.vectors))
    transe, corpus = layout.output("transe", entry.graph), layout.table("corpus", name)

    topics = store.read_table(corpus, "corpus")["target"].unique().to_pylist()
    table = topic_table(topics, graph, transe, vectors)

    origin = store.stamp(
        "topics",
        corpus=store.read_stamp(corpus),
        transe=store.read_stamp(transe),
        vectors=vectors.stamp,
    )
    store.write_table(table, layout.table("topics", name), origin)
