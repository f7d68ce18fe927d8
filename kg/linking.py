"""Text into concepts: the nodes that its n-grams name."""

from collections import Counter
from collections.abc import Iterator, Sequence

import pyarrow as pa

from kg.graph import Graph
from kg.settings import ConceptSettings
from kg.text import Word, phrases

UNITS = ("source", "target")


def link(texts: Sequence[str], graph: Graph, settings: ConceptSettings) -> list[Counter[int]]:
    """Each text's concepts in order of appearance, with how often each occurs."""
    distinct = list(dict.fromkeys(texts))
    mentions = [
        [keys for run in runs for keys in _mentions(run, settings.max_words)]
        for runs in phrases(distinct, settings)
    ]
    nodes = graph.find({key for found in mentions for keys in found for key in keys})
    concepts = {
        text: Counter(
            nodes[lemmas] if lemmas in nodes else nodes[surface]
            for lemmas, surface in found
            if lemmas in nodes or surface in nodes
        )
        for text, found in zip(distinct, mentions, strict=True)
    }
    return [concepts[text] for text in texts]


def _mentions(run: list[Word], max_words: int) -> Iterator[tuple[str, str]]:
    """The lemma key and surface key of each n-gram, with and without its inner stop words."""
    for start, first in enumerate(run):
        if first.stop:
            continue
        for end in range(start + 1, min(start + max_words, len(run)) + 1):
            whole = run[start:end]
            if whole[-1].stop:
                continue
            content = [word for word in whole if not word.stop]
            for words in (whole, content) if len(content) < len(whole) else (whole,):
                yield "_".join([w.lemma for w in words]), "_".join([w.surface for w in words])


def add_concepts(pairs: pa.Table, graph: Graph, settings: ConceptSettings) -> pa.Table:
    """The pairs' `id`, `source` and `target`, with each unit's concepts: names, ids and counts."""
    table = pairs.select(["id", *UNITS])
    linked = link([text for unit in UNITS for text in pairs[unit].to_pylist()], graph, settings)
    for unit, concepts in zip(UNITS, (linked[: len(pairs)], linked[len(pairs) :]), strict=True):
        ids = pa.array([list(found) for found in concepts], pa.list_(pa.int32()))
        counts = pa.array([list(found.values()) for found in concepts], pa.list_(pa.int32()))
        table = table.append_column(f"{unit}_concepts", graph.named(ids))
        table = table.append_column(f"{unit}_ids", ids).append_column(f"{unit}_counts", counts)
    return table
