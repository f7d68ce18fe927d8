"""How words become tensors: as frozen word vectors, or as frozen contextual features."""

from collections.abc import Sequence

import numpy as np
import torch

from models.examples import Example
from models.layers import Padded, pad
from models.settings import Card
from models.vectors import UNKNOWN, Vectors

# (tokens,) rows of the word vectors, or (tokens, dim) features.
Unit = np.ndarray


def embed(rows: Sequence[Sequence[int] | Unit], vectors: Vectors, device: torch.device) -> Padded:
    """Sequences of vector rows as their vectors."""
    array, lengths = pad(rows, UNKNOWN)
    values = torch.from_numpy(vectors.take(array))
    return Padded(values.to(device), torch.from_numpy(lengths).to(device))


def stack(arrays: Sequence[np.ndarray], dim: int, device: torch.device) -> Padded:
    """Arrays of (steps, dim) as one batch. An empty one counts as one step of zeros."""
    lengths = [max(1, len(array)) for array in arrays]
    values = np.zeros((len(arrays), max(lengths), dim), np.float32)
    for place, array in zip(values, arrays, strict=True):
        place[: len(array)] = array.reshape(-1, dim)
    return Padded(torch.from_numpy(values).to(device), torch.tensor(lengths, device=device))


class Words:
    """Reads an example's two units as its card says. Knowledge is always read as `vectors`."""

    def __init__(self, card: Card, vectors: Vectors) -> None:
        self.vectors, self.limit = vectors, card.settings.max_words
        self.contextual = bool(card.feature_dim)
        self.dim = card.feature_dim or vectors.dim

    def units(self, example: Example) -> tuple[Unit, Unit]:
        source, target = example.features or (
            np.array(self.vectors.rows(tokens[: self.limit]), np.int64)
            for tokens in (example.source_tokens, example.target_tokens)
        )
        return source[: self.limit], target[: self.limit]

    def array(self, unit: Unit) -> np.ndarray:
        """(tokens, dim)."""
        return unit.astype(np.float32) if self.contextual else self.vectors.take(unit)

    def batch(self, units: Sequence[Unit], device: torch.device) -> Padded:
        if self.contextual:
            return stack(units, self.dim, device)
        return embed(units, self.vectors, device)
