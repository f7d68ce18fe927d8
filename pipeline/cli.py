"""The `argkg` command. Each command imports what it needs, so that `--help` answers at once."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

from pipeline.console import reporting

app = typer.Typer(
    help="Argument mining with background knowledge.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Output = Annotated[Path, Option("--output", "-o", help="Where to write.")]


def _given(**options: Any) -> dict[str, Any]:
    """The options that were given; the others keep their settings' defaults."""
    return {name: value for name, value in options.items() if value is not None}


@app.command()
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
    from pipeline.sources import part_of

    dumps = [Dump(f.name, f, format or format_of(f), part_of(f).sha256) for f in files]
    build_graph(dumps, output, GraphSettings(drop_relations=tuple(drop_relation or ())))


@app.command()
def paths(
    pairs: Annotated[Path, Argument(help="CSV, TSV, Excel, JSON, JSON Lines or Parquet.")],
    graph: Annotated[Path, Option(help="A graph folder.")],
    output: Output,
    workers: Annotated[int | None, Option(help="Threads; one a core if left out.")] = None,
    ranker: Annotated[str | None, Option(help="closeness (the default) or random.")] = None,
    top_k: Annotated[int | None, Option(help="Paths a pair.")] = None,
    top_concepts: Annotated[
        int | None, Option(help="Concepts a unit that paths start from.")
    ] = None,
    max_hops: Annotated[int | None, Option(help="Edges a path.")] = None,
    lemmatiser: Annotated[str | None, Option(help="A spaCy model, in place of simplemma.")] = None,
    scheduler: Annotated[str | None, Option(help="A dask.distributed scheduler's address.")] = None,
    source_column: Annotated[str | None, Option(help="The file's name for `source`.")] = None,
    target_column: Annotated[str | None, Option(help="The file's name for `target`.")] = None,
    id_column: Annotated[str | None, Option(help="The file's name for `id`.")] = None,
) -> None:
    """Find the knowledge paths between each pair's source and target."""
    from kg.graph import Graph
    from kg.settings import ConceptSettings, PathSettings
    from pipeline.extract import extract_paths
    from pipeline.params import validated
    from pipeline.params.data import DaskSettings

    chosen = _given(ranker=ranker, top_k=top_k, top_concepts=top_concepts, max_hops=max_hops)
    extract_paths(
        pairs,
        Graph(graph),
        output,
        columns=_given(source=source_column, target=target_column, id=id_column),
        concepts=validated(ConceptSettings, _given(lemmatiser=lemmatiser)),
        paths=validated(PathSettings, chosen),
        dask=validated(DaskSettings, _given(workers=workers, scheduler=scheduler)),
    )


@app.command()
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

    sizes = _given(dim=dim, epochs=epochs, batch_size=batch_size, negatives=negatives)
    settings, opened = (
        validated(TransESettings, sizes | _given(held_out=held_out, seed=seed)),
        Graph(graph),
    )
    with work_folder(output, opened.folder / "triples.npy", settings) as work:
        print(json.dumps(transe.embed(opened, output, settings, work=work).metrics, indent=2))


@app.command()
def show(
    cache: Annotated[
        str | None,
        Argument(help="A .parquet of paths, or a name under `knowledge` in params.yaml."),
    ] = None,
    id: Annotated[str | None, Option(help="The pair's id.")] = None,
    text: Annotated[str | None, Option(help="Part of either unit.")] = None,
    concept: Annotated[str | None, Option(help="A concept of either unit or of a path.")] = None,
    relation: Annotated[str | None, Option(help="A relation on a path or in EK.")] = None,
    limit: Annotated[int, Option(min=1, help="How many pairs to print.")] = 10,
    as_json: Annotated[bool, Option("--json", help="One JSON object a pair.")] = False,
) -> None:
    """Print cached pairs with their paths."""
    from pipeline.show import Query, find, lines, open_cache

    found = find(open_cache(cache), Query(id, text, concept, relation))
    for row in found[:limit].to_pylist():
        print(json.dumps(row) if as_json else "\n".join([*lines(row), ""]))
    typer.echo(f"{min(limit, len(found)):,} of {len(found):,} matching pairs", err=True)


@app.command()
def preset(name: Literal["demo", "open", "paper"]) -> None:
    """Make params.yaml a preset. An edited params.yaml is kept beside it."""
    from pipeline.presets import switch

    switch(name)


def main() -> None:
    with reporting():
        app()
