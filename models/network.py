"""What the trainer asks of a model."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn


class Network(nn.Module):
    """`prepare` turns an example into an item, once; `forward` gives (items, labels) logits."""

    prediction_batch = 128

    def prepare(self, example: Any) -> Any:
        raise NotImplementedError

    def length(self, item: Any) -> int:
        """Items of like length share a batch."""
        return 0

    def forward(self, items: Sequence[Any]) -> Tensor:
        raise NotImplementedError

    def attention(self, example: Any) -> list[float]:
        """The weight on each path of the example, where the model has such a thing."""
        return []

    def penalty(self) -> Tensor | float:
        """A term that is added to the loss."""
        return 0.0

    @property
    def device(self) -> torch.device:
        return next(chain(self.parameters(), self.buffers())).device


class Solved(Network):
    """A model whose weights are worked out at once, with no steps of gradient descent."""

    def solve(
        self,
        items: Sequence[Any],
        labels: np.ndarray,
        weights: np.ndarray,
        dev_f1: Callable[[], float],
    ) -> None:
        """`weights` has one for each label; `dev_f1` scores the network as it stands."""
        raise NotImplementedError
