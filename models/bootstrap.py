"""A paired bootstrap of the difference in macro-F1 between two systems."""

from dataclasses import dataclass

import numpy as np

SAMPLES = 2000


@dataclass(frozen=True)
class Confusions:
    """`counts` is (seeds, groups, gold, predicted); `folds` numbers each group's fold."""

    counts: np.ndarray
    folds: np.ndarray

    def macro_f1(self, weights: np.ndarray) -> np.ndarray:
        """(samples, seeds): the mean over folds, given (samples, groups) draws of each group."""
        member = np.eye(self.folds.max() + 1)[self.folds]
        pooled = np.einsum("bg,gf,sgxy->bsfxy", weights, member, self.counts, optimize=True)
        drawn = weights @ member / member.sum(axis=0)
        return (macro_f1(pooled) * drawn[:, None]).sum(-1) / drawn.sum(-1, keepdims=True)


@dataclass(frozen=True)
class Gain:
    """In points of macro-F1, with its 95% interval and two-sided p."""

    gain: float
    low: float
    high: float
    p: float


def macro_f1(counts: np.ndarray) -> np.ndarray:
    """As `metrics.scores` has it, for any number of (gold, predicted) matrices at once."""
    sizes = counts.sum(axis=-1) + counts.sum(axis=-2)
    f1 = 200 * counts.diagonal(0, -2, -1) / np.where(sizes, sizes, 1)
    return f1.sum(axis=-1) / (sizes > 0).sum(axis=-1).clip(min=1)


def paired_bootstrap(system: Confusions, baseline: Confusions) -> Gain:
    """Both systems get the same draw of groups, and each its own draw of its seeds."""
    rng, groups = np.random.default_rng(0), len(system.folds)

    def draws(count: int) -> np.ndarray:
        """The first sample is the data as it is."""
        drawn = rng.multinomial(count, np.full(count, 1 / count), SAMPLES)
        return np.concatenate([np.ones((1, count)), drawn])

    weights = draws(groups)
    ours, theirs = (
        np.average(each.macro_f1(weights), axis=1, weights=draws(len(each.counts)))
        for each in (system, baseline)
    )
    gain, *gains = ours - theirs
    low, high = np.percentile(gains, [2.5, 97.5])
    rarer = min(np.count_nonzero(side(gains, 0)) for side in (np.less_equal, np.greater_equal))
    return Gain(float(gain), float(low), float(high), min(1, 2 * (rarer + 1) / (SAMPLES + 1)))
