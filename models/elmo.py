"""ELMo (Peters et al. 2018) in torch, frozen, from the official weights and options."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from kg.errors import InputError

BEGIN_SENTENCE, END_SENTENCE, BEGIN_WORD, END_WORD, PADDING = range(256, 261)


class Elmo:
    def __init__(self, weights: Path, options: Path, device: torch.device) -> None:
        import h5py

        self.device, self._weights = device, dict[str, Tensor]()

        def keep(name: str, node: h5py.HLObject) -> None:
            if isinstance(node, h5py.Dataset):
                self._weights[name] = torch.from_numpy(node[()]).to(device)

        try:
            parsed = json.loads(options.read_bytes())
            self._lstm, self._cnn = parsed["lstm"], parsed["char_cnn"]
            with h5py.File(weights) as file:
                file.visititems(keep)
            self.layers([["a"]])
        except (OSError, KeyError, ValueError, RuntimeError) as error:
            raise InputError(
                f"{weights} and {options} are not the weights and options of one ELMo ({error})."
            ) from None

    def layers(self, units: Sequence[Sequence[str]]) -> list[Tensor]:
        """(layers, tokens, dim) for each unit; the first layer is the words' own, twice over.

        Each unit starts from zero states, so that it does not depend on those before it.
        """
        marked = [[(BEGIN_SENTENCE,), *map(_bytes, unit), (END_SENTENCE,)] for unit in units]
        places = {word: at for at, word in enumerate({word: 0 for unit in marked for word in unit})}
        vectors = self._words(list(places))
        words = [vectors[[places[word] for word in unit]] for unit in marked]
        ahead, back = self._stack(0, words), self._stack(1, [unit.flip(0) for unit in words])
        both = zip(ahead, back, strict=True)
        return [torch.cat([first, second.flip(1)], dim=-1)[:, 1:-1] for first, second in both]

    def _words(self, words: Sequence[tuple[int, ...]]) -> Tensor:
        """(words, dim): convolutions over the bytes, highway layers and a projection."""
        w, width = self._weights, self._cnn["max_characters_per_token"]
        ids = np.full((len(words), width), PADDING)
        for row, word in zip(ids, words, strict=True):
            framed = [BEGIN_WORD, *word[: width - 2], END_WORD]
            row[: len(framed)] = framed
        characters = w["char_embed"][torch.from_numpy(ids)].transpose(1, 2)
        filtered = [
            functional.conv1d(
                characters, w[f"CNN/W_cnn_{i}"][0].permute(2, 1, 0), w[f"CNN/b_cnn_{i}"]
            ).amax(dim=-1)
            for i in range(len(self._cnn["filters"]))
        ]
        x = {"relu": torch.relu, "tanh": torch.tanh}[self._cnn["activation"]](
            torch.cat(filtered, 1)
        )
        for i in range(self._cnn["n_highway"]):
            carry, transform = (
                x @ w[f"CNN_high_{i}/W_{part}"] + w[f"CNN_high_{i}/b_{part}"]
                for part in ("carry", "transform")
            )
            x = torch.lerp(x, transform.relu(), carry.sigmoid())
        return x @ w["CNN_proj/W_proj"] + w["CNN_proj/b_proj"]

    def _stack(self, direction: int, units: list[Tensor]) -> list[Tensor]:
        """(layers, tokens, dim) for each unit, in one direction."""
        layers = [torch.nn.utils.rnn.pad_sequence(units)]
        for number in range(self._lstm["n_layers"]):
            cell = f"RNN_{direction}/RNN/MultiRNNCell/Cell{number}/LSTMCell"
            states = self._run(cell, layers[-1])
            skip = number and self._lstm["use_skip_connections"]
            layers.append(states + layers[-1] if skip else states)
        stacked = torch.stack(layers)
        return [stacked[:, : len(unit), at] for at, unit in enumerate(units)]

    def _run(self, cell: str, inputs: Tensor) -> Tensor:
        """TensorFlow's projected and clipped LSTM over (steps, n, dim), which torch lacks."""
        weight, bias, projection = (self._weights[f"{cell}/{n}"] for n in ("W_0", "B", "W_P_0"))
        from_input, from_state = weight.chunk(2)
        cell_clip, state_clip = self._lstm["cell_clip"], self._lstm["proj_clip"]
        state, memory, states = torch.zeros_like(inputs[0]), inputs.new_zeros(()), []
        for step in inputs @ from_input + bias:
            i, c, f, o = torch.addmm(step, state, from_state).chunk(4, dim=1)
            memory = (f + 1).sigmoid() * memory + i.sigmoid() * c.tanh()
            memory = memory.clamp(-cell_clip, cell_clip)
            state = (o.sigmoid() * memory.tanh() @ projection).clamp(-state_clip, state_clip)
            states.append(state)
        return torch.stack(states)


def _bytes(word: str) -> tuple[int, ...]:
    return tuple(word.encode(errors="ignore"))
