"""Store the contextual features of a corpus's units."""

from kg import store
from models.features import store_features
from models.vectors import Vectors
from pipeline import layout
from pipeline.params import section
from pipeline.params.data import FeaturesEntry
from pipeline.sources import fetched


def run(name: str) -> None:
    entry = section(FeaturesEntry, "features", name)
    [source] = fetched("vectors", entry.source)
    vectors = Vectors(layout.output("vectors", entry.vectors))
    corpus = store.read_table(layout.table("corpus", entry.corpus), "corpus")
    units = corpus["source_tokens"].to_pylist() + corpus["target_tokens"].to_pylist()
    files = [part.path for part in source.parts]
    model = files if source.format == "elmo" else source.model or str(source.only_path)
    origin = store.stamp("vectors", **vectors.stamp.made_from, features=source.origin)
    store_features(model, vectors, units, layout.output("vectors", name), origin)
