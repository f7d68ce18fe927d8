"""Commands that show knowledge."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from kg.errors import InputError
from pipeline.cli.options import AsJson, CacheName, MovedGraph, Ranker, given, report

if TYPE_CHECKING:
    from pipeline.cache import Cache
    from pipeline.explain import Explainer
    from pipeline.model import Model

Export = Annotated[Path | None, Option(help="Write the pair's subgraph as .graphml or .svg.")]
Predicting = Annotated[Path | None, Option(help="A model folder, for a prediction.")]


def show(
    cache: CacheName = None,
    id: Annotated[str | None, Option(help="The pair's id.")] = None,
    text: Annotated[str | None, Option(help="Part of either unit.")] = None,
    concept: Annotated[str | None, Option(help="A concept of either unit or of a path.")] = None,
    relation: Annotated[str | None, Option(help="A relation on a path or in EK.")] = None,
    label: Annotated[str | None, Option(help="The corpus's label.")] = None,
    limit: Annotated[int, Option(min=1, help="How many pairs, or commonest names.")] = 10,
    summary: Annotated[bool, Option("--summary", help="Sum the matching pairs up.")] = False,
    diff: Annotated[str | None, Option(help="An earlier cache: print what has changed.")] = None,
    export: Export = None,
    graph: MovedGraph = None,
    as_json: AsJson = False,
) -> None:
    """Print cached pairs with their paths, a summary of them, or what changed between two runs."""
    from pipeline import show
    from pipeline.cache import Cache, Query

    if sum(map(bool, (summary, diff, export))) > 1:
        raise InputError("Choose one of --summary, --diff and --export.")
    opened = Cache(cache, graph=graph)
    places = opened.find(Query(id, text, concept, relation, label))
    if summary:
        found = show.summary(opened, places, limit)
        report(found, show.summary_lines(found), as_json)
    elif diff:
        before = Cache(diff)
        old, new = show.changes(before, opened, places)
        for found in map(
            show.change, before.rows(old[:limit]), opened.rows(new[:limit]), strict=True
        ):
            report(found, [*show.change_lines(found), ""], as_json)
        typer.echo(f"{len(new):,} of {len(places):,} pairs changed", err=True)
    elif export:
        from pipeline import drawing

        if len(places) != 1:
            raise InputError(
                f"{len(places):,} pairs match. Narrow them to one with --id or --text."
            )
        drawing.export(opened.rows(places)[0], opened.graph, export)
    else:
        for row in opened.rows(places[:limit]):
            report(row, [*show.lines(row), ""], as_json)
        typer.echo(f"{min(limit, len(places)):,} of {len(places):,} matching pairs", err=True)


def explain(
    source: Annotated[str, Argument(help="An argument; for a stance model, the sentence.")],
    target: Annotated[str, Argument(help="Another; for a stance model, the topic.")],
    graph: Annotated[
        Path | None, Option(help="The model's or the workspace's if left out.")
    ] = None,
    model: Predicting = None,
    ranker: Ranker = None,
    export: Export = None,
    as_json: AsJson = False,
) -> None:
    """Print the knowledge between two new sentences and, with a model, its prediction."""
    from kg.graph import Graph
    from kg.settings import PathSettings
    from pipeline.cache import Cache
    from pipeline.explain import Explainer, lines
    from pipeline.params import validated

    loaded = _model(model, graph)
    if ranker and (not graph or (loaded and loaded.reader.graphs)):
        raise InputError("--ranker needs --graph, and a model that reads paths keeps its own.")
    if graph or loaded:
        paths = validated(PathSettings, given(ranker=ranker))
        explainer = Explainer(loaded, Graph(graph) if graph else None, paths=paths)
    elif Path("params.yaml").exists():
        explainer = _as_cached(Cache(None), None)
    else:
        raise InputError("Give a graph with --graph, or a model with --model.")
    row = explainer(source, target)
    report(row, lines(row), as_json)
    if export:
        from pipeline import drawing

        if not explainer.shown_graph:
            raise InputError(f"{model} reads no paths, so --export needs --graph.")
        drawing.export(row, explainer.shown_graph, export)


def browse(
    cache: CacheName = None,
    graph: MovedGraph = None,
    model: Predicting = None,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes a free one.")] = 8377,
) -> None:
    """Serve a page on this machine to search a cache, draw its pairs and try new ones."""
    from pipeline.browse import application, server
    from pipeline.cache import Cache

    opened = Cache(cache, graph=graph)
    serving = server(application(opened, _as_cached(opened, _model(model, graph))), port)
    print(f"http://{serving.host}:{serving.port}/  (Ctrl+C stops it)", flush=True)
    serving.serve_forever()


def _model(folder: Path | None, graph: Path | None) -> Model | None:
    if not folder:
        return None
    from pipeline.model import Model

    return Model(folder, graph=graph)


def _as_cached(cache: Cache, model: Model | None) -> Explainer:
    from pipeline.explain import Explainer
    from pipeline.extract import path_settings

    return Explainer(model, cache.graph, *path_settings(cache.origin))
