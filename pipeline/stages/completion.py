"""Train the relation classifier on a graph."""

from kg import store
from kg.graph import Graph
from kg.lexicon import Lexicon
from models.completion_training import train_completer
from models.vectors import Vectors
from pipeline import layout
from pipeline.params import section
from pipeline.params.models import CompletionEntry
from pipeline.resume import work_folder
from pipeline.sources import fetched


def run(name: str) -> None:
    entry = section(CompletionEntry, "completion", name)
    graph = Graph(layout.output("graph", entry.graph))
    vectors = Vectors(layout.output("vectors", entry.vectors))
    [lexicon] = fetched("lexicon")
    origin = store.stamp(
        "completion",
        graph=graph.stamp,
        vectors=vectors.stamp,
        lexicon=lexicon.origin,
        settings=entry,
    )
    output = layout.output("completion", name)
    with work_folder(output, origin) as work, store.new_folder(output, origin) as draft:
        outcome = train_completer(graph, vectors, Lexicon(lexicon.only_path), entry, work=work)
        outcome.completer.save(draft)
    scores = {"metrics": outcome.metrics, "history": outcome.history}
    store.write_json(scores, layout.run("completion", name) / "run.json")
