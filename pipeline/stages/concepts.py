"""Find each unit's concepts."""

from kg.linking import add_concepts
from kg.settings import ConceptSettings
from pipeline.knowledge import run_step
from pipeline.params import section


def run(name: str) -> None:
    settings = section(ConceptSettings, "concepts")
    run_step(add_concepts, name, reads="corpus", writes="concepts", settings=settings)
