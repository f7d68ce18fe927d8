"""WordNet as a graph over words, under ConceptNet's names for the relations."""

from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path
from typing import Any

import pyarrow as pa

from kg.formats.edges import batched
from kg.wordnet import open_wordnet

SYNSET_LINKS = {
    "hypernyms": "IsA",
    "instance_hypernyms": "InstanceOf",
    "part_holonyms": "PartOf",
    "member_holonyms": "PartOf",
    "substance_meronyms": "MadeOf",
    "entailments": "Entails",
    "causes": "Causes",
    "similar_tos": "SimilarTo",
    "topic_domains": "HasContext",
    "attributes": "RelatedTo",
    "also_sees": "RelatedTo",
}
LEMMA_LINKS = {
    "antonyms": "Antonym",
    "pertainyms": "DerivedFrom",
    "derivationally_related_forms": "RelatedTo",
}


def read(path: Path) -> Iterator[pa.RecordBatch]:
    synsets = open_wordnet(path).all_synsets()
    edges = (edge for synset in synsets for edge in _edges(synset))
    return batched((head.lower(), relation, tail.lower(), 1.0) for head, relation, tail in edges)


def _edges(synset: Any) -> Iterator[tuple[str, str, str]]:
    for head, tail in combinations(synset.lemma_names(), 2):
        yield head, "Synonym", tail
    for link, relation in SYNSET_LINKS.items():
        for other in getattr(synset, link)():
            for head, tail in product(synset.lemma_names(), other.lemma_names()):
                yield head, relation, tail
    for lemma, (link, relation) in product(synset.lemmas(), LEMMA_LINKS.items()):
        for other in getattr(lemma, link)():
            yield lemma.name(), relation, other.name()
