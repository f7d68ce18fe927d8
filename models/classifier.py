"""Any of the systems with its labels: training, prediction, saving and loading."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file

from kg import own, store
from kg.errors import InputError
from kg.tensors import best_device, save_tensors
from models import ark, tacam, trainer
from models.encoders import load_encoder
from models.examples import Example
from models.inference import Inference
from models.metrics import scores, temperature
from models.network import Network, Solved
from models.settings import Card, TrainingSettings
from models.vectors import Vectors

RECURRENT: dict[str, Callable[[Card, Vectors], Network]] = {
    "KOB2019": ark.Kob,
    "Bi-ATT": ark.BiAttention,
    "ARK": ark.Ark,
    "BiCLSTM": tacam.ContextualLSTM,
    "TACAM-WE": tacam.RecurrentTacam,
    "TACAM-KG": tacam.RecurrentTacam,
}


@dataclass(frozen=True)
class Labelled:
    """`labels` are places in the card's labels."""

    examples: Sequence[Example]
    labels: np.ndarray


class Classifier:
    def __init__(self, card: Card, vectors: Vectors | None, *, saved: Path | None = None) -> None:
        """A new model or, with `saved`, one with that folder's weights."""
        self.card = card
        self.network = _network(card, vectors, saved)
        if saved:
            self._load(saved)
        self.network.to(best_device())

    @classmethod
    def load(cls, folder: Path, *, vectors: Path | None = None) -> "Classifier":
        """`vectors` says where the model's word vectors are, if they have moved since training."""
        origin = store.read_stamp(folder, "model").made_from
        card = Card.model_validate_json((folder / "model.json").read_bytes())
        if not (needed := origin["inputs"].get("vectors")):
            return cls(card, None, saved=folder)
        place = vectors or folder / needed["path"]
        if not place.exists() or store.read_stamp(place) != store.Stamp(**needed["stamp"]):
            raise InputError(
                f"{folder} needs the word vectors made from {needed['stamp']['made_from']}, "
                f"which are not at {place}. Say where they are."
            )
        return cls(card, Vectors(place), saved=folder)

    def _load(self, saved: Path) -> None:
        """Where the labels differ, the output rows of those that are new keep their start."""
        weights, start = load_file(saved / "model.safetensors"), self.network.state_dict()
        labels = Card.model_validate_json((saved / "model.json").read_bytes()).labels
        for name in [name for name in weights if name.startswith(("output.", "verdicts."))]:
            if labels != self.card.labels:
                rows = dict(zip(self.card.labels, start[name], strict=True))
                rows |= dict(zip(labels, weights[name], strict=True))
                weights[name] = torch.stack([rows[label] for label in self.card.labels])
        self.network.load_state_dict(weights)

    def fit(
        self,
        train: Labelled,
        dev: Labelled,
        settings: TrainingSettings,
        *,
        seed: int,
        checkpoint: Path,
    ) -> list[trainer.Epoch]:
        """Train, keep what is best on dev, and calibrate the probabilities there."""
        counts = np.bincount(train.labels, minlength=len(self.card.labels))
        weights = counts.sum() / (len(counts) * counts.clip(min=1))
        weights = weights if settings.class_weights else np.ones_like(weights)
        items, dev_items = (list(map(self.network.prepare, s.examples)) for s in (train, dev))

        def dev_f1() -> float:
            predicted = trainer.predict(self.network, dev_items).argmax(dim=1).numpy()
            return float(scores(dev.labels, predicted, self.card.labels)["macro_f1"])

        history = []
        if isinstance(self.network, Solved):
            self.network.solve(items, train.labels, weights, dev_f1)
        else:
            loss = torch.nn.CrossEntropyLoss(torch.tensor(weights).float()).to(self.network.device)
            task = trainer.Task(items, torch.tensor(train.labels), loss, dev_f1)
            history = trainer.fit(self.network, task, settings, seed=seed, checkpoint=checkpoint)
        logits = trainer.predict(self.network, dev_items).numpy()
        self.card = self.card.model_copy(update={"temperature": temperature(logits, dev.labels)})
        return history

    def probabilities(self, examples: Sequence[Example]) -> np.ndarray:
        """(examples, labels)."""
        logits = trainer.predict(self.network, list(map(self.network.prepare, examples)))
        return (logits / self.card.temperature).softmax(dim=1).numpy()

    def save(self, folder: Path) -> None:
        store.write_json(self.card, folder / "model.json")
        save_tensors(self.network.state_dict(), folder / "model.safetensors")
        if isinstance(self.network, tacam.BertTacam):
            self.network.tokenizer.save_pretrained(folder / "encoder")
            self.network.encoder.config.save_pretrained(folder / "encoder")


def _network(card: Card, vectors: Vectors | None, saved: Path | None) -> Network:
    settings = card.settings
    if settings.own:
        if not isinstance(network := own.load(settings.system)(card, vectors), Network):
            raise InputError(f"{settings.system} must give a subclass of models.network.Network.")
        return network
    if settings.encoder:
        place, head = saved / "encoder" if saved else settings.encoder, "NLI" in settings.system
        parts = load_encoder(place, weights=not saved, head=head)
        return (Inference if head else tacam.BertTacam)(card, *parts)
    if settings.system == "Random":
        from models.baselines import Random

        return Random(card)
    if vectors is None:
        raise InputError(f"{settings.system} needs word vectors.")
    match settings.system:
        case "SVM":
            from models.baselines import Svm

            return Svm(card, vectors)
        case "BiLSTM":
            return (ark.PairLSTM if card.task == "pairs" else tacam.SentenceLSTM)(card, vectors)
        case "ARK" if not settings.knowledge:
            return ark.BiAttention(card, vectors)
    return RECURRENT[settings.system](card, vectors)
