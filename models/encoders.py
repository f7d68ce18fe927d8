"""Hugging Face encoders."""

from contextlib import AbstractContextManager, nullcontext
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from kg.errors import InputError
from kg.hub import pinned

MAX_PIECES = 512
KNOWN_LAYOUTS = ("bert", "roberta", "xlm-roberta", "deberta-v2")


def piece_limit(tokenizer: Any) -> int:
    """How many pieces the encoder reads. A tokenizer that states no limit reports a huge one."""
    return int(min(tokenizer.model_max_length, MAX_PIECES))


def spare_unread_work(encoder: Any) -> None:
    """For a reader of the first token alone. Its values and gradients stay as they were."""
    kind = encoder.config.model_type
    if kind not in KNOWN_LAYOUTS:
        return
    layers = encoder.base_model.encoder.layer
    layers[-1].attention.register_forward_hook(lambda _, __, found: (found[0][:, :1], *found[1:]))
    if kind == "deberta-v2" and encoder.config.relative_attention:
        for layer in layers:
            layer.attention.self.forward = partial(_near_distances, layer.attention.self)


def _near_distances(
    attention: Any, states: Tensor, *args: Any, rel_embeddings: Tensor, **kwargs: Any
) -> Any:
    """DeBERTa scores each token against all 512 distances, of which a sentence has a few dozen."""
    middle = len(rel_embeddings) // 2
    # A copy that shares the weights, since another thread's batch may have another length.
    narrowed = copy(attention)
    narrowed.pos_ebd_size = span = min(middle, states.shape[1])
    near = rel_embeddings[middle - span : middle + span]
    return type(attention).forward(narrowed, states, *args, rel_embeddings=near, **kwargs)


def quick_products(device: torch.device) -> AbstractContextManager[Any]:
    """For prediction on AMD's CPUs, where oneDNN's float32 products are quicker than MKL's."""
    amd = device.type == "cpu" and "AMD" in torch.cpu.get_capabilities()["cpu_name"]
    suits = amd and torch.is_inference_mode_enabled() and torch.backends.mkldnn.is_available()
    return _OneDnn() if suits else nullcontext()


class _OneDnn(TorchFunctionMode):
    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is torch.nn.functional.linear:
            return func(args[0].to_mkldnn(), *args[1:], **kwargs or {}).to_dense()
        return func(*args, **kwargs or {})


def freeze_below(encoder: Any, top: int) -> None:
    """Leave the `top` layers and the head to be trained. No gradient is worked out below them."""
    if encoder.config.model_type not in KNOWN_LAYOUTS:
        raise InputError(
            f"`top_layers` needs an encoder of one of the types {', '.join(KNOWN_LAYOUTS)}, "
            f"and this one is {encoder.config.model_type}."
        )
    base = encoder.base_model
    base.embeddings.requires_grad_(False)
    base.encoder.requires_grad_(False)
    base.encoder.layer[-top:].requires_grad_(True)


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
    place, revision = pinned(name)
    try:
        tokenizer = AutoTokenizer.from_pretrained(place, revision=revision)
        if weights:
            return tokenizer, kind.from_pretrained(place, revision=revision, dtype=torch.float32)
        with no_init_weights():
            return tokenizer, kind.from_config(AutoConfig.from_pretrained(place, revision=revision))
    except (OSError, ValueError) as error:
        raise InputError(
            f"The encoder {str(name)!r} cannot be loaded. Give a model's name on huggingface.co, "
            f"or its folder. ({str(error).splitlines()[0]})"
        ) from None
