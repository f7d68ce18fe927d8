"""Where tensors are computed, and how they are stored."""

from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import save_file

from kg import store


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def save_tensors(tensors: Mapping[str, torch.Tensor], path: Path, **metadata: str) -> None:
    with store.replacing(path) as draft:
        try:
            save_file(dict(tensors), draft, metadata or None)
        except SafetensorError as error:
            raise OSError(str(error)) from None
