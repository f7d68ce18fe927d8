"""An experiment: its examples from the caches, a model for each seed, and their scores."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import numpy as np
import pyarrow as pa
import torch

from kg import store
from kg.errors import InputError, choices
from models.classifier import Card, Classifier, Labelled
from models.examples import COLUMNS, Example, read_knowledge
from models.metrics import scores
from models.trainer import Epoch
from models.vectors import Vectors
from pipeline.params.models import STAGE_OF, Experiment

log = logging.getLogger(__name__)

SCORED = ("dev", "test")


@dataclass(frozen=True)
class Splits:
    card: Card
    sets: dict[str, Labelled]
    ids: dict[str, list[str]]


@dataclass(frozen=True)
class Outcome:
    """`history` is that of `best`; `metrics` and `predictions` cover all seeds."""

    best: Classifier
    history: list[Epoch]
    metrics: dict[str, Any]
    predictions: pa.Table


def load_splits(experiment: Experiment, tables: Mapping[str, Path]) -> Splits:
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
    places = _places(rows, experiment)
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


def _places(rows: list[dict[str, Any]], experiment: Experiment) -> dict[str, list[int]]:
    """Each split's rows. Cross-topic, the test topic gives its test rows and nothing else."""
    topic, topics = experiment.test_topic, {row["target"] for row in rows}
    if topic and topic not in topics:
        raise InputError(f"test_topic: the corpus has no topic {topic!r}; {choices(topic, topics)}")
    places: dict[str, list[int]] = {split: [] for split in ("train", *SCORED)}
    for at, row in enumerate(rows):
        if not topic or (row["target"] == topic) == (row["split"] == "test"):
            places[row["split"]].append(at)
    if empty := [split for split, at in places.items() if not at]:
        raise InputError(
            f"The corpus {experiment.corpus} has no {' or '.join(empty)} rows. Mark some in its "
            "`split` column, or remove that column to have the rows split."
        )
    return places


def run_seeds(
    experiment: Experiment, splits: Splits, vectors: Vectors | None, *, work: Path
) -> Outcome:
    labels, sets = splits.card.labels, splits.sets
    runs: dict[int, dict[str, Any]] = {}
    predictions = []
    for seed in experiment.seeds:
        torch.manual_seed(seed)
        model = Classifier(splits.card, vectors)
        checkpoint = work / f"{seed}.safetensors"
        history = model.fit(
            sets["train"], sets["dev"], experiment.training, seed=seed, checkpoint=checkpoint
        )
        runs[seed] = {}
        for split in SCORED:
            probabilities = model.probabilities(sets[split].examples)
            runs[seed][split] = scores(sets[split].labels, probabilities.argmax(axis=1), labels)
            predictions.append(_predictions(splits, split, seed, probabilities))
        log.info("seed %d: dev F1 %.1f", seed, runs[seed]["dev"]["macro_f1"])
        if seed == max(runs, key=lambda each: runs[each]["dev"]["macro_f1"]):
            best, best_seed, best_history = model, seed, history
    metrics = {split: _summary([run[split] for run in runs.values()]) for split in SCORED}
    metrics["best"] = {"seed": best_seed, **runs[best_seed]}
    return Outcome(best, best_history, metrics, pa.concat_tables(predictions))


def _summary(runs: list[dict[str, Any]]) -> dict[str, float]:
    means = {name: fmean(run[name] for run in runs) for name in runs[0] if name.startswith("macro")}
    return means | ({"std": stdev(run["macro_f1"] for run in runs)} if len(runs) > 1 else {})


def _predictions(splits: Splits, split: str, seed: int, probabilities: np.ndarray) -> pa.Table:
    labels, count = np.array(splits.card.labels), len(probabilities)
    return pa.table(
        {
            "id": splits.ids[split],
            "split": [split] * count,
            "seed": [seed] * count,
            "label": labels[splits.sets[split].labels],
            "prediction": labels[probabilities.argmax(axis=1)],
            **{f"p_{label}": column for label, column in zip(labels, probabilities.T, strict=True)},
        }
    )
