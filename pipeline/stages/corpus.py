"""Read a corpus into the one schema."""

from kg import store
from pipeline import layout
from pipeline.corpora.table import GROUP_ROWS, read_corpus
from pipeline.params import section
from pipeline.params.data import CorpusEntry
from pipeline.sources import fetched


def run(name: str) -> None:
    entry = section(CorpusEntry, "corpora", name)
    [source] = fetched("corpus", entry.source)
    corpus = read_corpus([part.path for part in source.parts], source.format, entry)
    origin = store.stamp("corpus", source=source.origin, settings=entry)
    store.write_table(corpus, layout.table("corpus", name), origin, group_rows=GROUP_ROWS)
