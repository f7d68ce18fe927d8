"""What the classifiers read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np

from models.settings import Knowledge

RELATION_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+")
# The column of the caches that holds each kind of knowledge.
COLUMNS: dict[Knowledge, str] = {"skp": "paths", "skp*": "skp_star", "ek": "ek", "lk": "lk"}


@dataclass(frozen=True)
class Reading:
    """A path as words. A relation's words have direction 1 or -1, and all others 0."""

    words: tuple[str, ...]
    directions: tuple[int, ...]

    @property
    def sentence(self) -> str:
        """Each edge from its head to its tail, as in `tenant capable of pay rent`."""
        runs = groupby(zip(self.words, self.directions, strict=True), key=lambda step: step[1])
        parts = [(" ".join(word for word, _ in run), direction) for direction, run in runs]
        edges = (
            " ".join(text for text, _ in parts[at - 1 : at + 2][::direction])
            for at, (_, direction) in enumerate(parts)
            if direction
        )
        return ", ".join(edges) or " ".join(self.words)


@dataclass(frozen=True)
class Example:
    """Two units. For TACAM the source is the sentence and the target is the topic."""

    source: str
    target: str
    source_tokens: Sequence[str] = ()
    target_tokens: Sequence[str] = ()
    knowledge: Sequence[Reading] = ()
    # (entities, dim): the TransE vectors of the topic's entities.
    entities: np.ndarray = field(default_factory=lambda: np.zeros((0, 0), np.float32))
    # (tokens, dim) for the source and for the target: frozen contextual features.
    features: tuple[np.ndarray, np.ndarray] | None = None


def read_knowledge(kind: Knowledge, items: list[dict[str, Any]]) -> list[Reading]:
    """One row of a cache's column as readings."""
    if kind == "ek":
        return [_path([e["head"], e["tail"]], [e["relation"]], [True]) for e in items]
    if kind != "lk":
        return [_path(path["concepts"], path["relations"], path["forward"]) for path in items]
    readings = []
    for entry in items:
        words = (entry["lemma"], *entry["definition"])
        readings.append(Reading(words, (0,) * len(words)))
        if entry["synonyms"]:
            readings.append(
                _path([entry["lemma"], "_".join(entry["synonyms"])], ["Synonym"], [True])
            )
    return readings


def _path(concepts: list[str], relations: list[str], forward: list[bool]) -> Reading:
    steps = [(word, 0) for word in concepts[0].split("_")]
    for relation, ahead, concept in zip(relations, forward, concepts[1:], strict=True):
        steps += [(word, 1 if ahead else -1) for word in _relation_words(relation)]
        steps += [(word, 0) for word in concept.split("_")]
    return Reading(*zip(*steps, strict=True))


@cache
def _relation_words(relation: str) -> list[str]:
    return [word.lower() for word in RELATION_WORD.findall(relation.rpartition("/")[2])]
