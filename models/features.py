"""Frozen contextual features, from ELMo or an encoder: each token's mean over the layers.

A folder of features is a folder of word vectors that also holds the model, and its features of a
corpus's units. So training runs no such model, and other text can still be read.
"""

import shutil
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import torch
from torch import Tensor
from tqdm import tqdm

from kg import store
from kg.errors import InputError
from kg.tensors import best_device
from models.elmo import Elmo
from models.encoders import load_encoder, piece_limit
from models.vectors import Vectors

Tokens = tuple[str, ...]
Encode = Callable[[Sequence[Tokens]], list[Tensor]]
UNITS_AT_ONCE = 32
ELMO_FILES = {".hdf5": "elmo.hdf5", ".json": "elmo.json"}
# What a folder holds of its corpus. A copy for a model to keep leaves these out.
CORPUS_FILES = ("units.parquet", "features.npy")


class Features:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._stored: dict[Tokens, np.ndarray] = {}
        if (folder / "units.parquet").exists():
            matrix = np.asarray(np.load(folder / "features.npy", mmap_mode="r"))
            units = store.read_table(folder / "units.parquet")["tokens"].to_pylist()
            spans = zip(units, pairwise(np.cumsum([0, *map(len, units)])), strict=True)
            self._stored = {tuple(unit): matrix[start:end] for unit, (start, end) in spans}

    @classmethod
    def beside(cls, vectors: Vectors | None) -> Features | None:
        """The features in a folder of word vectors, if it has any."""
        return cls(vectors.folder) if vectors and "features" in vectors.stamp.made_from else None

    def of(self, units: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """(tokens, dim) for each unit."""
        keys = list(map(tuple, units))
        new = [key for key in dict.fromkeys(keys) if key not in self._stored]
        found = _encoded(self._encode, new) if new else {}
        return [found[key] if key in found else self._stored[key] for key in keys]

    @cached_property
    def _encode(self) -> Encode:
        return _open_model(self.folder)


def store_features(
    model: str | Sequence[Path],
    vectors: Vectors,
    units: Sequence[Sequence[str]],
    folder: Path,
    origin: store.Stamp,
) -> None:
    """`model` is an encoder's name or folder, or ELMo's two files."""
    with store.new_folder(folder, origin) as draft:
        for name in ("words.parquet", "vectors.npy"):
            shutil.copyfile(vectors.folder / name, draft / name)
        if isinstance(model, str):
            for part in load_encoder(model):
                part.save_pretrained(draft / "encoder")
        elif sorted(file.suffix for file in model) == sorted(ELMO_FILES):
            for file in model:
                shutil.copyfile(file, draft / ELMO_FILES[file.suffix])
        else:
            raise InputError("ELMo's source must be two files: weights in .hdf5, options in .json.")
        found = _encoded(_open_model(draft), list(dict.fromkeys(map(tuple, units))))
        store.write_table(pa.table({"tokens": list(found)}), draft / "units.parquet", origin)
        np.save(draft / "features.npy", np.concatenate(list(found.values())))


def _open_model(folder: Path) -> Encode:
    if (folder / "encoder").exists():
        tokenizer, encoder = load_encoder(folder / "encoder")
        return partial(_by_encoder, tokenizer, encoder.to(best_device()))
    elmo = Elmo(folder / ELMO_FILES[".hdf5"], folder / ELMO_FILES[".json"], best_device())
    return lambda units: [layers.mean(dim=0) for layers in elmo.layers(units)]


def _by_encoder(tokenizer: Any, encoder: Any, units: Sequence[Tokens]) -> list[Tensor]:
    """A token is the mean of its pieces. One that lies past the encoder's limit reads as zeros."""
    batch = tokenizer(
        [" ".join(unit) for unit in units],
        padding=True,
        truncation=True,
        max_length=piece_limit(tokenizer),
        return_offsets_mapping=True,
        return_tensors="pt",
    ).to(encoder.device)
    ends = batch.pop("offset_mapping")[..., 1]
    states = torch.stack(encoder(**batch, output_hidden_states=True).hidden_states).mean(dim=0)
    features = []
    for unit, pieces, own_ends in zip(units, states, ends, strict=True):
        limits = own_ends.new_tensor([0, *(len(token) + 1 for token in unit)]).cumsum(0)[:, None]
        within = ((own_ends > limits[:-1]) & (own_ends <= limits[1:])).to(pieces.dtype)
        features.append(within @ pieces / within.sum(dim=1, keepdim=True).clamp(min=1))
    return features


@torch.inference_mode()
def _encoded(encode: Encode, units: list[Tokens]) -> dict[Tokens, np.ndarray]:
    ordered = sorted(units, key=lambda unit: sum(map(len, unit)))
    found: dict[Tokens, np.ndarray] = {}
    for at in tqdm(range(0, len(units), UNITS_AT_ONCE), "features", delay=2, disable=None):
        block = ordered[at : at + UNITS_AT_ONCE]
        found |= {u: f.half().cpu().numpy() for u, f in zip(block, encode(block), strict=True)}
    return found
