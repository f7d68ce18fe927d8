"""A TACAM or ARK model with its labels: training, prediction, saving and loading."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from kg import store
from kg.errors import InputError
from kg.settings import Settings
from models import trainer
from models.ark import Ark
from models.encoders import load_encoder
from models.examples import Example
from models.metrics import scores
from models.network import Network
from models.settings import ModelSettings, TrainingSettings
from models.tacam import BertTacam, RecurrentTacam
from models.vectors import Vectors


class Card(Settings):
    """`model.json`: what the network is built from."""

    settings: ModelSettings
    labels: tuple[str, ...]
    entity_dim: int = 0


@dataclass(frozen=True)
class Labelled:
    """`labels` are places in the card's labels."""

    examples: Sequence[Example]
    labels: np.ndarray


class Classifier:
    def __init__(self, card: Card, vectors: Vectors | None, *, saved: Path | None = None) -> None:
        """A new model or, with `saved`, that folder's."""
        self.card = card
        self.network = _network(card, vectors, saved)
        if saved:
            self.network.load_state_dict(load_file(saved / "model.safetensors"))
        self.network.to(trainer.best_device())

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

    def fit(
        self,
        train: Labelled,
        dev: Labelled,
        settings: TrainingSettings,
        *,
        seed: int,
        checkpoint: Path,
    ) -> list[trainer.Epoch]:
        counts = torch.from_numpy(np.bincount(train.labels, minlength=len(self.card.labels)))
        weights = (
            counts.sum() / (len(counts) * counts.clamp(min=1)) if settings.class_weights else None
        )
        loss = torch.nn.CrossEntropyLoss(weights).to(self.network.device)
        items, dev_items = (list(map(self.network.prepare, s.examples)) for s in (train, dev))

        def dev_f1() -> float:
            predicted = trainer.predict(self.network, dev_items).argmax(dim=1).numpy()
            return float(scores(dev.labels, predicted, self.card.labels)["macro_f1"])

        task = trainer.Task(items, torch.tensor(train.labels), loss, dev_f1)
        return trainer.fit(self.network, task, settings, seed=seed, checkpoint=checkpoint)

    def probabilities(self, examples: Sequence[Example]) -> np.ndarray:
        """(examples, labels)."""
        items = list(map(self.network.prepare, examples))
        return trainer.predict(self.network, items).softmax(dim=1).numpy()

    def save(self, folder: Path) -> None:
        store.write_json(self.card, folder / "model.json")
        save_file(self.network.state_dict(), folder / "model.safetensors")
        if isinstance(self.network, BertTacam):
            self.network.tokenizer.save_pretrained(folder / "encoder")
            self.network.encoder.config.save_pretrained(folder / "encoder")


def _network(card: Card, vectors: Vectors | None, saved: Path | None) -> Network:
    settings, labels = card.settings, len(card.labels)
    if settings.encoder:
        place = saved / "encoder" if saved else settings.encoder
        return BertTacam(settings, labels, *load_encoder(place, weights=not saved))
    if vectors is None:
        raise InputError(f"{settings.system} needs word vectors.")
    if settings.system == "ARK":
        return Ark(settings, labels, vectors)
    topic_dim = card.entity_dim if settings.system == "TACAM-KG" else vectors.dim
    return RecurrentTacam(settings, labels, vectors, topic_dim)
