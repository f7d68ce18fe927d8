"""Text into concepts: the nodes that its n-grams name."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from kg.errors import InputError
from kg.graph import Graph
from kg.settings import ConceptSettings
from kg.text import Word, phrases

log = logging.getLogger(__name__)

UNITS = ("source", "target")
MAX_CONCEPTS = 1500


@dataclass(frozen=True)
class Linked:
    """A text's concepts in order of appearance, and its content words that are part of none."""

    concepts: Counter[int]
    unmatched: list[str]


def link(texts: Sequence[str], graph: Graph, settings: ConceptSettings) -> list[Linked]:
    distinct = list(dict.fromkeys(texts))
    mentions = [
        [keys for run in runs for keys in _mentions(run, settings.max_words)]
        for runs in phrases(distinct, settings)
    ]
    nodes = graph.find({key for found in mentions for keys in found for key in keys})

    def linked(found: list[tuple[str, str]]) -> Linked:
        known = [keys for keys in found if keys[0] in nodes or keys[1] in nodes]
        covered = {word for _, surface in known for word in surface.split("_")}
        return Linked(
            Counter(nodes[lemmas if lemmas in nodes else surface] for lemmas, surface in known),
            [word for _, word in found if word.isalpha() and word not in covered],
        )

    results = dict(zip(distinct, map(linked, mentions), strict=True))
    return [results[text] for text in texts]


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
    halves = linked[: len(pairs)], linked[len(pairs) :]
    for id, source, target in zip(pairs["id"], *halves, strict=True):
        if (count := len(source.concepts.keys() | target.concepts.keys())) > MAX_CONCEPTS:
            raise InputError(
                f"The pair {id} has {count:,} concepts, and the limit is {MAX_CONCEPTS:,}. "
                "Split its texts into sentences or paragraphs."
            )
    for unit, half in zip(UNITS, halves, strict=True):
        ids = pa.array([list(found.concepts) for found in half], pa.list_(pa.int32()))
        counts = pa.array([list(found.concepts.values()) for found in half], pa.list_(pa.int32()))
        table = table.append_column(f"{unit}_concepts", graph.named(ids))
        table = table.append_column(f"{unit}_ids", ids).append_column(f"{unit}_counts", counts)
    unmatched = [
        list(dict.fromkeys(s.unmatched + t.unmatched)) for s, t in zip(*halves, strict=True)
    ]
    return table.append_column("unmatched", pa.array(unmatched, pa.list_(pa.string())))


def point_out_few_concepts(table: Path, graph: Graph) -> None:
    """Judged by the first rows of a stored table of concepts or paths."""
    columns = ["source_concepts", "target_concepts", "unmatched"]
    rows = next(pq.ParquetFile(table).iter_batches(1000, columns=columns))
    *concepts, unmatched = (len(rows[name].flatten()) for name in columns)
    if unmatched > 4 * sum(concepts):
        log.warning(
            "%s matches almost none of the text: %d concepts, and %d words that are none. "
            "Check its language and its names.",
            *(graph.folder, sum(concepts), unmatched),
        )
