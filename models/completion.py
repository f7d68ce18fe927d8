"""The relation classifier of ARK §3.3: which relations hold from one concept to another?"""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from kg import store
from kg.errors import InputError
from kg.lexicon import Lexicon, WordClass
from kg.settings import Settings
from kg.tensors import best_device, save_tensors
from models.layers import BiLSTM
from models.network import Network
from models.settings import PhraseType, RelationRule
from models.vectors import UNKNOWN, Vectors
from models.words import embed

FITTING: dict[PhraseType, WordClass] = {
    "noun": WordClass.NOUN,
    "verb": WordClass.VERB,
    "adjective": WordClass.ADJECTIVE,
    "either": WordClass.NOUN | WordClass.VERB,
    "any": ~WordClass(0),
}
AT_ONCE = 1024

Phrase = tuple[int, ...]


class Card(Settings):
    """`model.json`: what the network is built from."""

    rules: dict[str, RelationRule]
    max_words: int
    hidden: int
    dropout: float


class RelationNetwork(Network):
    """One BiLSTM encodes each concept by itself; dense layers read the two encodings.

    Its items have no length: batches of one length would each hold few of the relations.
    """

    def __init__(self, card: Card, vectors: Vectors) -> None:
        super().__init__()
        self.vectors = vectors
        width = 2 * card.hidden
        self.phrases = BiLSTM(vectors.dim, card.hidden, card.dropout)
        self.as_head, self.as_tail = nn.Linear(width, 2 * width), nn.Linear(width, 2 * width)
        self.joint = nn.Sequential(
            nn.Dropout(card.dropout),
            nn.Linear(2 * width, card.hidden),
            nn.ReLU(),
            nn.Linear(card.hidden, len(card.rules)),
        )

    def prepare(self, concept: str) -> Phrase:
        return tuple(self.vectors.rows(concept.split("_")))

    def encode(self, phrases: Sequence[Phrase]) -> Tensor:
        encoded: Tensor = self.phrases(embed(phrases, self.vectors, self.device)).max()
        return encoded

    def relate(self, heads: Tensor, tails: Tensor) -> Tensor:
        """Logits from the outputs of `as_head` and `as_tail`: half are added, half multiplied."""
        (head, head_factor), (tail, tail_factor) = heads.chunk(2, -1), tails.chunk(2, -1)
        logits: Tensor = self.joint(
            torch.cat([(head + tail).relu(), head_factor * tail_factor], -1)
        )
        return logits

    @torch.no_grad()
    def shift(self, offsets: np.ndarray) -> None:
        """From now on, add these to the relations' logits."""
        self.joint[-1].get_parameter("bias").add_(torch.from_numpy(offsets).to(self.device))

    def forward(self, items: Sequence[tuple[Phrase, Phrase]]) -> Tensor:
        """(4, items, relations): the pairs; then swapped, and twice with another pair's tail.

        So each step has new negatives, and none of them needs encoding.
        """
        encoded = self.encode([h for h, _ in items] + [t for _, t in items])
        heads, swapped_heads = self.as_head(encoded).chunk(2)
        swapped_tails, tails = self.as_tail(encoded).chunk(2)
        return self.relate(
            torch.stack([heads, swapped_heads, heads, heads]),
            torch.stack([tails, swapped_tails, tails.roll(1, dims=0), tails.roll(2, dims=0)]),
        )


class Completer:
    """The network with its filters."""

    def __init__(self, card: Card, vectors: Vectors, lexicon: Lexicon) -> None:
        self.card, self.lexicon = card, lexicon
        self.relations = list(card.rules)
        self.network = RelationNetwork(card, vectors).to(best_device())
        self._fitting = np.array([[FITTING[r.head], FITTING[r.tail]] for r in card.rules.values()])

    @classmethod
    def load(cls, folder: Path, vectors: Vectors, lexicon: Lexicon) -> Completer:
        needed = store.read_stamp(folder, "completion").made_from["vectors"]
        if store.Stamp(**needed) != vectors.stamp:
            raise InputError(f"{folder} needs the word vectors made from {needed['made_from']}.")
        card = Card.model_validate_json((folder / "model.json").read_bytes())
        completer = cls(card, vectors, lexicon)
        completer.network.load_state_dict(load_file(folder / "model.safetensors"))
        return completer

    def save(self, folder: Path) -> None:
        store.write_json(self.card, folder / "model.json")
        save_tensors(self.network.state_dict(), folder / "model.safetensors")

    def accepts(self, concept: str) -> bool:
        """Whether the concept is short enough, and has a vector for some word."""
        rows = self.network.prepare(concept)
        return len(rows) <= self.card.max_words and max(rows) != UNKNOWN

    def roles(self, concepts: Sequence[str]) -> np.ndarray:
        """(concepts, relations, 2): whether each can be each relation's head, and its tail."""
        types = np.array([self.lexicon.phrase_types(concept) for concept in concepts], np.int64)
        return (types[:, None, None] & self._fitting).astype(bool)


class Encoded:
    """A `kg.enrich.RelationPredictor` for some concepts, each of which is encoded once."""

    @torch.inference_mode()
    def __init__(self, completer: Completer, concepts: Iterable[str]) -> None:
        self.relations, self._network = completer.relations, completer.network.eval()
        accepted = sorted(filter(completer.accepts, set(concepts)))
        self._places = {concept: place for place, concept in enumerate(accepted)}
        self._roles = completer.roles(accepted)
        # One empty phrase at the end, so that there is always a block to encode.
        phrases = [*map(self._network.prepare, accepted), ()]
        blocks = (phrases[at : at + AT_ONCE] for at in range(0, len(phrases), AT_ONCE))
        encoded = torch.cat(list(map(self._network.encode, blocks)))
        self._heads, self._tails = self._network.as_head(encoded), self._network.as_tail(encoded)

    def accepts(self, concept: str) -> bool:
        return concept in self._places

    @torch.inference_mode()
    def probabilities(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """(pairs, relations); 0 where the phrase types do not fit."""
        places = (self._places[concept] for pair in pairs for concept in pair)
        heads, tails = np.fromiter(places, np.int64).reshape(-1, 2).T
        result = (self._roles[heads, :, 0] & self._roles[tails, :, 1]).astype(np.float32)
        possible = np.flatnonzero(result.any(axis=1))
        for at in range(0, len(possible), AT_ONCE):
            rows = possible[at : at + AT_ONCE]
            logits = self._network.relate(self._heads[heads[rows]], self._tails[tails[rows]])
            result[rows] *= logits.sigmoid().cpu().numpy()
        return result
