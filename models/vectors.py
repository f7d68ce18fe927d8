"""Stored word vectors: `words.parquet`, and `vectors.npy` with a row for each word."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from kg import store

# The row of a word that has no vector, and of padding. It reads as zeros.
UNKNOWN = -1
SEARCH_ROWS = 1 << 15


class Vectors:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.stamp = store.read_stamp(folder, "vectors")
        self.words: list[str] = pq.ParquetFile(folder / "words.parquet").read()["word"].to_pylist()
        self._matrix = np.asarray(np.load(folder / "vectors.npy", mmap_mode="r"))
        # Of a word that is listed twice, the first stands.
        self._rows = dict(zip(reversed(self.words), reversed(range(len(self.words))), strict=True))
        self.dim = int(self._matrix.shape[1])

    def rows(self, words: Iterable[str]) -> list[int]:
        """Each word's row, as it is written or else in lower case."""
        rows = self._rows
        return [rows[word] if word in rows else rows.get(word.lower(), UNKNOWN) for word in words]

    def take(self, rows: np.ndarray) -> np.ndarray:
        """(*rows.shape, dim)."""
        vectors: np.ndarray = self._matrix[rows]
        vectors[rows == UNKNOWN] = 0
        return vectors

    def nearest(self, words: Sequence[str], among: Sequence[str]) -> dict[str, str]:
        """For each of `words` that has a vector, the most similar of `among`, by cosine."""
        queries = self.take(np.array(self.rows(words), np.int64))
        best, nearest = np.full(len(words), -np.inf), {}
        for start in range(0, len(among), SEARCH_ROWS):
            block = self.take(np.array(self.rows(among[start : start + SEARCH_ROWS])))
            scores = queries @ block.T / np.maximum(np.linalg.norm(block, axis=1), 1e-12)
            for i in np.flatnonzero((scores.max(axis=1) > best) & queries.any(axis=1)).tolist():
                best[i], nearest[words[i]] = scores[i].max(), among[start + scores[i].argmax()]
        return nearest
