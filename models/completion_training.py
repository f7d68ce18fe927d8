"""Training the relation classifier on a graph's own edges."""

import logging
import zlib
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, softplus

from kg.errors import InputError
from kg.graph import RELATED_TO, Graph
from kg.lexicon import Lexicon
from models import trainer
from models.completion import Card, Completer, Encoded
from models.metrics import relation_offsets, scores
from models.settings import CompletionSettings, RelationRule
from models.vectors import Vectors

log = logging.getLogger(__name__)

# A concept pair's hash picks one of these, whichever way round it is and whatever its labels.
SPLITS = ["train"] * 8 + ["dev", "test"]
DRAWS = 10
THRESHOLD = 0.5


@dataclass(frozen=True)
class Examples:
    """`targets` is (pairs, relations), and all false for a pair with no relation."""

    pairs: list[tuple[str, str]]
    targets: np.ndarray


@dataclass(frozen=True)
class Outcome:
    completer: Completer
    metrics: dict[str, Any]
    history: list[trainer.Epoch]


def train_completer(
    graph: Graph, vectors: Vectors, lexicon: Lexicon, settings: CompletionSettings, *, work: Path
) -> Outcome:
    torch.manual_seed(settings.seed)
    sizes = settings.model_dump(include={"max_words", "hidden", "dropout"})
    completer = Completer(Card(rules=_rules(graph, settings), **sizes), vectors, lexicon)
    splits = examples(graph, completer, settings.seed)

    def score(split: str) -> dict[str, Any]:
        predicted = _probabilities(completer, splits[split].pairs) > THRESHOLD
        found = scores(splits[split].targets, predicted, completer.relations)
        return {"pairs": len(predicted), **found}

    prepare, train = completer.network.prepare, splits["train"]
    related = np.flatnonzero(train.targets.any(axis=1))
    task = trainer.Task(
        [tuple(map(prepare, train.pairs[at])) for at in related],
        torch.from_numpy(train.targets[related]).float(),
        _loss,
        lambda: score("dev")["macro_f1"],
    )
    checkpoint = work / "checkpoint.safetensors"
    history = trainer.fit(
        completer.network, task, settings.training, seed=settings.seed, checkpoint=checkpoint
    )
    if settings.training.thresholds or settings.max_random_pairs:
        dev = splits["dev"]
        found = (_probabilities(completer, p) for p in (dev.pairs, _random(dev, settings.seed)))
        shifts = relation_offsets(dev.targets, *found, limit=settings.max_random_pairs or 100)
        completer.network.shift(shifts)
    metrics = {split: score(split) for split in ("dev", "test")}
    for split, figures in metrics.items():
        by_chance = _probabilities(completer, _random(splits[split], settings.seed)) > THRESHOLD
        figures["random_pairs"] = 100 * float(by_chance.any(axis=1).mean())
    return Outcome(completer, metrics, history)


def _loss(logits: Tensor, targets: Tensor) -> Tensor:
    """The pairs weigh as much as all their negatives, as they do in dev and test."""
    return binary_cross_entropy_with_logits(logits[0], targets) + softplus(logits[1:]).mean()


def _probabilities(completer: Completer, pairs: list[tuple[str, str]]) -> np.ndarray:
    return Encoded(completer, chain(*pairs)).probabilities(pairs)


def _random(among: Examples, seed: int) -> list[tuple[str, str]]:
    """As many pairs again, of the same concepts."""
    concepts = sorted(set(chain(*among.pairs)))
    drawn = np.random.default_rng(seed).choice(concepts, (len(among.pairs), 2))
    return list(map(tuple, drawn.tolist()))


def _rules(graph: Graph, settings: CompletionSettings) -> dict[str, RelationRule]:
    if isinstance(settings.relations, dict):
        return settings.relations
    commonest = np.argsort(-np.bincount(graph.triples[:, 1]), kind="stable")
    names = [graph.relations[i] for i in commonest if graph.relations[i] != RELATED_TO]
    return dict.fromkeys(names[: settings.relations], RelationRule())


def examples(graph: Graph, completer: Completer, seed: int) -> dict[str, Examples]:
    """The edges that pass the filters, and as many swapped or corrupted pairs, by split."""
    rules = completer.card.rules
    column = {name: i for i, r in enumerate(rules) for name in (r, *rules[r].merges)}
    columns = np.array([column.get(name, -1) for name in graph.relations])[graph.triples[:, 1]]
    nodes, ends = np.unique(graph.triples[columns >= 0][:, [0, 2]], return_inverse=True)
    columns = columns[columns >= 0]
    names = graph.names.take(nodes).to_pylist()
    short = np.array([completer.accepts(name) for name in names], bool)
    roles = completer.roles(names)
    fits = roles[ends[:, 0], columns, 0] & roles[ends[:, 1], columns, 1]
    passed = short[ends].all(axis=1) & fits
    positives, places = np.unique(ends[passed], axis=0, return_inverse=True)
    targets = np.zeros((len(positives), len(rules)), bool)
    targets[places, columns[passed]] = True

    if absent := [name for name, flags in zip(rules, targets.T, strict=True) if not flags.any()]:
        log.warning("%s has no usable edge of %s.", graph.folder, ", ".join(absent))

    negatives = _negatives(positives, ends, np.random.default_rng(seed))
    pairs = [(names[head], names[tail]) for head, tail in [*positives.tolist(), *negatives]]
    targets = np.pad(targets, ((0, len(negatives)), (0, 0)))
    hashes = (zlib.crc32("\t".join(sorted(pair)).encode(), seed) for pair in pairs)
    split_of = np.array([SPLITS[value % len(SPLITS)] for value in hashes], str)
    splits = {}
    for split in dict.fromkeys(SPLITS):
        rows = np.flatnonzero(split_of == split)
        splits[split] = Examples([pairs[row] for row in rows], targets[rows])
        if not targets[rows].any():
            raise InputError(
                f"{graph.folder} has {len(positives)} usable edges of {', '.join(rules)}: too few "
                "to train on. Set `relations` to a number, to take the graph's commonest; train on "
                "another graph; or turn completion off."
            )
    return splits


def _negatives(
    positives: np.ndarray, known: np.ndarray, rng: np.random.Generator
) -> list[tuple[int, int]]:
    """A pair that is not `known` for each positive: swapped, or with another's head or tail."""
    taken, negatives = set(map(tuple, known.tolist())), []
    pairs = positives.tolist()
    for head, tail in pairs:
        for _ in range(DRAWS):
            other_head, other_tail = pairs[rng.integers(len(pairs))]
            pair = ((tail, head), (other_head, tail), (head, other_tail))[rng.integers(3)]
            if pair not in taken and pair[0] != pair[1]:
                taken.add(pair)
                negatives.append(pair)
                break
    return negatives
