"""ARK: argumentative relation classification with knowledge (Paul et al. 2020).

Each network here adds to the one before it: BiLSTM, KOB2019; BiLSTM, Bi-ATT, ARK.
"""

import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from models.examples import Example, Reading
from models.layers import BiLSTM, Padded, pad
from models.network import Network
from models.settings import Card
from models.vectors import Vectors
from models.words import Unit, Words, embed

# Paths within this ratio of length are encoded together, so that little of the work is padding.
LENGTH_RATIO = 1.5
# Relation sequences are hashed into this many counts, so that no list of them is fitted.
PATTERNS = 2048


@dataclass(frozen=True)
class Item:
    source: Unit
    target: Unit
    paths: list[Any]


class PairLSTM(Network):
    """The paper's BiLSTM: each unit's states are max-pooled."""

    def __init__(self, card: Card, vectors: Vectors) -> None:
        super().__init__()
        self.settings, self.words = card.settings, Words(card, vectors)
        hidden = card.settings.hidden
        self.units = BiLSTM(self.words.dim, hidden, card.settings.dropout)
        self.projection = nn.Linear(6 * hidden, hidden)
        self.dropout = nn.Dropout(card.settings.dropout)
        self.output = nn.Linear(hidden, len(card.labels))

    def prepare(self, example: Example) -> Item:
        return Item(*self.words.units(example), list(map(self.read, example.knowledge)))

    def read(self, path: Reading) -> Any:
        """What an item keeps of a path."""

    def length(self, item: Item) -> int:
        return max(len(item.source), len(item.target))

    def penalty(self) -> Tensor:
        return self.settings.l2 * self.output.weight.square().sum() / 2

    def forward(self, items: Sequence[Item]) -> Tensor:
        logits: Tensor = self.output(self.dropout(self.mix(items, self.pair(items))))
        return logits

    def pair(self, items: Sequence[Item]) -> Tensor:
        """(n, 6 * hidden): x^arg of equation 4."""
        units = [item.source for item in items] + [item.target for item in items]
        source, target = self.pool(self.units(self.words.batch(units, self.device))).chunk(2)
        return torch.cat([source, target, source - target], dim=-1)

    def pool(self, states: Padded) -> Tensor:
        """(2n, 2 * hidden), from the states of n sources and then of their n targets."""
        return states.max()

    def mix(self, items: Sequence[Item], pair: Tensor) -> Tensor:
        """(n, hidden): what the output layer reads."""
        return self.projection(pair).relu()


class Kob(PairLSTM):
    """Our reading of KOB2019 (§2): the BiLSTM, with counts of the paths' relation sequences."""

    def __init__(self, card: Card, vectors: Vectors) -> None:
        super().__init__(card, vectors)
        self.patterns = nn.Linear(PATTERNS, card.settings.hidden, bias=False)

    def read(self, path: Reading) -> int:
        steps = zip(path.words, path.directions, strict=True)
        return zlib.crc32(" ".join(f"{word}{way}" for word, way in steps if way).encode())

    def mix(self, items: Sequence[Item], pair: Tensor) -> Tensor:
        hashes = (np.array(item.paths, np.int64) % PATTERNS for item in items)
        counts = np.stack([np.bincount(own, minlength=PATTERNS) for own in hashes])
        logarithms = torch.from_numpy(counts).to(self.device).float().log1p()
        return (self.projection(pair) + self.patterns(logarithms)).relu()


class BiAttention(PairLSTM):
    """Bi-ATT: self-attention, then cross-attention."""

    def __init__(self, card: Card, vectors: Vectors) -> None:
        super().__init__(card, vectors)
        hidden = card.settings.hidden
        self.self_attention = nn.Sequential(
            nn.Linear(2 * hidden, hidden), nn.Tanh(), nn.Linear(hidden, 1, bias=False)
        )

    def pool(self, states: Padded) -> Tensor:
        """Equations 1 to 3: a unit attends to its states with the other's self-attended vector."""
        attended = states.weighted(states.softmax(self.self_attention(states.values).squeeze(-1)))
        return states.weighted(states.attention(attended.roll(len(attended) // 2, dims=0)))


class Ark(BiAttention):
    """Bi-ATT with the attention cell over knowledge, and the gate."""

    def __init__(self, card: Card, vectors: Vectors) -> None:
        super().__init__(card, vectors)
        hidden = card.settings.hidden
        self.paths = BiLSTM(vectors.dim + 1, hidden, card.settings.dropout)
        self.query = nn.Linear(6 * hidden, 2 * hidden, bias=False)
        self.knowledge = nn.Linear(2 * hidden, hidden)
        self.gate = nn.Linear(7 * hidden, hidden)

    def read(self, path: Reading) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """A path's vector rows and its directions."""
        limit = self.settings.max_words
        return tuple(self.words.vectors.rows(path.words[:limit])), path.directions[:limit]

    def mix(self, items: Sequence[Item], pair: Tensor) -> Tensor:
        paths = self.encode(items)
        known = self.knowledge(paths.weighted(paths.attention(self.query(pair)))).relu()  # 4 to 6
        known = known * known.new_tensor([bool(item.paths) for item in items])[:, None]
        gate = self.gate(torch.cat([pair, known], dim=-1)).sigmoid()  # equation 7
        return gate * super().mix(items, pair) + (1 - gate) * known  # equation 8

    @torch.inference_mode()
    def attention(self, example: Example) -> list[float]:
        """The weight of equation 5 on each path of the example."""
        items = [self.eval().prepare(example)]
        weights = self.encode(items).attention(self.query(self.pair(items)))
        return weights[0, : len(example.knowledge)].tolist()

    def encode(self, items: Sequence[Item]) -> Padded:
        """(n, paths, 2 * hidden): h^k. A path that several items have is encoded once."""
        distinct = dict.fromkeys(path for item in items for path in item.paths)
        paths = sorted(distinct, key=lambda path: len(path[0])) or [((), ())]
        groups = groupby(paths, key=lambda path: int(math.log(1 + len(path[0]), LENGTH_RATIO)))
        encoded = torch.cat([self._encode(list(group)) for _, group in groups])
        place = {path: i for i, path in enumerate(paths)}
        places, counts = pad([[place[path] for path in item.paths] for item in items], 0)
        return Padded(
            nn.functional.embedding(torch.from_numpy(places).to(self.device), encoded),
            torch.from_numpy(counts).to(self.device),
        )

    def _encode(self, paths: Sequence[tuple[Sequence[int], Sequence[int]]]) -> Tensor:
        words = embed([rows for rows, _ in paths], self.words.vectors, self.device)
        directions = pad([directions for _, directions in paths], 0)[0].astype(np.float32)
        marks = torch.from_numpy(directions).to(self.device)[..., None]
        states: Padded = self.paths(Padded(torch.cat([words.values, marks], -1), words.lengths))
        return states.max()
