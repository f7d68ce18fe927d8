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
        values = self.values + self.mask[..., None].to(self.values.dtype).log()
        # Finding the places too is slower, and pays only where a gradient goes back to them.
        return values.max(dim=1).values if values.requires_grad else values.amax(dim=1)

    def softmax(self, scores: Tensor) -> Tensor:
        """(n, steps): weights for the steps, from `scores` of that shape."""
        return scores.masked_fill(~self.mask, -torch.inf).softmax(dim=1)

    def attention(self, query: Tensor) -> Tensor:
        """(n, steps): weights of sigmoid(query . step) over their sum (ARK's 1, 2, 4 and 5)."""
        products = (self.values * query[:, None]).sum(-1)
        return self.softmax(nn.functional.logsigmoid(products.float()))

    def weighted(self, weights: Tensor) -> Tensor:
        """(n, dim): the sum of weight j times step j (ARK's 3 and 6)."""
        return (weights[..., None] * self.values).sum(dim=1)


def pad(rows: Sequence[Sequence[int] | np.ndarray], fill: int) -> tuple[np.ndarray, np.ndarray]:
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

    def forward(self, sequences: Padded, offsets: Tensor | None = None) -> Padded:
        """`offsets` is (2, n, 4 * hidden): for each direction, a term in each sequence's gates."""
        values, lengths = sequences.values, sequences.lengths
        count, steps, dim = values.shape
        if self.training and self.dropout:
            # One mask for all steps of a sequence (Gal and Ghahramani 2016).
            values = values * nn.functional.dropout(values.new_ones(count, 1, dim), self.dropout)
        mirror = (lengths[:, None] - 1 - torch.arange(steps, device=lengths.device)) % steps
        mirror = (mirror + steps * torch.arange(count, device=lengths.device)[:, None]).flatten()

        def mirrored(tensor: Tensor) -> Tensor:
            return tensor.flatten(0, 1).index_select(0, mirror).view(count, steps, -1)

        ahead, back = (None, None) if offsets is None else offsets
        states = _run(self.ahead, values, ahead), mirrored(_run(self.back, mirrored(values), back))
        return Padded(torch.cat(states, dim=-1), lengths)


def _run(lstm: nn.LSTM, values: Tensor, offsets: Tensor | None) -> Tensor:
    if offsets is None:
        return lstm(values)[0]
    # The fused kernel has one bias for all sequences. So each sequence gets an input of its own,
    # which is always 1, and whose weights are its offsets.
    count, steps, _ = values.shape
    own = torch.eye(count, device=values.device)[:, None].expand(count, steps, count)
    inputs, *rest = lstm.parameters()
    weights = [torch.cat([inputs, offsets.T.to(inputs.dtype)], dim=1), *rest]
    start = [values.new_zeros(1, count, lstm.hidden_size)] * 2
    joined = torch.cat([values, own], dim=-1)
    return torch.lstm(joined, start, weights, True, 1, 0.0, lstm.training, False, True)[0]
