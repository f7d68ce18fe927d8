"""TACAM: topic and context aware argument mining (Fromm et al. 2019)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from models.examples import Example, embed
from models.layers import BiLSTM, Padded
from models.network import Network
from models.settings import ModelSettings
from models.vectors import Vectors

MAX_PIECES = 512


@dataclass(frozen=True)
class Item:
    sentence: list[int]
    topic: np.ndarray


class RecurrentTacam(Network):
    """§4.1.1. The topic is its words' vectors (TACAM-WE) or its entities' (TACAM-KG)."""

    def __init__(
        self, settings: ModelSettings, labels: int, vectors: Vectors, topic_dim: int
    ) -> None:
        super().__init__()
        self.settings, self.vectors, self.topic_dim = settings, vectors, topic_dim
        self.sentence = BiLSTM(vectors.dim, settings.hidden, settings.dropout)
        self.topic = BiLSTM(topic_dim, settings.hidden, settings.dropout)
        self.dropout = nn.Dropout(settings.dropout)
        parts = 2 if settings.aggregation == "concat" else 1
        self.output = nn.Linear(parts * 2 * settings.hidden, labels)

    def prepare(self, example: Example) -> Item:
        limit = self.settings.max_words
        topic = example.entities[:limit]
        if self.settings.system == "TACAM-WE":
            rows = self.vectors.rows(example.target_tokens[:limit])
            topic = self.vectors.take(np.array(rows, np.int64))
        if not len(topic):
            topic = np.zeros((1, self.topic_dim), np.float32)
        return Item(self.vectors.rows(example.source_tokens[:limit]), topic)

    def length(self, item: Item) -> int:
        return len(item.sentence)

    def forward(self, items: Sequence[Item]) -> Tensor:
        sentences = embed([item.sentence for item in items], self.vectors, self.device)
        sentence, topic = self.sentence(sentences).max(), self._topics(items)
        match self.settings.aggregation:
            case "add":
                joined = sentence + topic
            case "hadamard":
                joined = sentence * topic
            case "concat":
                joined = torch.cat([sentence, topic], dim=-1)
        logits: Tensor = self.output(self.dropout(joined))
        return logits

    def _topics(self, items: Sequence[Item]) -> Tensor:
        """(n, 2 * hidden). A batch has few topics, and each is encoded once."""
        keys = [item.topic.tobytes() for item in items]
        distinct = {key: item.topic for key, item in zip(keys, items, strict=True)}
        topics = Padded(
            nn.utils.rnn.pad_sequence(list(map(torch.tensor, distinct.values())), True).to(
                self.device
            ),
            torch.tensor(list(map(len, distinct.values())), device=self.device),
        )
        return self.topic(topics).max()[list(map(list(distinct).index, keys))]


class BertTacam(Network):
    """§4.1.2. Sentence and topic are two segments; a dense layer reads the first token."""

    # Larger batches fall out of a CPU's cache.
    prediction_batch = 24

    def __init__(self, settings: ModelSettings, labels: int, tokenizer: Any, encoder: Any) -> None:
        super().__init__()
        self.settings, self.tokenizer, self.encoder = settings, tokenizer, encoder
        self.dropout = nn.Dropout(settings.dropout)
        self.output = nn.Linear(encoder.config.hidden_size, labels)

    def prepare(self, example: Example) -> dict[str, list[int]]:
        sentence = " ".join(example.source.split()[: self.settings.max_words])
        limit = min(self.tokenizer.model_max_length, MAX_PIECES)
        return dict(self.tokenizer(sentence, example.target, truncation=True, max_length=limit))

    def length(self, item: dict[str, list[int]]) -> int:
        return len(item["input_ids"])

    def forward(self, items: Sequence[dict[str, list[int]]]) -> Tensor:
        batch = self.tokenizer.pad(list(items), padding_side="right", return_tensors="pt")
        first = self.encoder(**batch.to(self.device)).last_hidden_state[:, 0]
        logits: Tensor = self.output(self.dropout(first))
        return logits
