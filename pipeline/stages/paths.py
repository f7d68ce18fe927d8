"""Rank each pair's concepts and choose its paths."""

from kg.paths.selection import select_paths
from kg.settings import PathSettings
from pipeline.knowledge import run_step
from pipeline.params import section


def run(name: str) -> None:
    settings = section(PathSettings, "paths")
    run_step(select_paths, name, reads="subgraphs", writes="paths", settings=settings)
