"""Look up LK."""

from kg import store
from kg.lexical import lexical_knowledge
from kg.lexicon import Lexicon
from kg.settings import ConceptSettings
from pipeline import layout
from pipeline.params import section
from pipeline.sources import fetched


def run(name: str) -> None:
    settings, corpus = section(ConceptSettings, "concepts"), layout.table("corpus", name)
    [lexicon] = fetched("lexicon")
    found = lexical_knowledge(
        store.read_table(corpus, "corpus"), Lexicon(lexicon.only_path), settings
    )
    origin = store.stamp(
        "lexical", corpus=store.read_stamp(corpus), lexicon=lexicon.origin, settings=settings
    )
    store.write_table(found, layout.table("lexical", name), origin)
