"""How often a pair's paths bring up what a person added to explain that pair."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from kg.settings import ConceptSettings
from kg.text import phrases

# The control compares each pair with up to this many others.
STRANGERS = 400


@dataclass(frozen=True)
class Agreement:
    """In per cent. `shuffled` is `hits` with the explanations of pairs on other topics."""

    pairs: int
    hits: float
    precision: float
    shuffled: float
    inner_nodes: float


def content_lemmas(texts: list[str], settings: ConceptSettings) -> list[set[str]]:
    found = phrases((text.replace("_", " ") for text in texts), settings)
    return [{word.lemma for run in runs for word in run if not word.stop} for runs in found]


def agreement(paths: pa.Table, explanations: list[str], settings: ConceptSettings) -> Agreement:
    """A hit is an inner node with a content lemma of the explanation that neither unit has.

    A pair counts if both units have a concept, and its explanation has such a lemma. Two pairs are
    on other topics if they share no content lemma.
    """
    rows = paths.to_pylist()
    own = content_lemmas([f"{row['source']} . {row['target']}" for row in rows], settings)
    added = [
        words - known
        for words, known in zip(content_lemmas(explanations, settings), own, strict=True)
    ]
    counted = [at for at, row in enumerate(rows) if added[at] and row["top_source"]]
    others = np.random.default_rng(0).permutation(counted)[:STRANGERS].tolist()
    hits, nodes, shuffled = [], [], []
    for at in counted:
        names = [concept for path in rows[at]["paths"] for concept in path["concepts"][1:-1]]
        inner = content_lemmas(names, settings)
        nodes += [bool(words & added[at]) for words in inner]
        new = set[str]().union(*inner) - own[at]
        hits.append(bool(new & added[at]))
        shuffled.append(_mean([bool(new & added[o]) for o in others if not own[o] & own[at]]))
    hit, precision, chance = (100 * _mean(each) for each in (hits, nodes, shuffled))
    return Agreement(len(counted), hit, precision, chance, len(nodes) / max(1, len(counted)))


def _mean(values: list[bool] | list[float]) -> float:
    return sum(values) / max(1, len(values))
