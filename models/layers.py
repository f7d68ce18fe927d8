"""Layers over padded sequences. Padding never changes a result."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn


@dataclass(frozen=True)
class Padded:
    """`values` is (n, steps, dim); `lengths` is (n,), each at least 1."""

    values: Tensor
    lengths: Tensor

    @property
    def mask(self) -> Tensor:
        steps = torch.arange(self.values.shape[1], device=self.lengths.device)
        return steps < self.lengths[:, None]

    def max(self) -> Tensor:
        """(n, dim): each dimension's greatest value over the steps."""
        return self.values.masked_fill(~self.mask[..., None], -torch.inf).max(dim=1).values

    def attend(self, scores: Tensor) -> Tensor:
        """(n, dim): the steps weighted by the softmax of `scores`, which is (n, steps)."""
        weights = scores.masked_fill(~self.mask, -torch.inf).softmax(dim=1)
        return (weights[..., None] * self.values).sum(dim=1)

    def attend_to(self, query: Tensor) -> Tensor:
        """(n, dim): weights of sigmoid(query . step) over their sum (ARK, equations 1 to 6)."""
        return self.attend(nn.functional.logsigmoid((self.values * query[:, None]).sum(-1).float()))


def pad(rows: Sequence[Sequence[int]], fill: int) -> tuple[np.ndarray, np.ndarray]:
    """Rows as one array, and their lengths. An empty row counts as one `fill`."""
    lengths = np.array([max(1, len(row)) for row in rows])
    array = np.full((len(rows), lengths.max()), fill)
    for place, row in zip(array, rows, strict=True):
        place[: len(row)] = row
    return array, lengths


class BiLSTM(nn.Module):
    """Two LSTMs, the second over each sequence reversed within its own length.

    This equals a bidirectional LSTM on packed sequences, which has no fused kernel on the CPU.
    """

    def __init__(self, inputs: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.ahead = nn.LSTM(inputs, hidden, batch_first=True)
        self.back = nn.LSTM(inputs, hidden, batch_first=True)
        self.dropout = dropout

    def forward(self, sequences: Padded) -> Padded:
        values, lengths = sequences.values, sequences.lengths
        count, steps, dim = values.shape
        if self.training and self.dropout:
            # One mask for all steps of a sequence (Gal and Ghahramani 2016).
            values = values * nn.functional.dropout(values.new_ones(count, 1, dim), self.dropout)
        mirror = (lengths[:, None] - 1 - torch.arange(steps, device=lengths.device)) % steps
        mirror = (mirror + steps * torch.arange(count, device=lengths.device)[:, None]).flatten()

        def mirrored(tensor: Tensor) -> Tensor:
            return tensor.flatten(0, 1).index_select(0, mirror).view(count, steps, -1)

        states = [self.ahead(values)[0], mirrored(self.back(mirrored(values))[0])]
        return Padded(torch.cat(states, dim=-1), lengths)
