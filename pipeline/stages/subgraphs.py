"""Find each pair's subgraph."""

from kg.paths.subgraphs import add_subgraphs
from pipeline.knowledge import run_step


def run(name: str) -> None:
    run_step(add_subgraphs, name, reads="concepts", writes="subgraphs")
