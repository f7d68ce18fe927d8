"""An encoder's frozen layers, run once for a text however often it is read."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

Pieces = dict[str, list[int]]
# Training may run in bfloat16 and prediction does not, so a key says which of them it was.
Key = tuple[bool, str]


@dataclass
class Kept:
    """The frozen layers' output for each text, while there is `room`, in bytes."""

    states: dict[Key, Tensor] = field(default_factory=dict)
    room: int = 3 << 30

    def offer(self, key: Key, states: Tensor) -> None:
        if states.nbytes <= self.room:
            self.states[key] = states.clone()
            self.room -= states.nbytes


class Reusing:
    """Stands for the encoder. What its lower layers give for a text, with no dropout, is `kept`.

    Encoders may share `kept` if their frozen weights are the same.
    """

    def __init__(self, encoder: Any, top: int, kept: Kept) -> None:
        base = encoder.base_model
        layers = base.encoder.layer
        self.encoder, self.kept = encoder, kept
        self.lower = _with(base, encoder=_with(base.encoder, layer=layers[:-top]))
        # Some DeBERTas follow their first layer with a convolution.
        rest = _with(base.encoder, layer=layers[-top:], conv=None)
        self.upper = _with(base, embeddings=_Given(), encoder=rest)
        if base is not encoder:
            self.upper = _with(encoder, **{encoder.base_model_prefix: self.upper})

    def __call__(
        self, items: Sequence[Pieces], *, output_hidden_states: bool = False, **batch: Tensor
    ) -> Any:
        """`batch` holds the `items`, padded on the right."""
        keys = [(self.encoder.training, str(item)) for item in items]
        known = {row: self.kept.states[k] for row, k in enumerate(keys) if k in self.kept.states}
        if new := [row for row in range(len(items)) if row not in known]:
            with torch.no_grad():
                found = self.lower.eval()(**{name: rows[new] for name, rows in batch.items()})
            for row, states in zip(new, found.last_hidden_state.cpu(), strict=True):
                known[row] = states[: len(items[row]["input_ids"])]
                self.kept.offer(keys[row], known[row])
        mask = batch["attention_mask"]
        states = pad_sequence([known[row] for row in sorted(known)], True).to(mask.device)
        return self.upper(
            inputs_embeds=states, attention_mask=mask, output_hidden_states=output_hidden_states
        )


class _Given(nn.Module):
    def forward(self, inputs_embeds: Tensor, **_: Any) -> Tensor:
        return inputs_embeds


def _with(module: nn.Module, **parts: nn.Module | None) -> Any:
    """A module with these parts in place of its own. It shares all the others."""
    view = copy(module)
    view._modules = module._modules | parts
    return view
