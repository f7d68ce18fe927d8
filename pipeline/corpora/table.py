"""Rows as the one table that all later stages read."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

import pyarrow as pa

from kg.errors import InputError
from kg.text import point_out_other_languages, token_columns
from pipeline.corpora import readers
from pipeline.corpora.labels import LABELS, SPLITS, drawn_splits, normalised, spellings_of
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
        },
        schema=pa.schema(dict.fromkeys(["id", "source", "target"], pa.string())),
    )


def table_of(pairs: Iterable[tuple[str, str]]) -> pa.Table:
    """`pairs_table` for texts that come from no file."""
    rows = []
    for number, pair in enumerate(pairs, 1):
        texts = () if isinstance(pair, str) else tuple(pair)
        if len(texts) != 2 or not all(isinstance(text, str) for text in texts):
            raise InputError(f"Pair {number} must be two texts, not {pair!r:.80}.")
        rows.append(Row(f"Pair {number}", *texts))
    return pairs_table(rows)


def read_corpus(paths: Sequence[Path], format: str, entry: CorpusEntry) -> pa.Table:
    """The labelled pairs, with each unit's tokens."""
    table = corpus_table(readers.read_rows(paths, format, entry), entry)
    for name, column in token_columns(table).items():
        table = table.append_column(name, column)
    return table


def corpus_table(rows: Sequence[Row], entry: CorpusEntry) -> pa.Table:
    """The pairs with `label`, `split` and `group`."""
    require_units(rows, entry.task)
    labels = normalised(rows, "label", spellings_of(entry.labels) or LABELS[entry.task])
    given = any(row.split is not None for row in rows)
    splits = normalised(rows, "split", SPLITS) if given else drawn_splits(rows, entry.seed)
    table = pairs_table(rows).append_column("label", [labels]).append_column("split", [splits])
    report_overlap(table)
    point_out_other_languages([row.source for row in rows], "the corpus")
    if rows[0].explanation is not None:
        table = table.append_column("explanation", [[row.explanation for row in rows]])
    return table.append_column("group", [[row.group or row.target for row in rows]])


def require_units(rows: Sequence[Row], task: str) -> None:
    if row := next((row for row in rows if not row.whole), None):
        needed = " and a ".join(readers.UNIT_COLUMNS[task])
        raise InputError(f"{row.place}: a row needs a {needed}. Fill it in or remove it.")


def report_overlap(corpus: pa.Table) -> None:
    rows = corpus.select(["source", "target", "split"]).to_pylist()
    trained, tested = (
        [(row["source"], row["target"]) for row in rows if row["split"] == split]
        for split in ("train", "test")
    )
    if repeated := sum(map(set(trained).__contains__, tested)):
        log.warning("%d of the %d test rows also occur in train.", repeated, len(tested))
