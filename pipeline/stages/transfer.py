"""Join one corpus's train and dev rows with another's test rows."""

import pyarrow as pa
import pyarrow.compute as pc

from kg import store
from kg.errors import InputError
from pipeline import layout
from pipeline.corpora.table import GROUP_ROWS, report_overlap
from pipeline.params import section
from pipeline.params.data import TransferEntry


def run(name: str) -> None:
    entry = section(TransferEntry, "transfer", name)
    files = [layout.table("corpus", corpus) for corpus in (entry.train, entry.test)]
    train, test = (store.read_table(file, "corpus") for file in files)
    train, test = (
        train.filter(pc.field("split") != "test"),
        test.filter(pc.field("split") == "test"),
    )
    if unknown := sorted({*test["label"].to_pylist()} - {*train["label"].to_pylist()}):
        raise InputError(f"{entry.test} has labels that {entry.train} lacks: {', '.join(unknown)}.")
    corpus = pa.concat_tables([train, test], promote_options="default")
    report_overlap(corpus)
    trained, tested = map(store.read_stamp, files)
    origin = store.stamp("corpus", **trained.made_from, test=tested.made_from)
    store.write_table(corpus, layout.table("corpus", name), origin, group_rows=GROUP_ROWS)
