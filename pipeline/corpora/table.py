"""Rows as the one table that all later stages read."""

import logging
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from kg.errors import InputError
from kg.text import tokenise
from pipeline.corpora import readers
from pipeline.corpora.labels import LABELS, SPLITS, drawn_splits, normalised
from pipeline.corpora.readers import Row
from pipeline.params.data import CorpusEntry

log = logging.getLogger(__name__)

# Small row groups let a shard read little more than its own rows.
GROUP_ROWS = 2048


def pairs_table(rows: Sequence[Row], *, start: int = 1) -> pa.Table:
    """`id`, `source` and `target`. A row without an id gets its number, from `start`."""
    return pa.table(
        {
            "id": [row.id or str(number) for number, row in enumerate(rows, start)],
            "source": [row.source for row in rows],
            "target": [row.target for row in rows],
        }
    )


def read_corpus(paths: Sequence[Path], format: str, entry: CorpusEntry) -> pa.Table:
    """The pairs with `label`, `split` and each unit's tokens."""
    rows = readers.read_rows(paths, format, entry)
    for row in rows:
        if not (row.source.strip() and row.target.strip()):
            needed = " and a ".join(readers.UNIT_COLUMNS[entry.task])
            raise InputError(f"{row.place}: a row needs a {needed}. Fill it in or remove it.")

    spellings = {label: (label,) for label in entry.labels} or LABELS[entry.task]
    labels = normalised(rows, "label", spellings)
    given = any(row.split is not None for row in rows)
    splits = normalised(rows, "split", SPLITS) if given else drawn_splits(rows, entry.seed)
    trained = {
        (r.source, r.target) for r, split in zip(rows, splits, strict=True) if split == "train"
    }
    tested = [
        (r.source, r.target) for r, split in zip(rows, splits, strict=True) if split == "test"
    ]
    if repeated := sum(pair in trained for pair in tested):
        log.warning("%d of the %d test rows also occur in train.", repeated, len(tested))

    table = pairs_table(rows).append_column("label", [labels]).append_column("split", [splits])
    for unit in ("source", "target"):
        tokens = pa.array(tokenise(table[unit].to_pylist()), pa.list_(pa.string()))
        table = table.append_column(f"{unit}_tokens", tokens)
    return table
