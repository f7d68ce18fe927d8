"""Predict EK and SKP*."""

import pyarrow as pa
import pyarrow.compute as pc

from kg import store
from kg.enrich import Frequencies, concepts_of, enrich
from kg.lexicon import Lexicon
from models.completion import Completer, Encoded
from models.vectors import Vectors
from pipeline import layout
from pipeline.params import section
from pipeline.params.data import EnrichEntry
from pipeline.sources import fetched


def run(name: str) -> None:
    entry = section(EnrichEntry, "enrich", name)
    model = layout.output("completion", entry.completion)
    trained = store.read_stamp(model, "completion")
    vectors = Vectors(layout.output("vectors", trained.made_from["settings"]["vectors"]))
    [lexicon] = fetched("lexicon")
    completer = Completer.load(model, vectors, Lexicon(lexicon.only_path))
    paths = store.read_table(layout.table("paths", name), "paths")
    splits = store.read_table(layout.table("corpus", entry.corpus), "corpus")["split"]

    frequencies = Frequencies.of(paths.filter(pc.equal(splits, "train")))
    enriched = enrich(paths, Encoded(completer, concepts_of(paths)), frequencies, entry)

    origin = store.stamp(
        "enrich",
        paths=store.read_stamp(layout.table("paths", name)),
        completion=trained,
        settings=entry,
        training_units=frequencies.units,
    )
    store.write_table(enriched, layout.table("enrich", name), origin)
    counts = {"concept": list(frequencies.concepts), "units": list(frequencies.concepts.values())}
    store.write_table(
        pa.table(counts), layout.output("enrich", name) / "frequencies.parquet", origin
    )
