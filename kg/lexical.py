"""Lexical knowledge (LK, ARK §3.3): synonyms and a definition for each content lemma."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import pyarrow as pa

from kg.lexicon import Lexicon
from kg.settings import ConceptSettings
from kg.text import Word, phrases, tokenise

WORDS = pa.list_(pa.string())
ENTRY = pa.struct({"lemma": pa.string(), "synonyms": WORDS, "definition": WORDS})


def lexical_knowledge(pairs: pa.Table, lexicon: Lexicon, settings: ConceptSettings) -> pa.Table:
    """`id` and `lk`: an entry for each distinct content lemma of the pair that the lexicon has."""

    @cache
    def entry(lemma: str) -> dict[str, Any] | None:
        if (sense := lexicon.sense(lemma)) is None:
            return None
        definition = tokenise([sense.definition])[0]
        return {"lemma": lemma, "synonyms": sense.synonyms, "definition": definition}

    def lemmas(runs: list[list[Word]]) -> Iterator[str]:
        return (word.lemma for run in runs for word in run if not word.stop)

    sources, targets = (phrases(pairs[unit].to_pylist(), settings) for unit in ("source", "target"))
    rows = [
        list(filter(None, map(entry, dict.fromkeys(lemmas(source + target)))))
        for source, target in zip(sources, targets, strict=True)
    ]
    return pa.table({"id": pairs["id"], "lk": pa.array(rows, pa.list_(ENTRY))})
