"""Predicted knowledge (ARK §3.3): new edges between two units (EK), and sharper paths (SKP*)."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kg.graph import RELATED_TO
from kg.paths.schema import EDGE, ENRICHED_PATH
from kg.settings import EnrichSettings

ROWS_AT_ONCE = 2048

Row = dict[str, Any]


class RelationPredictor(Protocol):
    @property
    def relations(self) -> Sequence[str]: ...

    def accepts(self, concept: str) -> bool:
        """Whether the concept is short enough to be given a relation."""

    def probabilities(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """(pairs, relations) for each head and tail; 0 for a relation that is ruled out."""


@dataclass(frozen=True)
class Frequencies:
    """In how many of the distinct training units each concept occurs."""

    units: int
    concepts: Counter[str]

    @classmethod
    def of(cls, training: pa.Table) -> Frequencies:
        units = {
            text: concepts
            for unit in ("source", "target")
            for text, concepts in zip(
                training[unit].to_pylist(), training[f"{unit}_concepts"].to_pylist(), strict=True
            )
        }
        return cls(len(units), Counter(name for names in units.values() for name in names))

    def tf_idf(self, concept: str, count: int) -> float:
        return count * (math.log((1 + self.units) / (1 + self.concepts[concept])) + 1)


def concepts_of(paths: pa.Table) -> list[str]:
    """Every concept that `enrich` may ask a predictor about."""
    on_paths = pc.struct_field(pc.list_flatten(paths["paths"]), "concepts")
    lists = (paths["source_concepts"], paths["target_concepts"], on_paths)
    return [name for column in lists for name in pc.list_flatten(column).unique().to_pylist()]


def enrich(
    paths: pa.Table,
    predictor: RelationPredictor,
    frequencies: Frequencies,
    settings: EnrichSettings,
) -> pa.Table:
    """`id`, `skp_star` and `ek` for a table of paths."""
    blocks = (paths[at : at + ROWS_AT_ONCE] for at in range(0, len(paths), ROWS_AT_ONCE))
    return pa.concat_tables(_enrich(block, predictor, frequencies, settings) for block in blocks)


def _enrich(
    paths: pa.Table,
    predictor: RelationPredictor,
    frequencies: Frequencies,
    settings: EnrichSettings,
) -> pa.Table:
    def kept(row: Row, unit: str) -> list[str]:
        found = zip(row[f"{unit}_concepts"], row[f"{unit}_counts"], strict=True)
        ranked = sorted((-frequencies.tf_idf(c, n), c) for c, n in found if predictor.accepts(c))
        return [concept for _, concept in ranked[: settings.top_concepts]]

    used = ["paths", "source_concepts", "source_counts", "target_concepts", "target_counts"]
    rows = paths.select(used).to_pylist()
    tried = [_both_ways(product(kept(row, "source"), kept(row, "target"))) for row in rows]
    vague = _both_ways(
        ends
        for row in rows
        for path in row["paths"]
        for ends, relation in zip(pairwise(path["concepts"]), path["relations"], strict=True)
        if relation == RELATED_TO and all(map(predictor.accepts, ends))
    )
    predicted = _predict(sorted(vague.union(*tried)), predictor, settings.threshold)

    def likeliest(pairs: set[tuple[str, str]], count: int) -> list[Row]:
        edges = sorted(edge for pair in pairs & predicted.keys() for edge in predicted[pair])
        return [
            {"head": head, "relation": relation, "tail": tail, "probability": -negated}
            for negated, head, relation, tail in edges[:count]
        ]

    def sharpened(path: Row) -> Row:
        path["probabilities"] = [None] * len(path["relations"])
        for i, ends in enumerate(pairwise(path["concepts"])):
            if path["relations"][i] == RELATED_TO:
                for edge in likeliest(_both_ways([ends]), 1):
                    path["relations"][i] = edge["relation"]
                    path["forward"][i] = edge["head"] == ends[0]
                    path["probabilities"][i] = edge["probability"]
        path["predicted"] = [probability is not None for probability in path["probabilities"]]
        return path

    skp_star = [[sharpened(path) for path in row["paths"]] for row in rows]
    ek = [likeliest(pairs, settings.top_edges) for pairs in tried]
    return pa.table(
        {
            "id": paths["id"],
            "skp_star": pa.array(skp_star, pa.list_(ENRICHED_PATH)),
            "ek": pa.array(ek, pa.list_(EDGE)),
        }
    )


def _both_ways(pairs: Iterable[tuple[str, str]]) -> set[tuple[str, str]]:
    return {pair for a, b in pairs if a != b for pair in ((a, b), (b, a))}


def _predict(
    pairs: list[tuple[str, str]], predictor: RelationPredictor, threshold: float
) -> dict[tuple[str, str], list[tuple[float, str, str, str]]]:
    """The edges that pass, as (-probability, head, relation, tail), which sorts likeliest first."""
    passed: dict[tuple[str, str], list[tuple[float, str, str, str]]] = {}
    probabilities = predictor.probabilities(pairs)
    for row, column in zip(*np.nonzero(probabilities > threshold), strict=True):
        head, tail = pairs[row]
        edge = (-float(probabilities[row, column]), head, predictor.relations[column], tail)
        passed.setdefault((head, tail), []).append(edge)
    return passed
