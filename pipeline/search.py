"""Argument search, as in TACAM's Figure 1: retrieve, classify, and fold near-duplicates."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from kg.errors import InputError
from pipeline import render
from pipeline.documents import WORD, Hit, Place
from pipeline.model import Model

SIDES = {"pro": ("pro", "support"), "con": ("con", "attack")}
# Two sentences on one side are one argument if they share this much of their words.
OVERLAP = 0.7
SHOWN_PLACES = 3


@dataclass(frozen=True)
class Argument:
    """`sources` are the places of the sentence, and of the near-duplicates in `variants`."""

    sentence: str
    probability: float
    sources: list[Place]
    variants: list[str]


def arguments(topic: str, hits: Sequence[Hit], model: Model) -> dict[str, list[Argument]]:
    """For pro and con, likeliest first."""
    if not all(set(labels) & set(model.labels) for labels in SIDES.values()):
        raise InputError(
            f"{model.folder} predicts {', '.join(model.labels)}. "
            "Search needs a model with the labels pro and con, or support and attack."
        )
    predictions = model.predict((hit.text, topic) for hit in hits)
    ranked = sorted(zip(hits, predictions, strict=True), key=lambda pair: -pair[1].probability)
    return {
        side: _folded([(hit, found.probability) for hit, found in ranked if found.label in labels])
        for side, labels in SIDES.items()
    }


def _folded(ranked: Sequence[tuple[Hit, float]]) -> list[Argument]:
    kept: list[tuple[set[str], Argument]] = []
    for hit, probability in ranked:
        words = set(WORD.findall(hit.text.casefold()))
        alike = (one for own, one in kept if len(own & words) >= OVERLAP * len(own | words))
        if argument := next(alike, None):
            argument.sources.extend(hit.places)
            argument.variants.append(hit.text)
        else:
            kept.append((words, Argument(hit.text, probability, list(hit.places), [])))
    return [argument for _, argument in kept]


def lines(found: Mapping[str, Sequence[Argument]]) -> Iterator[str]:
    for side, listed in found.items():
        yield side.upper() if listed else f"{side.upper()}: none found"
        for argument in listed:
            places = [f"{p.document}, sentence {p.sentence}" for p in argument.sources]
            more = [f"{len(places) - SHOWN_PLACES} more"] * (len(places) > SHOWN_PLACES)
            yield f"{argument.probability:.2f}  {render.plain(argument.sentence)}"
            yield f"      {render.plain('; '.join(places[:SHOWN_PLACES] + more))}"
        yield ""
