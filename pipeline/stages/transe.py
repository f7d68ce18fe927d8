"""Train TransE on a graph."""

from kg import store
from kg.graph import Graph
from kg.settings import TransESettings
from kg.transe import embed
from pipeline import layout
from pipeline.params import section
from pipeline.resume import work_folder


def run(name: str) -> None:
    settings = section(TransESettings, "transe", name)
    graph, output = Graph(layout.output("graph", name)), layout.output("transe", name)
    with work_folder(output, graph.folder / "triples.npy", settings) as work:
        outcome = embed(graph, output, settings, work=work)
    store.write_json(outcome, layout.run("transe", name) / "run.json")
