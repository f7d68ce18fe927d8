"""The ways to choose a pair's paths."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from kg import own
from kg.errors import InputError
from kg.paths.subgraph import Chosen, Pair, Path
from kg.settings import PathSettings

Ranker = Callable[[Pair, PathSettings], Chosen]
# A user's ranker: from the source, the target and the candidates to a score for each candidate.
Scorer = Callable[[str, str, Sequence[Path]], Sequence[float]]


def ranker_of(name: str) -> Ranker:
    if own.is_own(name):
        return partial(by_own, own.load(name))
    if name == "relevance":
        from kg.paths.relevance import by_relevance

        return by_relevance
    return {"closeness": by_closeness, "random": at_random}[name]


def by_closeness(pair: Pair, settings: PathSettings) -> Chosen:
    paths = pair.subgraph.candidates(pair.top_source, pair.top_target, settings.max_hops)
    return pair.subgraph.best(paths, pair.subgraph.closeness(paths), settings.top_k)


def at_random(pair: Pair, settings: PathSettings) -> Chosen:
    """Draws from the paths between all concepts, seeded by the pair and not by its place."""
    paths = pair.subgraph.candidates(pair.source, pair.target, settings.max_hops)
    concepts = pair.subgraph.nodes[np.concatenate([pair.source, pair.target])]
    drawn = np.random.default_rng([settings.seed, *concepts]).permutation(len(paths))
    paths = paths[drawn[: settings.top_k]]
    return pair.subgraph.best(paths, pair.subgraph.closeness(paths), settings.top_k)


def by_own(score: Scorer, pair: Pair, settings: PathSettings) -> Chosen:
    """Scores closeness's candidates, each of which comes with its closeness."""
    paths = pair.subgraph.candidates(pair.top_source, pair.top_target, settings.max_hops)
    candidates = list(map(pair.subgraph.path, paths, pair.subgraph.closeness(paths), strict=True))
    scores = np.array(score(*pair.texts, candidates) if candidates else [], float)
    if scores.shape != (len(paths),) or not np.isfinite(scores).all():
        raise InputError(
            f"The ranker {settings.ranker} must return a list with one finite number for each of "
            f"the {len(paths)} candidates."
        )
    return pair.subgraph.best(paths, scores, settings.top_k)
