"""An experiment: a run for each fold and seed, here or on a cluster, and their scores."""

import json
import logging
import os
import re
import shutil
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import numpy as np
import pyarrow as pa
import torch

from kg import own, store
from models.classifier import Classifier
from models.frozen import Kept
from models.metrics import scores
from pipeline.cluster import run_on_cluster
from pipeline.examples import Corpus
from pipeline.folds import Case
from pipeline.params.models import Experiment, Fold

log = logging.getLogger(__name__)

SCORED = ("dev", "test")
# torch has one random state for the whole process, so a worker's threads take turns.
_TRAINING = threading.Lock()


@dataclass(frozen=True)
class Run:
    """One training. `folder` holds the result once it is whole."""

    fold: Fold
    seed: int
    folder: Path

    @property
    def topic(self) -> str | None:
        return self.fold if isinstance(self.fold, str) else None

    @property
    def name(self) -> str:
        return self.topic or (f"fold {self.fold}" if self.fold else "all")

    @cached_property
    def record(self) -> dict[str, Any]:
        return json.loads((self.folder / "run.json").read_bytes())


@dataclass(frozen=True)
class Outcome:
    """`best` holds each fold's best run on dev; `metrics` and `predictions` cover all runs."""

    best: list[Run]
    metrics: dict[str, Any]
    predictions: pa.Table


def run_experiment(
    experiment: Experiment, inputs: Mapping[str, Path], *, work: Path, scheduler: str | None = None
) -> Outcome:
    """`inputs` holds the output of each stage that the experiment reads, the corpus among them."""
    topics = store.read_table(inputs["corpus"], "corpus")["target"].unique().to_pylist()
    folds = [
        [Run(fold, seed, work / f"{number}-{seed}") for seed in experiment.seeds]
        for number, fold in enumerate(experiment.folds(topics))
    ]
    runs = [run for fold in folds for run in fold]
    places = {stage: place.resolve() for stage, place in inputs.items()}
    waiting = [run for run in runs if not run.folder.exists()]
    if scheduler:
        tasks = [partial(_train_runs, experiment, places, [run]) for run in waiting]
        run_on_cluster(tasks, scheduler, "runs")
    elif waiting:
        _train_runs(experiment, places, waiting)

    best = [max(fold, key=lambda run: run.record["dev"]["macro_f1"]) for fold in folds]
    metrics: dict[str, Any] = {split: _summary(folds, split) for split in SCORED}
    metrics["runs"] = [
        {"fold": run.name, "topic": run.topic, "seed": run.seed, "best": run in best, **run.record}
        for run in runs
    ]
    tables = (store.read_table(run.folder / "predictions.parquet") for run in runs)
    return Outcome(best, metrics, pa.concat_tables(tables))


def save_models(
    outcome: Outcome, output: Path, settings: Experiment, inputs: Mapping[str, Path]
) -> None:
    """Keep each fold's best model: in `output` or, of several folds, in a folder each below it."""
    for number, run in enumerate(outcome.best, 1):
        name = re.sub(r"\W+", "-", f"{number} {run.topic}" if run.topic else run.name)[:60]
        folder = output / name if len(outcome.best) > 1 else output
        named = {
            stage: {"path": os.path.relpath(place, folder), "stamp": store.read_stamp(place, stage)}
            for stage, place in inputs.items()
        }
        origin = store.stamp(
            "model",
            settings=settings,
            topic=run.topic,
            seed=run.seed,
            inputs=named,
            places=[Path.cwd()],
            **own.code(settings.model.system),
        )
        with store.new_folder(folder, origin) as draft:
            shutil.copytree(run.folder / "model", draft, dirs_exist_ok=True)


def _train_runs(experiment: Experiment, inputs: Mapping[str, Path], runs: Sequence[Run]) -> None:
    with _TRAINING:
        read_again = len(runs) > 1 or experiment.training.epochs > 1
        corpus, kept = Corpus(experiment, inputs), Kept() if read_again else Kept(room=0)
        for run in runs:
            if not run.folder.exists():
                _train(experiment, corpus, run, kept)


def _train(experiment: Experiment, corpus: Corpus, run: Run, kept: Kept) -> None:
    splits, checkpoint = corpus.splits(run.fold), run.folder.with_suffix(".ckpt")
    torch.manual_seed(run.seed)
    model = Classifier(corpus.card, corpus.vectors, saved=corpus.start)
    model.reuse_frozen(kept)
    train, dev = (corpus.labelled(splits[split]) for split in ("train", "dev"))
    history, on_dev = model.fit(
        train, dev, experiment.training, seed=run.seed, checkpoint=checkpoint
    )
    record: dict[str, Any] = {"history": history}
    tables = []
    for split in SCORED:
        scored = corpus.labelled(splits[split])
        probabilities = on_dev if split == "dev" else model.probabilities(scored.examples)
        record[split] = scores(scored.labels, probabilities.argmax(axis=1), corpus.card.labels)
        tables.append(_predictions(splits[split], corpus.card.labels, split, run, probabilities))
    with store.replacing(run.folder) as draft:
        model.save(draft / "model")
        store.write_json(record, draft / "run.json")
        predictions = pa.concat_tables(tables)
        store.write_table(predictions, draft / "predictions.parquet", store.stamp("predictions"))
    checkpoint.unlink(missing_ok=True)
    log.info("%s, seed %d: dev F1 %.1f", run.name, run.seed, record["dev"]["macro_f1"])


def _summary(folds: list[list[Run]], split: str) -> dict[str, float]:
    """Means over folds and seeds, and the spread between the seeds of the mean over folds."""
    by_seed = [[run.record[split] for run in runs] for runs in zip(*folds, strict=True)]
    means = {
        name: [fmean(found[name] for found in runs) for runs in by_seed]
        for name in ("macro_f1", "macro_precision", "macro_recall")
    }
    spread = {"std": stdev(means["macro_f1"])} if len(by_seed) > 1 else {}
    return {name: fmean(values) for name, values in means.items()} | spread


def _predictions(
    cases: Sequence[Case], labels: Sequence[str], split: str, run: Run, probabilities: np.ndarray
) -> pa.Table:
    count = len(cases)
    return pa.table(
        {
            "id": [case.id for case in cases],
            "row": [case.row for case in cases],
            "group": [case.group for case in cases],
            "split": [split] * count,
            "fold": [run.name] * count,
            "test_topic": pa.array([run.topic] * count, pa.string()),
            "seed": [run.seed] * count,
            "label": [case.label for case in cases],
            "prediction": np.array(labels)[probabilities.argmax(axis=1)],
            **{f"p_{label}": column for label, column in zip(labels, probabilities.T, strict=True)},
        }
    )
