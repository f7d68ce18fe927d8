"""Hugging Face encoders."""

from pathlib import Path
from typing import Any

import torch

from kg.errors import InputError


def load_encoder(name: str | Path, *, weights: bool = True) -> tuple[Any, Any]:
    """The tokenizer and the encoder of a hub name or a folder."""
    from transformers import AutoConfig, AutoModel, AutoTokenizer
    from transformers.utils import logging

    logging.disable_progress_bar()
    try:
        tokenizer = AutoTokenizer.from_pretrained(name)
        if weights:
            return tokenizer, AutoModel.from_pretrained(name, dtype=torch.float32)
        return tokenizer, AutoModel.from_config(AutoConfig.from_pretrained(name))
    except (OSError, ValueError) as error:
        raise InputError(
            f"The encoder {str(name)!r} cannot be loaded. Give a model's name on huggingface.co, "
            f"or its folder. ({str(error).splitlines()[0]})"
        ) from None
