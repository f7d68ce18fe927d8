"""Score a ranker's paths against a corpus's explanations."""

import pyarrow.compute as pc

from kg import store
from kg.errors import InputError
from kg.paths.agreement import agreement
from pipeline import layout
from pipeline.extract import path_settings
from pipeline.params import section
from pipeline.params.data import AgreementEntry


def run(name: str) -> None:
    entry = section(AgreementEntry, "agreement", name)
    corpus = store.read_table(layout.table("corpus", entry.corpus), "corpus")
    if "explanation" not in corpus.column_names:
        raise InputError(f"agreement.{name}: the corpus {entry.corpus} has no explanations.")
    file, chosen = layout.table("paths", name), pc.equal(corpus["split"], entry.split)
    concepts, _ = path_settings(store.read_stamp(file, "paths").made_from)
    explanations = corpus["explanation"].filter(chosen).to_pylist()
    found = agreement(store.read_table(file).filter(chosen), explanations, concepts)
    store.write_json(found, layout.run("agreement", name) / "run.json")
