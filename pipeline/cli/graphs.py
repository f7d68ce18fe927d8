"""Commands that build a graph, and derive paths and vectors from it."""

import json
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from pipeline.cli.options import Column, Output, Ranker, Table, given


def graph(
    files: Annotated[
        list[Path], Argument(help="Dumps: plain, .gz or .bz2; WordNet's folder or zip.")
    ],
    output: Output,
    format: Annotated[
        Literal["conceptnet", "ntriples", "triples", "wordnet"] | None,
        Option(help="Told from each file if left out."),
    ] = None,
    drop_relation: Annotated[list[str] | None, Option(help="Leave out; may be repeated.")] = None,
) -> None:
    """Build a graph folder from ConceptNet, N-Triples, triple tables or WordNet."""
    from kg.build import build_graph
    from kg.dumps import Dump
    from kg.formats import format_of
    from kg.settings import GraphSettings
    from pipeline.resume import work_folder
    from pipeline.sources import part_of

    dumps = [Dump(f.name, f, format or format_of(f), part_of(f).sha256) for f in files]
    settings = GraphSettings(drop_relations=tuple(drop_relation or ()))
    with work_folder(output, dumps, settings) as work:
        build_graph(dumps, output, settings, work=work)


def paths(
    pairs: Table,
    graph: Annotated[Path, Option(help="A graph folder.")],
    output: Output,
    workers: Annotated[int | None, Option(help="Threads; one a core if left out.")] = None,
    ranker: Ranker = None,
    top_k: Annotated[int | None, Option(help="Paths a pair.")] = None,
    top_concepts: Annotated[
        int | None, Option(help="Concepts a unit that paths start from.")
    ] = None,
    max_hops: Annotated[int | None, Option(help="Edges a path.")] = None,
    lemmatiser: Annotated[str | None, Option(help="A spaCy model, in place of simplemma.")] = None,
    scheduler: Annotated[str | None, Option(help="A dask.distributed scheduler's address.")] = None,
    source_column: Column = None,
    target_column: Column = None,
    id_column: Column = None,
) -> None:
    """Find the knowledge paths between each pair's source and target."""
    from kg.graph import Graph
    from kg.settings import ConceptSettings, PathSettings
    from pipeline.extract import extract_paths
    from pipeline.params import validated
    from pipeline.params.data import DaskSettings

    chosen = given(ranker=ranker, top_k=top_k, top_concepts=top_concepts, max_hops=max_hops)
    extract_paths(
        pairs,
        Graph(graph),
        output,
        columns=given(source=source_column, target=target_column, id=id_column),
        concepts=validated(ConceptSettings, given(lemmatiser=lemmatiser)),
        paths=validated(PathSettings, chosen),
        dask=validated(DaskSettings, given(workers=workers, scheduler=scheduler)),
    )


def embed(
    graph: Annotated[Path, Argument(help="A graph folder.")],
    output: Output,
    dim: Annotated[int | None, Option(help="Size of a vector.")] = None,
    epochs: Annotated[int | None, Option(help="Passes over the triples.")] = None,
    batch_size: Annotated[int | None, Option(help="Triples a step.")] = None,
    negatives: Annotated[int | None, Option(help="Corrupted heads, and tails, a triple.")] = None,
    held_out: Annotated[int | None, Option(help="Triples to score and not train on.")] = None,
    seed: Annotated[int | None, Option(help="Seeds the split and the training.")] = None,
) -> None:
    """Train TransE on a graph, and print its rank metrics."""
    from kg import transe
    from kg.graph import Graph
    from kg.settings import TransESettings
    from pipeline.params import validated
    from pipeline.resume import work_folder

    sizes = given(dim=dim, epochs=epochs, batch_size=batch_size, negatives=negatives)
    settings, opened = (
        validated(TransESettings, sizes | given(held_out=held_out, seed=seed)),
        Graph(graph),
    )
    with work_folder(output, opened.folder / "triples.npy", settings) as work:
        print(json.dumps(transe.embed(opened, output, settings, work=work).metrics, indent=2))
