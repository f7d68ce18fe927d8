"""ARK: argumentative relation classification with knowledge (Paul et al. 2020)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from models.examples import Example, embed
from models.layers import BiLSTM, Padded, pad
from models.network import Network
from models.settings import ModelSettings
from models.vectors import Vectors

# A path's vector rows and its directions.
PathItem = tuple[tuple[int, ...], tuple[int, ...]]
PATHS_AT_ONCE = 192


@dataclass(frozen=True)
class Item:
    source: list[int]
    target: list[int]
    paths: list[PathItem]


class Ark(Network):
    """With no kind of knowledge in its settings, this is the paper's Bi-ATT."""

    def __init__(self, settings: ModelSettings, labels: int, vectors: Vectors) -> None:
        super().__init__()
        self.settings, self.vectors = settings, vectors
        hidden, state = settings.hidden, 2 * settings.hidden
        self.units = BiLSTM(vectors.dim, hidden, settings.dropout)
        self.self_attention = nn.Sequential(
            nn.Linear(state, hidden), nn.Tanh(), nn.Linear(hidden, 1, bias=False)
        )
        self.projection = nn.Linear(3 * state, hidden)
        if settings.knowledge:
            self.paths = BiLSTM(vectors.dim + 1, hidden, settings.dropout)
            self.query = nn.Linear(3 * state, state, bias=False)
            self.knowledge = nn.Linear(state, hidden)
            self.gate = nn.Linear(3 * state + hidden, hidden)
        self.dropout = nn.Dropout(settings.dropout)
        self.output = nn.Linear(hidden, labels)

    def prepare(self, example: Example) -> Item:
        rows, limit = self.vectors.rows, self.settings.max_words
        paths = [(tuple(rows(p.words[:limit])), p.directions[:limit]) for p in example.knowledge]
        return Item(rows(example.source_tokens[:limit]), rows(example.target_tokens[:limit]), paths)

    def length(self, item: Item) -> int:
        return max(len(item.source), len(item.target))

    def penalty(self) -> Tensor:
        return self.settings.l2 * self.output.weight.square().sum() / 2

    def forward(self, items: Sequence[Item]) -> Tensor:
        units = [item.source for item in items] + [item.target for item in items]
        states: Padded = self.units(embed(units, self.vectors, self.device))
        attended = states.attend(self.self_attention(states.values).squeeze(-1))
        # Equations 1 to 3: each unit attends to its states with the other's self-attended vector.
        source, target = states.attend_to(attended.roll(len(items), dims=0)).chunk(2)
        pair = torch.cat([source, target, source - target], dim=-1)
        mixed = self.projection(pair).relu()
        if self.settings.knowledge:
            known = self._knowledge(items, pair)
            gate = self.gate(torch.cat([pair, known], dim=-1)).sigmoid()  # equation 7
            mixed = gate * mixed + (1 - gate) * known  # equation 8
        logits: Tensor = self.output(self.dropout(mixed))
        return logits

    def _knowledge(self, items: Sequence[Item], pair: Tensor) -> Tensor:
        """(n, hidden): x^k of equations 4 to 6, which is zero for a pair without knowledge."""
        distinct = dict.fromkeys(path for item in items for path in item.paths)
        paths = sorted(distinct, key=lambda path: len(path[0]))
        if not paths:
            return pair.new_zeros(len(items), self.settings.hidden)
        starts = range(0, len(paths), PATHS_AT_ONCE)
        encoded = torch.cat([self._encode(paths[at : at + PATHS_AT_ONCE]) for at in starts])
        place = {path: i for i, path in enumerate(paths)}
        places, counts = pad([[place[path] for path in item.paths] for item in items], 0)
        own = Padded(
            nn.functional.embedding(torch.from_numpy(places).to(self.device), encoded),
            torch.from_numpy(counts).to(self.device),
        )
        known: Tensor = self.knowledge(own.attend_to(self.query(pair))).relu()
        return known * pair.new_tensor([bool(item.paths) for item in items])[:, None]

    def _encode(self, paths: Sequence[PathItem]) -> Tensor:
        words = embed([rows for rows, _ in paths], self.vectors, self.device)
        directions = pad([directions for _, directions in paths], 0)[0].astype(np.float32)
        marks = torch.from_numpy(directions).to(self.device)[..., None]
        states: Padded = self.paths(Padded(torch.cat([words.values, marks], -1), words.lengths))
        return states.max()
