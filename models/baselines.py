"""ARK's baselines that are no neural networks: random guesses, and the linear SVM of §4.2."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC
from torch import Tensor

from models.examples import Example
from models.network import Solved
from models.settings import Card
from models.vectors import Vectors
from models.words import Words

# N-grams are hashed, so that the weights have one shape whatever the corpus.
NGRAMS = 1 << 18
MARGINS = (0.1, 0.003, 0.01, 0.03, 0.3, 1.0)
# One vector stands for all of a pair's paths.
SELECTIONS = ("mean", "greatest norm", "least norm")


class Random(Solved):
    """Draws labels as often as training has them. A draw is seeded by the model and the text."""

    shares: Tensor
    seed: Tensor

    def __init__(self, card: Card) -> None:
        super().__init__()
        self.register_buffer("shares", torch.ones(len(card.labels)))
        self.register_buffer("seed", torch.randint(1 << 31, ()))

    def prepare(self, example: Example) -> int:
        return zlib.crc32(f"{example.source}\t{example.target}".encode())

    def solve(self, items: Any, labels: np.ndarray, weights: Any, dev_f1: Any) -> None:
        self.shares.copy_(torch.from_numpy(np.bincount(labels, minlength=len(self.shares))))

    def forward(self, items: Sequence[int]) -> Tensor:
        # The greatest of the logarithms plus Gumbel noise is a draw from the shares.
        generators = (np.random.default_rng([int(self.seed), item]) for item in items)
        noise = np.array([rng.gumbel(size=len(self.shares)) for rng in generators])
        return self.shares.clamp(min=1e-9).log() + self.shares.new_tensor(noise)


@dataclass(frozen=True)
class Item:
    ngrams: tuple[list[str], list[str], list[str]]  # of the source, the target and their overlap
    means: np.ndarray  # (5 * dim,)
    paths: np.ndarray  # (selections, dim)


class Svm(Solved):
    """TF-IDF of unigrams and bigrams, mean word vectors and, with knowledge, a vector of paths."""

    prediction_batch = 4096
    idf: Tensor
    weight: Tensor
    bias: Tensor
    selection: Tensor

    def __init__(self, card: Card, vectors: Vectors) -> None:
        super().__init__()
        self.settings, self.words = card.settings, Words(card, vectors)
        size = 3 * NGRAMS + 5 * self.words.dim + vectors.dim
        self.register_buffer("idf", torch.zeros(3, NGRAMS))
        self.register_buffer("weight", torch.zeros(len(card.labels), size))
        self.register_buffer("bias", torch.zeros(len(card.labels)))
        self.register_buffer("selection", torch.tensor(0))

    def prepare(self, example: Example) -> Item:
        words = [
            [token.lower() for token in tokens[: self.words.limit]]
            for tokens in (example.source_tokens, example.target_tokens)
        ]
        source, target = ([*unit, *map(" ".join, pairwise(unit))] for unit in words)
        ngrams = source, target, sorted(set(source) & set(target))
        arrays = list(map(self.words.array, self.words.units(example)))
        shared = np.array([word in words[1] for word in words[0]], bool)
        s, t, overlap = map(_mean, (*arrays, arrays[0][shared]))
        return Item(ngrams, np.concatenate([s, t, overlap, t - s, t * s]), self._paths(example))

    def _paths(self, example: Example) -> np.ndarray:
        vectors = self.words.vectors
        rows = [np.array(vectors.rows(path.words), np.int64) for path in example.knowledge]
        if not rows:
            return np.zeros((len(SELECTIONS), vectors.dim), np.float32)
        paths = np.array([_mean(vectors.take(path)) for path in rows])
        norms = np.linalg.norm(paths, axis=1)
        return np.stack([paths.mean(axis=0), paths[norms.argmax()], paths[norms.argmin()]])

    def solve(
        self,
        items: Sequence[Item],
        labels: np.ndarray,
        weights: np.ndarray,
        dev_f1: Callable[[], float],
    ) -> None:
        """A greedy search on dev: first the selection of paths, then the margin."""
        for idf, counts in zip(self.idf, _counts(items), strict=True):
            units = np.bincount(counts.indices, minlength=NGRAMS)
            idf.copy_(torch.from_numpy((np.log((1 + len(items)) / (1 + units)) + 1) * (units > 0)))
        tried: dict[tuple[int, float], float] = {}

        def fit(selection: int, margin: float) -> None:
            self.selection.fill_(selection)
            svm = LinearSVC(C=margin, dual=True, tol=1e-2, max_iter=10_000, random_state=0)
            svm.fit(self._matrix(items), labels, sample_weight=weights[labels])
            rows = np.column_stack([svm.coef_, svm.intercept_])
            # A label that training lacks is never predicted; of two labels, one row scores both.
            table = np.zeros((len(self.bias), rows.shape[1]), np.float32)
            table[:, -1] = -1e4
            table[svm.classes_] = np.concatenate([-rows, rows]) if len(rows) == 1 else rows
            self.weight.copy_(torch.from_numpy(table[:, :-1]))
            self.bias.copy_(torch.from_numpy(table[:, -1]))
            tried[selection, margin] = dev_f1()

        for selection in range(len(SELECTIONS) if self.settings.knowledge else 1):
            fit(selection, MARGINS[0])
        selection = max(tried, key=tried.__getitem__)[0]
        for margin in MARGINS[1:]:
            fit(selection, margin)
        fit(*max(tried, key=tried.__getitem__))

    def forward(self, items: Sequence[Item]) -> Tensor:
        return self.bias + self.bias.new_tensor(self._matrix(items) @ self.weight.cpu().numpy().T)

    def _matrix(self, items: Sequence[Item]) -> Any:
        """(items, features). Each part has unit length, so that one margin suits them all."""
        counts = zip(_counts(items), self.idf.cpu().numpy(), strict=True)
        parts = [
            *(own.multiply(idf) for own, idf in counts),
            *np.hsplit(np.stack([item.means for item in items]), 5),
            np.stack([item.paths[int(self.selection)] for item in items]),
        ]
        return sparse.hstack([sparse.csr_matrix(normalize(part)) for part in parts], "csr")


def _counts(items: Sequence[Item]) -> list[Any]:
    hasher = FeatureHasher(NGRAMS, input_type="string", alternate_sign=False)
    return [hasher.transform(item.ngrams[part] for item in items) for part in range(3)]


def _mean(vectors: np.ndarray) -> np.ndarray:
    return vectors.sum(axis=0) / max(1, len(vectors))
