"""Find each unit's concepts."""

from kg.linking import add_concepts, point_out_few_concepts
from kg.settings import ConceptSettings
from pipeline import layout
from pipeline.knowledge import run_step
from pipeline.params import section


def run(name: str) -> None:
    settings = section(ConceptSettings, "concepts")
    graph = run_step(add_concepts, name, reads="corpus", writes="concepts", settings=settings)
    point_out_few_concepts(layout.table("concepts", name), graph)
