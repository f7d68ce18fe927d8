"""Which rows a run trains, validates and tests on, and under which labels and topics."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from kg.errors import InputError
from models.examples import Example
from pipeline.params.models import Experiment, Fold

NO_ARGUMENT, ARGUMENT = "none", "argument"
# TACAM's Table 3.
RELATED_TERMS = {
    "abortion": ("euthanasia", "teenage pregnancy", "family", "medical procedure", "rape"),
    "cloning": ("biology", "species", "religion", "organ donation", "modified food"),
    "death penalty": ("politics", "ethic", "prison", "homicide", "sentence"),
    "gun control": ("safety", "school shooting", "robbery", "regulation", "police state"),
    "marijuana legalization": ("drugs", "medicine", "relaxation", "freedom", "liberty"),
    "minimum wage": ("social justice", "slavery", "automation", "economic crisis", "stagnation"),
    "nuclear energy": ("environment", "employment", "industry", "pollution", "climate change"),
    "school uniforms": ("equality", "social justice", "individualism", "clothing", "mobbing"),
}

type Splits = dict[str, list[Case]]


@dataclass(frozen=True)
class Case:
    """A labelled example. `row` is its place in the corpus; `topic` is its target there."""

    row: int
    id: str
    group: str
    topic: str
    split: str
    label: str
    example: Example


def relabelled(cases: list[Case], experiment: Experiment) -> list[Case]:
    """The corpus as the experiment's setting has it. This is the same for every system and seed."""
    if not (experiment.two_classes or experiment.topic_dependent):
        return cases
    if not any(case.label == NO_ARGUMENT for case in cases):
        raise InputError(
            f"two_classes and topic_dependent need rows labelled {NO_ARGUMENT!r}, "
            f"and the corpus {experiment.corpus} has none."
        )
    if experiment.two_classes:
        cases = [c if c.label == NO_ARGUMENT else replace(c, label=ARGUMENT) for c in cases]
    if terms := experiment.topic_dependent:
        cases = _off_topic(cases, RELATED_TERMS if terms is True else terms)
    return cases


def _off_topic(cases: list[Case], terms: Mapping[str, Sequence[str]]) -> list[Case]:
    """§5.5: half of each topic's arguments get a related term as their topic, and count as none.

    In training they stand beside their originals; in dev and test they replace them.
    """
    arguments: dict[tuple[str, str], list[int]] = {}
    for at, case in enumerate(cases):
        if case.label != NO_ARGUMENT:
            arguments.setdefault((case.topic, case.split), []).append(at)
    if lacking := sorted({topic for topic, _ in arguments} - terms.keys()):
        raise InputError(
            f"topic_dependent has no terms for {', '.join(map(repr, lacking))}. "
            "Give each topic's, as in `topic_dependent: {zoos: [circus, safari]}`."
        )
    rng, changed = np.random.default_rng(0), list(cases)
    for (topic, split), places in arguments.items():
        for at in rng.permutation(places)[: len(places) // 2]:
            term = str(rng.choice(terms[topic]))
            example = replace(cases[at].example, target=term, target_tokens=term.split())
            case = replace(cases[at], label=NO_ARGUMENT, example=example)
            if split == "train":
                changed.append(case)
            else:
                changed[at] = case
    return changed


def splits(cases: Sequence[Case], experiment: Experiment, fold: Fold) -> Splits:
    """Cross-topic, the test topic gives its test rows and nothing else.

    Of k folds, one is the test split and the next is dev.
    """
    found: Splits = {split: [] for split in ("train", "dev", "test")}
    if isinstance(fold, int) and (k := experiment.k_folds):
        parts = _parts(cases, k)
        for case in cases:
            found[{0: "test", 1: "dev"}.get((parts[case.group] - fold) % k, "train")].append(case)
    else:
        for case in cases:
            if fold is None or (case.topic == fold) == (case.split == "test"):
                found[case.split].append(case)
    if empty := [split for split, own in found.items() if not own]:
        raise InputError(
            f"The corpus {experiment.corpus} has no {' or '.join(empty)} rows. Mark some in its "
            "`split` column, or remove that column to have the rows split."
        )
    pool = [case for case in cases if case.split == "train" or experiment.k_folds]
    found["train"] = _share(found["train"], pool, experiment.train_share)
    return found


def _share(train: list[Case], pool: list[Case], share: float) -> list[Case]:
    """Each fold draws from the `pool` in one order, so that the folds share most rows."""
    order = np.random.default_rng(0).permutation(len(pool))
    turns = {id(pool[at]): turn for turn, at in enumerate(order)}
    drawn = np.argsort([turns[id(case)] for case in train])[: ceil(share * len(train))]
    return [train[at] for at in sorted(drawn)]


def _parts(cases: Sequence[Case], k: int) -> dict[str, int]:
    """Each group's part: the largest groups go first, each to the smallest part so far."""
    groups = Counter(case.group for case in cases)
    if len(groups) < k:
        raise InputError(f"k_folds is {k}, but there are only {len(groups)} targets or topics.")
    sizes, parts = [0] * k, {}
    for group, size in groups.most_common():
        parts[group] = sizes.index(min(sizes))
        sizes[parts[group]] += size
    return parts
