"""What the trainer asks of a model."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn


class Network(nn.Module):
    """`prepare` turns an example into an item, once; `forward` gives (items, labels) logits."""

    prediction_batch = 128

    def prepare(self, example: Any) -> Any:
        raise NotImplementedError

    def length(self, item: Any) -> int:
        """Items of like length share a batch."""
        raise NotImplementedError

    def forward(self, items: Sequence[Any]) -> Tensor:
        raise NotImplementedError

    def penalty(self) -> Tensor | float:
        """A term that is added to the loss."""
        return 0.0

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device
