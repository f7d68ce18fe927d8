"""Rank each pair's concepts and choose its paths."""

from kg import own
from kg.paths.selection import select_paths
from kg.settings import PathSettings
from pipeline.knowledge import run_step
from pipeline.params import section
from pipeline.params.data import KnowledgeEntry


def run(name: str) -> None:
    entry = section(KnowledgeEntry, "knowledge", name)
    settings = entry.path_settings(section(PathSettings, "paths"))
    run_step(
        select_paths,
        name,
        reads="subgraphs",
        writes="paths",
        settings=settings,
        code=own.code(settings.ranker),
    )
