"""argkg from Python. These names are the public interface; docs/python.md shows them at work."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kg.errors import InputError
from kg.graph import Graph

if TYPE_CHECKING:
    import igraph
    import networkx
    import pyarrow as pa

    from pipeline.model import Model

__all__ = ["Graph", "InputError", "find_paths", "igraph_subgraph", "load_model", "subgraph"]


def find_paths(pairs: Iterable[tuple[str, str]], graph: Graph, **settings: Any) -> pa.Table:
    """A row for each (source, target), as `argkg paths` writes. `settings` are those of `paths`."""
    from kg.settings import ConceptSettings, PathSettings
    from pipeline.corpora.table import table_of
    from pipeline.extract import find_paths_in_threads
    from pipeline.params import validated

    paths = validated(PathSettings, settings)
    return find_paths_in_threads(table_of(pairs), graph, ConceptSettings(), paths)


def subgraph(source: str, target: str, graph: Graph, **settings: Any) -> networkx.MultiDiGraph:
    """The pair's subgraph. Nodes have a `role`; edges have a `relation` and a `kind`."""
    from kg.paths.export import whole_subgraph

    return whole_subgraph(find_paths([(source, target)], graph, **settings).to_pylist()[0], graph)


def igraph_subgraph(source: str, target: str, graph: Graph, **settings: Any) -> igraph.Graph:
    """`subgraph` for igraph. Vertices have a `name`."""
    import igraph

    network = subgraph(source, target, graph, **settings)
    return igraph.Graph.from_networkx(network, vertex_attr_hashable="name")


def load_model(folder: str | Path, *, graph: str | Path | None = None) -> Model:
    """A trained model, with `labels`, `predict` and `explain`."""
    from pipeline.model import Model

    return Model(folder, graph=graph)
