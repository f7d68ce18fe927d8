"""Commands that train a model and put it to work."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from kg.errors import InputError
from pipeline.cli.options import (
    AsJson,
    Column,
    ModelFolder,
    MovedGraph,
    Output,
    Ranker,
    Table,
    given,
    report,
)

Text = str | None


def train(
    file: Table,
    output: Output,
    system: Annotated[
        Text, Option(help="ARK-NLI for pairs, TACAM-NLI for sentences, if left out.")
    ] = None,
    graph: Annotated[Path | None, Option(help="A graph folder, for paths or entities.")] = None,
    start: Annotated[Path | None, Option("--from", help="A model to train further.")] = None,
    lexicon: Annotated[Path | None, Option(help="WordNet's folder or zip, for LK.")] = None,
    vectors: Annotated[
        Text, Option(help="A file or folder of word vectors, or an encoder.")
    ] = None,
    encoder: Annotated[Text, Option(help="A Hugging Face encoder's name or folder.")] = None,
    ranker: Ranker = None,
    labels: Annotated[Text, Option(help="All the labels, with commas between.")] = None,
    epochs: Annotated[int | None, Option(help="At most this many.")] = None,
    batch_size: Annotated[int | None, Option(help="Rows a step.")] = None,
    learning_rate: Annotated[float | None, Option(help="Adam's.")] = None,
    seed: Annotated[int, Option(help="Seeds the split and the training.")] = 0,
    source_column: Column = None,
    target_column: Column = None,
    sentence_column: Column = None,
    topic_column: Column = None,
    label_column: Column = None,
    split_column: Column = None,
) -> None:
    """Train a model on a labelled file, and print its dev and test scores."""
    from pipeline import training
    from pipeline.model import Model

    made_of = given(system=system, lexicon=lexicon, vectors=vectors, encoder=encoder, ranker=ranker)
    if start and made_of:
        raise InputError(f"A model keeps what it is made of. Leave out --from or --{min(made_of)}.")
    columns = given(
        source=source_column,
        target=target_column,
        sentence=sentence_column,
        topic=topic_column,
        label=label_column,
        split=split_column,
    )
    scores = training.train(
        file,
        output,
        Model(start, graph=graph) if start else training.Fresh(graph=graph, **made_of),
        training.Labelling(columns, tuple(filter(None, map(str.strip, (labels or "").split(","))))),
        training=given(epochs=epochs, batch_size=batch_size, learning_rate=learning_rate),
        seed=seed,
    )
    print(json.dumps(scores, indent=2))


def evaluate(
    model: ModelFolder,
    file: Table,
    split: Annotated[
        Literal["train", "dev", "test", "all"] | None,
        Option(help="test if the file has a `split` column, or else all."),
    ] = None,
    graph: MovedGraph = None,
    source_column: Column = None,
    target_column: Column = None,
    sentence_column: Column = None,
    topic_column: Column = None,
    label_column: Column = None,
    split_column: Column = None,
) -> None:
    """Score a model on a labelled file."""
    from pipeline.evaluation import evaluate
    from pipeline.model import Model

    columns = given(
        source=source_column,
        target=target_column,
        sentence=sentence_column,
        topic=topic_column,
        label=label_column,
        split=split_column,
    )
    print(json.dumps(evaluate(Model(model, graph=graph), file, columns, split), indent=2))


def predict(
    model: ModelFolder,
    file: Table,
    output: Output,
    graph: MovedGraph = None,
    source_column: Column = None,
    target_column: Column = None,
    sentence_column: Column = None,
    topic_column: Column = None,
) -> None:
    """Label a file's rows, as .parquet, .csv or .jsonl."""
    from pipeline.model import Model
    from pipeline.predict import predict_file, require_writable

    require_writable(output, file)
    columns = given(
        source=source_column, target=target_column, sentence=sentence_column, topic=topic_column
    )
    predict_file(Model(model, graph=graph), file, output, columns)


def search(
    topic: Annotated[str, Argument(help="Such as 'nuclear energy'.")],
    documents: Annotated[Path, Argument(help="A folder of text files and tables, or one of them.")],
    model: Annotated[Path, Option(help="A model folder.")],
    limit: Annotated[int, Option(min=1, help="Arguments a side.")] = 10,
    candidates: Annotated[int, Option(min=1, help="Sentences to retrieve and classify.")] = 200,
    index: Annotated[Path | None, Option(help="In your cache folder if left out.")] = None,
    text_column: Column = None,
    graph: MovedGraph = None,
    as_json: AsJson = False,
) -> None:
    """List the best pro and con arguments on a topic in your documents."""
    from pipeline.documents import indexed, retrieve
    from pipeline.model import Model
    from pipeline.search import arguments, lines

    loaded = Model(model, graph=graph)
    hits = retrieve(topic, indexed(documents, index, text_column), candidates)
    found = {side: listed[:limit] for side, listed in arguments(topic, hits, loaded).items()}
    report({side: list(map(asdict, own)) for side, own in found.items()}, lines(found), as_json)


def export(model: ModelFolder, output: Output, graph: MovedGraph = None) -> None:
    """Copy a model with its graph, vectors and lexicon, so that it predicts on any machine."""
    from pipeline.model import Model

    Model(model, graph=graph).export(output)
