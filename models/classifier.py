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
from models.frozen import Kept, Reusing
from models.inference import Inference
from models.metrics import offsets, scores, temperature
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
    def load(cls, folder: Path, *, vectors: Path | None = None) -> Classifier:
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

    def reuse_frozen(self, kept: Kept) -> None:
        """Run the layers below `top_layers` only on texts that are not yet in `kept`."""
        network, top = self.network, self.card.settings.top_layers
        if not isinstance(network, tacam.BertTacam) or self.card.settings.own:
            return
        if top and top < network.encoder.config.num_hidden_layers:
            network.reusing = Reusing(network.encoder, top, kept)

    def fit(
        self,
        train: Labelled,
        dev: Labelled,
        settings: TrainingSettings,
        *,
        seed: int,
        checkpoint: Path,
    ) -> tuple[list[trainer.Epoch], np.ndarray]:
        """Train, keep what is best on dev, and calibrate there. Also gives dev's probabilities."""
        counts = np.bincount(train.labels, minlength=len(self.card.labels))
        weights = counts.sum() / (len(counts) * counts.clip(min=1))
        weights = weights if settings.class_weights else np.ones_like(weights)
        items, dev_items = (list(map(self.network.prepare, s.examples)) for s in (train, dev))

        predicted: list[torch.Tensor] = []

        def dev_f1() -> float:
            predicted.append(trainer.predict(self.network, dev_items))
            found = predicted[-1].argmax(dim=1).numpy()
            return float(scores(dev.labels, found, self.card.labels)["macro_f1"])

        history = []
        if isinstance(self.network, Solved):
            self.network.solve(items, train.labels, weights, dev_f1)
        else:
            loss = torch.nn.CrossEntropyLoss(torch.tensor(weights).float()).to(self.network.device)
            task = trainer.Task(items, torch.tensor(train.labels), loss, dev_f1)
            history = trainer.fit(self.network, task, settings, seed=seed, checkpoint=checkpoint)
        # A resumed run may have had its best epoch before the break.
        at_hand = history and (since := trainer.stale(history)) < len(predicted)
        logits = predicted[-1 - since] if at_hand else trainer.predict(self.network, dev_items)
        self._calibrate(logits.numpy(), dev.labels, settings)
        return history, self._probabilities(logits)

    def _calibrate(self, logits: np.ndarray, gold: np.ndarray, settings: TrainingSettings) -> None:
        shift = offsets(logits, gold) if settings.thresholds else np.zeros(1)
        fitted = {
            "offsets": tuple(shift.tolist()),
            "temperature": temperature(logits + shift, gold),
        }
        self.card = self.card.model_copy(update=fitted)

    def probabilities(self, examples: Sequence[Example]) -> np.ndarray:
        """(examples, labels)."""
        items = list(map(self.network.prepare, examples))
        return self._probabilities(trainer.predict(self.network, items))

    def _probabilities(self, logits: torch.Tensor) -> np.ndarray:
        shifted = logits + torch.tensor(self.card.offsets)
        return (shifted / self.card.temperature).softmax(dim=1).numpy()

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
