"""The one trainer: batches by length, mixed precision, early stopping on dev, resume."""

import json
import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import safe_open
from torch import Tensor
from tqdm import tqdm

from kg.errors import InputError
from kg.tensors import best_device, save_tensors
from models.network import Network
from models.settings import TrainingSettings

log = logging.getLogger(__name__)

# Items are sorted by length within pools of this many batches, so batches still vary by epoch.
POOL_BATCHES = 50


@dataclass(frozen=True)
class Epoch:
    epoch: int
    loss: float
    dev_f1: float


@dataclass(frozen=True)
class Task:
    """`loss` takes logits and their `targets`; `dev_f1` scores the network as it stands."""

    items: Sequence[Any]
    targets: Tensor
    loss: Callable[[Tensor, Tensor], Tensor]
    dev_f1: Callable[[], float]


def autocast(device: torch.device, settings: TrainingSettings) -> torch.autocast:
    """bfloat16 where the hardware has it natively; emulated, it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    enabled = native and settings.precision == "auto"
    return torch.autocast(device.type, torch.bfloat16, enabled=enabled)


def batches(lengths: np.ndarray, size: int, rng: np.random.Generator) -> list[np.ndarray]:
    """Each item once, in shuffled batches of like length."""
    pools = _cut(rng.permutation(len(lengths)), size * POOL_BATCHES)
    found = [b for pool in pools for b in _cut(pool[lengths[pool].argsort(kind="stable")], size)]
    return [found[i] for i in rng.permutation(len(found))]


def _cut(array: np.ndarray, size: int) -> list[np.ndarray]:
    return [array[start : start + size] for start in range(0, len(array), size)]


@torch.inference_mode()
def predict(network: Network, items: Sequence[Any]) -> Tensor:
    """(items, labels): logits, in float32 so that an item's do not depend on its batch."""
    network.eval()
    order = np.argsort([network.length(item) for item in items], kind="stable")
    logits = [
        network([items[i] for i in batch]).cpu() for batch in _cut(order, network.prediction_batch)
    ]
    return torch.cat(logits)[order.argsort()]


def fit(
    network: Network, task: Task, settings: TrainingSettings, *, seed: int, checkpoint: Path
) -> list[Epoch]:
    """Train, and leave the network with the weights of its best epoch on dev.

    Each epoch draws from its own seed, so a run resumed from `checkpoint` ends as an unbroken one.
    """
    network.to(best_device())
    optimizer = torch.optim.Adam(network.parameters(), settings.learning_rate, fused=True)
    history, best = _restore(checkpoint, network, optimizer) if checkpoint.exists() else ([], {})
    lengths = np.array([network.length(item) for item in task.items])
    steps = math.ceil(len(lengths) / settings.batch_size)
    while len(history) < settings.epochs and stale(history) < settings.patience:
        rng = np.random.default_rng([seed, len(history)])
        torch.manual_seed(int(rng.integers(1 << 62)))
        network.train()
        total = torch.zeros((), device=network.device)
        epoch = batches(lengths, settings.batch_size, rng)
        for step, batch in enumerate(tqdm(epoch, leave=False, disable=None), len(history) * steps):
            optimizer.param_groups[0]["lr"] = _rate(
                settings, (step + 0.5) / (settings.epochs * steps)
            )
            with autocast(network.device, settings):
                logits = network([task.items[i] for i in batch])
            loss = task.loss(logits.float(), task.targets[batch].to(network.device))
            optimizer.zero_grad()
            (loss + network.penalty()).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), settings.clip, foreach=True)
            optimizer.step()
            total += loss.detach()
        if not total.isfinite():
            raise InputError("Training diverged: the loss is not finite. Lower `learning_rate`.")
        history.append(Epoch(len(history) + 1, float(total) / steps, task.dev_f1()))
        log.info("epoch %(epoch)d: loss %(loss).4f, dev F1 %(dev_f1).1f", asdict(history[-1]))
        if stale(history) == 0:
            best = {name: value.to("cpu", copy=True) for name, value in _changing(network).items()}
        _save(checkpoint, network, optimizer, history, best)
    network.load_state_dict(network.state_dict() | best)
    return history


def stale(history: list[Epoch]) -> int:
    """Epochs since the best one."""
    return len(history) - max(history, key=lambda e: e.dev_f1).epoch if history else 0


def _rate(settings: TrainingSettings, progress: float) -> float:
    if settings.warmup is None:
        return settings.learning_rate
    share = min(progress / settings.warmup, (1 - progress) / (1 - settings.warmup))
    return settings.learning_rate * share


def _changing(network: Network) -> dict[str, Tensor]:
    """The state less the frozen weights, which are most of a large encoder."""
    frozen = {name for name, weight in network.named_parameters() if not weight.requires_grad}
    return {name: value for name, value in network.state_dict().items() if name not in frozen}


def _save(
    path: Path,
    network: Network,
    optimizer: torch.optim.Optimizer,
    history: list[Epoch],
    best: dict[str, Tensor],
) -> None:
    groups = {"network": _changing(network), "best": best, **optimizer.state_dict()["state"]}
    tensors = {f"{g}/{name}": value for g, group in groups.items() for name, value in group.items()}
    save_tensors(tensors, path, history=json.dumps(list(map(asdict, history))))


def _restore(
    path: Path, network: Network, optimizer: torch.optim.Optimizer
) -> tuple[list[Epoch], dict[str, Tensor]]:
    groups: dict[str, dict[str, Tensor]] = {}
    with safe_open(path, "pt") as file:
        history = [Epoch(**epoch) for epoch in json.loads(file.metadata()["history"])]
        for key in file.keys():  # noqa: SIM118
            group, name = key.split("/", 1)
            groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
    network.load_state_dict(network.state_dict() | groups.pop("network"))
    best = groups.pop("best")
    state = {int(parameter): moments for parameter, moments in groups.items()}
    optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
    log.info("resuming after epoch %d", len(history))
    return history, best
