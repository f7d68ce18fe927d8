"""Scoring a model on a user's labelled file."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from kg.errors import InputError
from models.metrics import scores
from pipeline.corpora.labels import SPLITS, normalised, spellings_of
from pipeline.corpora.readers import read_table, task_of
from pipeline.corpora.table import pairs_table, require_units
from pipeline.model import Model
from pipeline.predict import ROWS_AT_ONCE


def evaluate(
    model: Model, file: Path, columns: Mapping[str, str], split: str | None
) -> dict[str, Any]:
    """Of a file with a `split` column, only the test rows count unless `split` says otherwise."""
    task = task_of(file, columns, model.card.task)
    rows = list(read_table(file, task, columns))
    split = split or ("test" if rows and rows[0].split is not None else "all")
    if split != "all":
        rows = [
            r
            for r, own in zip(rows, normalised(rows, "split", SPLITS), strict=True)
            if own == split
        ]
    if not rows:
        raise InputError(f"{file} has no rows to score under --split {split}.")
    require_units(rows, task)
    labels = normalised(rows, "label", spellings_of(model.labels))
    gold = np.array([model.labels.index(label) for label in labels])
    starts = tqdm(range(0, len(rows), ROWS_AT_ONCE), unit="block", delay=2, disable=None)
    blocks = (pairs_table(rows[at : at + ROWS_AT_ONCE]) for at in starts)
    predicted = np.concatenate([model.probabilities(block).argmax(axis=1) for block in blocks])
    pairs = Counter(zip(labels, (model.labels[at] for at in predicted), strict=True))
    return {
        "split": split,
        "rows": len(rows),
        **scores(gold, predicted, model.labels),
        "accuracy": 100 * float((gold == predicted).mean()),
        "confusion": {a: {b: pairs[a, b] for b in model.labels} for a in model.labels},
    }
