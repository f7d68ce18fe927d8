"""Scores, from 0 to 100, and calibration. Their libraries load late, to spare prediction."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from models.bootstrap import macro_f1

SHARPNESS = 4
# In points of F1: an offset that gains next to nothing stays at 0.
OFFSET_PENALTY = 0.05


def scores(gold: np.ndarray, predicted: np.ndarray, labels: Sequence[str]) -> dict[str, Any]:
    """Macro means over the labels that occur in `gold` or `predicted`, and each one's F1.

    The arrays hold label numbers or, for several labels a row, a column of flags for each label.
    """
    from sklearn.metrics import precision_recall_fscore_support

    both = np.concatenate([gold, predicted])
    present = np.unique(both) if both.ndim == 1 else np.flatnonzero(both.any(axis=0))
    if both.ndim == 2 and both.shape[1] == 1:
        # scikit-learn reads a single column as the classes 0 and 1.
        gold, predicted = (np.pad(flags, ((0, 0), (0, 1))) for flags in (gold, predicted))
    precision, recall, f1, _ = precision_recall_fscore_support(
        gold, predicted, labels=present, average=None, zero_division=0
    )
    return {
        "macro_f1": 100 * float(f1.mean()),
        "macro_precision": 100 * float(precision.mean()),
        "macro_recall": 100 * float(recall.mean()),
        "f1": {labels[int(i)]: 100 * float(value) for i, value in zip(present, f1, strict=True)},
    }


def offsets(logits: np.ndarray, gold: np.ndarray) -> np.ndarray:
    """What to add to each label's logit for the highest macro-F1.

    A row near a boundary counts in part for both sides, so that no single row sets a threshold.
    """
    from scipy.optimize import minimize
    from scipy.special import softmax

    truth = np.eye(logits.shape[1])[gold]

    def loss(shift: np.ndarray) -> float:
        counts = truth.T @ softmax(SHARPNESS * (logits + shift), axis=1)
        return float(OFFSET_PENALTY * shift @ shift - macro_f1(counts))

    return np.asarray(minimize(loss, np.zeros(logits.shape[1])).x)


def relation_offsets(
    gold: np.ndarray, found: np.ndarray, by_chance: np.ndarray, *, limit: float
) -> np.ndarray:
    """What to add to each relation's logit for the highest mean F1, within the `limit`.

    `found` and `by_chance` are probabilities, (pairs, relations), for the pairs of `gold` and for
    random ones. `limit` is the percentage of those that may get a relation. Each such hit has a
    price in F1, which rises until the limit holds.
    """
    shifts = np.linspace(-16, 4, 161, dtype=np.float32)
    cuts = 1 / (1 + np.exp(shifts))
    passed, right, hits = (
        np.array([(p > cut).sum(axis=0) for cut in cuts]) for p in (found, found * gold, by_chance)
    )
    f1 = 200 * right / (passed + gold.sum(axis=0)).clip(min=1)
    worth = f1 - OFFSET_PENALTY * shifts[:, None] ** 2
    for price in (0, *np.geomspace(1, 1e9, 400)):
        best = (worth - price * hits / len(by_chance)).argmax(axis=0)
        if 100 * (by_chance > cuts[best]).any(axis=1).mean() <= limit:
            break
    return shifts[best]


def temperature(logits: np.ndarray, gold: np.ndarray) -> float:
    """The divisor of the logits under which the gold labels are likeliest (Guo et al. 2017).

    Each label gets one made-up case, so that a few rows that are all right do not mean certainty.
    """
    from scipy.optimize import minimize_scalar
    from scipy.special import log_softmax

    count, labels = logits.shape
    targets = (np.eye(labels)[gold] * count + 1) / (count + labels)
    bounded = np.maximum(logits, logits.max(axis=1, keepdims=True) - 50)

    def loss(exponent: float) -> float:
        return -float((targets * log_softmax(bounded / np.exp(exponent), axis=1)).sum())

    return float(np.exp(minimize_scalar(loss, bounds=(-3, 5)).x))
