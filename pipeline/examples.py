"""An experiment's examples, from the caches."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from kg import store
from kg.errors import InputError
from models.classifier import Card, Labelled
from models.examples import COLUMNS, Example, read_knowledge
from pipeline.params.models import STAGE_OF, Experiment


@dataclass(frozen=True)
class Splits:
    card: Card
    sets: dict[str, Labelled]
    ids: dict[str, list[str]]


def load_splits(experiment: Experiment, tables: Mapping[str, Path], topic: str | None) -> Splits:
    """`tables` holds the table of each stage that the experiment reads, the corpus among them."""
    rows = store.read_table(tables["corpus"], "corpus").to_pylist()
    knowledge = {
        kind: store.read_table(tables[STAGE_OF[kind]])[COLUMNS[kind]].to_pylist()
        for kind in experiment.model.knowledge
    }
    entities = _entities(tables["topics"]) if "topics" in tables else {}
    entity_dim = max((vectors.shape[1] for vectors in entities.values()), default=0)
    none = np.zeros((0, entity_dim), np.float32)

    def example(at: int) -> Example:
        row = rows[at]
        readings = [
            r for kind, column in knowledge.items() for r in read_knowledge(kind, column[at])
        ]
        units = {name: row[name] for name in ("source", "target", "source_tokens", "target_tokens")}
        return Example(**units, knowledge=readings, entities=entities.get(row["target"], none))

    labels = sorted({row["label"] for row in rows})
    if len(labels) < 2:
        raise InputError(f"Every row of the corpus {experiment.corpus} has the label {labels[0]}.")
    places = _places(rows, topic, experiment.corpus)
    return Splits(
        Card(settings=experiment.model, labels=tuple(labels), entity_dim=entity_dim),
        {
            split: Labelled(
                list(map(example, at)), np.array([labels.index(rows[i]["label"]) for i in at])
            )
            for split, at in places.items()
        },
        {split: [rows[i]["id"] for i in at] for split, at in places.items()},
    )


def _entities(path: Path) -> dict[str, np.ndarray]:
    found: dict[str, list[list[float]]] = {}
    for match in store.read_table(path, "topics").drop_null().to_pylist():
        found.setdefault(match["topic"], []).append(match["vector"])
    if not found:
        raise InputError(f"No topic in {path} has an entity. Use a graph that covers the topics.")
    return {topic: np.array(vectors, np.float32) for topic, vectors in found.items()}


def _places(rows: list[dict[str, Any]], topic: str | None, corpus: str) -> dict[str, list[int]]:
    """Each split's rows. Cross-topic, the test topic gives its test rows and nothing else."""
    places: dict[str, list[int]] = {split: [] for split in ("train", "dev", "test")}
    for at, row in enumerate(rows):
        if not topic or (row["target"] == topic) == (row["split"] == "test"):
            places[row["split"]].append(at)
    if empty := [split for split, at in places.items() if not at]:
        raise InputError(
            f"The corpus {corpus} has no {' or '.join(empty)} rows. Mark some in its "
            "`split` column, or remove that column to have the rows split."
        )
    return places
