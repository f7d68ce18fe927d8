"""Hugging Face encoders."""

from pathlib import Path
from typing import Any

import torch

from kg.errors import InputError

MAX_PIECES = 512


def piece_limit(tokenizer: Any) -> int:
    """How many pieces the encoder reads. A tokenizer that states no limit reports a huge one."""
    return int(min(tokenizer.model_max_length, MAX_PIECES))


def load_encoder(name: str | Path, *, weights: bool = True, head: bool = False) -> tuple[Any, Any]:
    """The tokenizer and the encoder of a hub name or a folder; with `head`, its classifier too."""
    from transformers import (
        AutoConfig,
        AutoModel,
        AutoModelForSequenceClassification,
        AutoTokenizer,
    )
    from transformers.initialization import no_init_weights
    from transformers.utils import logging

    logging.disable_progress_bar()
    kind = AutoModelForSequenceClassification if head else AutoModel
    try:
        tokenizer = AutoTokenizer.from_pretrained(name)
        if weights:
            return tokenizer, kind.from_pretrained(name, dtype=torch.float32)
        with no_init_weights():
            return tokenizer, kind.from_config(AutoConfig.from_pretrained(name))
    except (OSError, ValueError) as error:
        raise InputError(
            f"The encoder {str(name)!r} cannot be loaded. Give a model's name on huggingface.co, "
            f"or its folder. ({str(error).splitlines()[0]})"
        ) from None
