"""Tables of text and knowledge, as the examples that models read."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from kg import store
from kg.errors import InputError
from models.classifier import Labelled
from models.examples import COLUMNS, Example, read_knowledge
from models.features import Features
from models.settings import Card, ModelSettings
from models.vectors import Vectors
from pipeline import folds
from pipeline.params.models import STAGE_OF, Experiment, Fold


def examples_of(table: pa.Table, settings: ModelSettings, topics: pa.Table | None) -> list[Example]:
    """`table` has the units, their tokens, and a column for each kind of knowledge that is read."""
    entities = _entities(topics, settings.shuffle_entities) if topics else {}
    tokens = ["source_tokens", "target_tokens"] * settings.reads_tokens
    units = table.select(["source", "target", *tokens]).to_pylist()
    knowledge = [(kind, table[COLUMNS[kind]].to_pylist()) for kind in settings.knowledge]
    none = np.zeros((0, 0), np.float32)
    return [
        Example(
            **row,
            knowledge=[r for kind, column in knowledge for r in read_knowledge(kind, column[at])],
            entities=entities.get(row["target"], none),
        )
        for at, row in enumerate(units)
    ]


def with_features(examples: Sequence[Example], features: Features | None) -> list[Example]:
    if features is None:
        return list(examples)
    found = iter(features.of([u for e in examples for u in (e.source_tokens, e.target_tokens)]))
    return [replace(example, features=(next(found), next(found))) for example in examples]


def _entities(topics: pa.Table, shuffled: bool) -> dict[str, np.ndarray]:
    found: dict[str, list[list[float]]] = {}
    for match in topics.drop_null().to_pylist():
        found.setdefault(match["topic"], []).append(match["shuffled" if shuffled else "vector"])
    return {topic: np.array(vectors, np.float32) for topic, vectors in found.items()}


class Corpus:
    """An experiment's cases, from the output of each stage that it reads.

    The input `start` is a model to take the weights from.
    """

    def __init__(self, experiment: Experiment, inputs: Mapping[str, Path]) -> None:
        self.experiment, model = experiment, experiment.model
        self.vectors = Vectors(inputs["vectors"]) if "vectors" in inputs else None
        self.start = inputs.get("start")
        table = store.read_table(inputs["corpus"], "corpus")
        for kind in model.knowledge:
            if (name := COLUMNS[kind]) not in table.column_names:
                cache = store.read_table(inputs[STAGE_OF[kind]], columns=[name])
                table = table.append_column(name, cache[name])
        topics = store.read_table(inputs["topics"], "topics") if "topics" in inputs else None
        examples = examples_of(table, model, topics)
        entity_dim = max(example.entities.shape[1] for example in examples)
        if topics and not entity_dim:
            raise InputError(
                f"No topic in {inputs['topics']} has an entity. Use a graph that covers the topics."
            )

        rows = table.select(["id", "group", "split", "label"]).to_pylist()
        cases = [
            folds.Case(at, **rows[at], topic=e.target, example=e) for at, e in enumerate(examples)
        ]
        cases = folds.relabelled(cases, experiment)
        examples = with_features([case.example for case in cases], Features.beside(self.vectors))
        self.cases = [replace(c, example=e) for c, e in zip(cases, examples, strict=True)]

        labels = sorted({case.label for case in cases})
        if len(labels) < 2:
            raise InputError(
                f"Every row of the corpus {experiment.corpus} is labelled {labels[0]}."
            )
        self.card = Card(
            settings=model,
            labels=tuple(labels),
            task=store.read_stamp(inputs["corpus"]).made_from["settings"]["task"],
            entity_dim=entity_dim,
            feature_dim=examples[0].features[0].shape[1] if examples[0].features else 0,
        )

    def splits(self, fold: Fold) -> folds.Splits:
        return folds.splits(self.cases, self.experiment, fold)

    def labelled(self, cases: Sequence[folds.Case]) -> Labelled:
        labels = np.array([self.card.labels.index(case.label) for case in cases])
        return Labelled([case.example for case in cases], labels)
