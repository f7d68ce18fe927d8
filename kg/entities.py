"""Topics into entities: TACAM's f_map (§4.1.1)."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

import numpy as np
import pyarrow as pa

from kg.graph import Graph, key

WORD = re.compile(r"\w+(?:['\u2019.]\w+)*")
SCHEMA = pa.schema(
    {
        **dict.fromkeys(["topic", "text", "rule", "entity"], pa.string()),
        **dict.fromkeys(["vector", "shuffled"], pa.list_(pa.float32())),
    }
)


class WordSpace(Protocol):
    @property
    def words(self) -> Sequence[str]: ...

    def nearest(self, words: Sequence[str], among: Sequence[str]) -> dict[str, str]:
        """For each of `words` that has a vector, the most similar of `among`."""


@dataclass(frozen=True)
class Match:
    """`rule` says how `text` found its entity; under `none` it found none."""

    text: str
    rule: Literal["name", "word", "nearest", "none"]
    node: int | None


def map_topics(topics: Sequence[str], graph: Graph, space: WordSpace) -> list[list[Match]]:
    """The entity of the whole name; else of each word; else of the nearest word that has one."""
    words = [WORD.findall(topic) for topic in topics]
    names = [key(" ".join(topic.split())) for topic in topics]
    nodes = graph.find([*names, *(key(word) for found in words for word in found)])
    lacking = {
        word
        for name, found in zip(names, words, strict=True)
        for word in found
        if name not in nodes and key(word) not in nodes
    }
    nearest = {}
    if lacking:
        nodes |= graph.find(map(key, space.words))
        nearest = space.nearest(sorted(lacking), [w for w in space.words if key(w) in nodes])

    def match(word: str) -> Match:
        if key(word) in nodes:
            return Match(word, "word", nodes[key(word)])
        if word in nearest:
            return Match(word, "nearest", nodes[key(nearest[word])])
        return Match(word, "none", None)

    return [
        [Match(topic, "name", nodes[name])] if name in nodes else list(map(match, found))
        for topic, name, found in zip(topics, names, words, strict=True)
    ]


def topic_table(topics: Sequence[str], graph: Graph, transe: Path, space: WordSpace) -> pa.Table:
    """A row for each match, with its entity's vector; `shuffled` is that of a random other one."""
    entities = np.load(transe / "entities.npy", mmap_mode="r")
    rows = []
    for topic, matches in zip(topics, map_topics(topics, graph, space), strict=True):
        for match in matches:
            rows.append({"topic": topic, "text": match.text, "rule": match.rule})
            if (node := match.node) is not None:
                other = node + np.random.default_rng(node).integers(1, len(entities))
                rows[-1] |= {
                    "entity": graph.names[node].as_py(),
                    "vector": entities[node].tolist(),
                    "shuffled": entities[other % len(entities)].tolist(),
                }
    return pa.Table.from_pylist(rows, SCHEMA)
