"""TACAM: topic and context aware argument mining (Fromm et al. 2019), and its baselines."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from models.encoders import freeze_below, piece_limit, quick_products, spare_unread_work
from models.examples import Example
from models.frozen import Reusing
from models.layers import BiLSTM, Padded
from models.network import Network
from models.settings import Card
from models.vectors import Vectors
from models.words import Unit, Words, stack


@dataclass(frozen=True)
class Item:
    sentence: Unit
    topic: np.ndarray  # (words or entities, dim)


class SentenceLSTM(Network):
    """The paper's BiLSTM, which does not read the topic."""

    def __init__(self, card: Card, vectors: Vectors, *, states: int = 1) -> None:
        super().__init__()
        self.settings, self.words = card.settings, Words(card, vectors)
        self.sentence = BiLSTM(self.words.dim, card.settings.hidden, card.settings.dropout)
        self.dropout = nn.Dropout(card.settings.dropout)
        self.output = nn.Linear(states * 2 * card.settings.hidden, len(card.labels))

    def prepare(self, example: Example) -> Item:
        sentence, topic = self.words.units(example)
        if self.settings.system == "TACAM-KG":
            return Item(sentence, example.entities[: self.words.limit])
        return Item(sentence, self.words.array(topic))

    def length(self, item: Item) -> int:
        return len(item.sentence)

    def forward(self, items: Sequence[Item]) -> Tensor:
        sentences = self.words.batch([item.sentence for item in items], self.device)
        topics = [item.topic for item in items]
        logits: Tensor = self.output(self.dropout(self.encode(sentences, topics)))
        return logits

    def encode(self, sentences: Padded, topics: Sequence[np.ndarray]) -> Tensor:
        return self.sentence(sentences).max()


class ContextualLSTM(SentenceLSTM):
    """BiCLSTM (Stab et al. 2018): the mean of the topic's word vectors enters the i and c gates."""

    def __init__(self, card: Card, vectors: Vectors) -> None:
        super().__init__(card, vectors)
        self.topic = nn.Linear(self.words.dim, 2 * 2 * card.settings.hidden, bias=False)

    def encode(self, sentences: Padded, topics: Sequence[np.ndarray]) -> Tensor:
        words = stack(topics, self.words.dim, self.device)
        terms = self.topic(words.values.sum(dim=1) / words.lengths[:, None])
        i, c = terms.view(len(topics), 2, 2, -1).permute(1, 2, 0, 3)
        # torch orders the gates i, f, c, o.
        offsets = torch.cat([i, torch.zeros_like(i), c, torch.zeros_like(c)], dim=-1)
        return self.sentence(sentences, offsets).max()


class RecurrentTacam(SentenceLSTM):
    """§4.1.1. The topic is its words' vectors (TACAM-WE) or its entities' (TACAM-KG)."""

    def __init__(self, card: Card, vectors: Vectors) -> None:
        super().__init__(card, vectors, states=2 if card.settings.aggregation == "concat" else 1)
        self.topic_dim = card.entity_dim if card.settings.system == "TACAM-KG" else self.words.dim
        self.topic = BiLSTM(self.topic_dim, card.settings.hidden, card.settings.dropout)

    def encode(self, sentences: Padded, topics: Sequence[np.ndarray]) -> Tensor:
        sentence = super().encode(sentences, topics)
        # A batch has few topics, and each is encoded once.
        keys = [topic.tobytes() for topic in topics]
        distinct = dict(zip(keys, topics, strict=True))
        encoded = self.topic(stack(list(distinct.values()), self.topic_dim, self.device)).max()
        topic = encoded[list(map(list(distinct).index, keys))]
        match self.settings.aggregation:
            case "add":
                return sentence + topic
            case "hadamard":
                return sentence * topic
            case "concat":
                return torch.cat([sentence, topic], dim=-1)


class BertTacam(Network):
    """§4.1.2. Sentence and topic are two segments; a dense layer reads the first token.

    CAM-BERT has no second segment.
    """

    # Larger batches fall out of a CPU's cache.
    prediction_batch = 24

    def __init__(self, card: Card, tokenizer: Any, encoder: Any) -> None:
        super().__init__()
        self.settings, self.tokenizer, self.encoder = card.settings, tokenizer, encoder
        self.dropout = nn.Dropout(card.settings.dropout)
        self.output = nn.Linear(encoder.config.hidden_size, len(card.labels))
        self.reusing: Reusing | None = None
        spare_unread_work(encoder)
        if card.settings.top_layers:
            freeze_below(encoder, card.settings.top_layers)

    def segments(self, example: Example) -> tuple[str, str | None]:
        sentence = " ".join(example.source.split()[: self.settings.max_words])
        return sentence, None if self.settings.system == "CAM-BERT" else example.target

    def prepare(self, example: Example) -> dict[str, list[int]]:
        limit = piece_limit(self.tokenizer)
        return dict(self.tokenizer(*self.segments(example), truncation=True, max_length=limit))

    def length(self, item: dict[str, list[int]]) -> int:
        return len(item["input_ids"])

    def forward(self, items: Sequence[dict[str, list[int]]]) -> Tensor:
        batch = self.tokenizer.pad(list(items), padding_side="right", return_tensors="pt")
        batch = batch.to(self.device)
        with quick_products(self.device):
            return self.logits(
                partial(self.reusing, items) if self.reusing else self.encoder, batch
            )

    def logits(self, encoder: Callable[..., Any], batch: Any) -> Tensor:
        return self.output(self.dropout(encoder(**batch).last_hidden_state[:, 0]))
