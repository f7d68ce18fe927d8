"""Labels and splits, however they are spelt."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import get_close_matches

import numpy as np

from kg.errors import InputError
from pipeline.corpora.readers import Row

FOR = ("support", "supports", "supporting", "pro", "for", "favor", "favour", "argument_for")
AGAINST = (
    "attack",
    "attacks",
    "attacking",
    "con",
    "contra",
    "counter",
    "against",
    "argument_against",
)
NEITHER = ("none", "neither", "neutral", "unrelated", "no_argument", "non_argument")
LABELS = {
    "pairs": {"support": FOR, "attack": AGAINST, "unrelated": NEITHER},
    "stance": {"pro": FOR, "con": AGAINST, "none": NEITHER},
}
SPLITS = {
    "train": ("train", "training"),
    "dev": ("dev", "development", "val", "valid", "validation"),
    "test": ("test", "testing"),
}
RARE = 3
SHARES = {"train": 0.7, "dev": 0.1, "test": 0.2}


def spellings_of(labels: Sequence[str]) -> dict[str, Sequence[str]]:
    """Declared labels. A standard one keeps those of its spellings that are not declared too."""
    standard = LABELS["pairs"] | LABELS["stance"] | {"argument": FOR + AGAINST}
    declared = set(map(_plain, labels))
    return {
        label: (label, *(form for form in standard.get(label, ()) if _plain(form) not in declared))
        for label in labels
    }


def labels_in(rows: Sequence[Row], task: str) -> tuple[str, ...]:
    """The standard labels and a file's own, less likely slips: rare ones, or near another."""
    names = {_plain(form): name for name, forms in LABELS[task].items() for form in forms}
    given = [row.label.strip() for row in rows if row.label and row.label.strip()]
    counts = Counter(map(_plain, given))
    for label in sorted(dict.fromkeys(given), key=lambda label: -counts[_plain(label)]):
        plain = _plain(label)
        near = get_close_matches(plain, list(names), cutoff=0.8) and counts[plain] < len(given) / 20
        if counts[plain] >= RARE and not near:
            names.setdefault(plain, label)
    return tuple(dict.fromkeys(name for plain, name in names.items() if plain in counts))


def normalised(
    rows: Sequence[Row], column: str, spellings: Mapping[str, Sequence[str]]
) -> list[str]:
    """The column's values under their standard names."""
    known = {_plain(spelling): name for name, forms in spellings.items() for spelling in forms}
    values = [known.get(_plain(getattr(row, column) or "")) for row in rows]
    if None in values:
        row = rows[values.index(None)]
        given = getattr(row, column)
        problem = f"the {column} {given!r} is unknown" if given else f"there is no {column}"
        cure = ", or declare your own as `labels`" if column == "label" else ""
        raise InputError(f"{row.place}: {problem}. Use {', '.join(spellings)}{cure}.")
    return list(map(str, values))


def _plain(spelling: str) -> str:
    return re.sub(r"\s|(?<=\w)[_-](?=\w)", "", spelling).casefold()


def drawn_splits(rows: Sequence[Row], seed: int) -> list[str]:
    """70/10/20 as nearly as whole targets allow, with at least one target in each split."""
    targets = [" ".join(row.target.split()).casefold() for row in rows]
    sizes = Counter(targets)
    if len(sizes) < len(SHARES):
        raise InputError(
            f"{rows[0].place}: {len(sizes)} targets or topics are too few to keep train, dev and "
            "test apart. Add a `split` column."
        )
    groups = sorted(sizes)
    groups = [groups[i] for i in np.random.default_rng(seed).permutation(len(groups))]
    room = {split: share * len(rows) for split, share in SHARES.items()}
    split_of: dict[str, str] = {}
    for left, group in zip(range(len(groups), 0, -1), groups, strict=True):
        empty = [split for split in SHARES if split not in split_of.values()] if left <= 3 else []
        split_of[group] = max(empty if len(empty) == left else SHARES, key=room.__getitem__)
        room[split_of[group]] -= sizes[group]
    return [split_of[target] for target in targets]
