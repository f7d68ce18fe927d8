"""Labelling a user's file, a block of rows at a time."""

import csv
import json
import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from tqdm import tqdm

from kg import store
from kg.errors import InputError
from kg.tables import column_name, original, read_sheet
from kg.text import point_out_other_languages
from pipeline.corpora.readers import open_table, task_of
from pipeline.model import Model
from pipeline.sheets import as_text

log = logging.getLogger(__name__)

ROWS_AT_ONCE = 2048
Block = list[list[Any]]


def predict_file(model: Model, file: Path, output: Path, columns: Mapping[str, str]) -> None:
    """The file's rows in order, with `prediction`, `probability` and each label's `p_`."""
    task = task_of(file, columns, model.card.task)
    sheet, rows = open_table(file, task, columns)
    added = ["prediction", "probability", *(f"p_{label}" for label in model.labels)]
    names = _distinct(sheet.names, added)

    def blocks() -> Iterator[Block]:
        done = empty = 0
        with tqdm(desc="predict", unit=" rows", disable=None) as progress:
            while block := list(islice(rows, ROWS_AT_ONCE)):
                pairs = [(row.source, row.target) for row, _ in block if row.whole]
                if not done:
                    point_out_other_languages([source for source, _ in pairs], file)
                found = (
                    [p.label, p.probability, *p.probabilities.values()]
                    for p in model.predict(pairs)
                )
                yield [
                    [*cells, *(next(found) if row.whole else [None] * len(added))]
                    for row, cells in block
                ]
                done, empty = done + len(block), empty + len(block) - len(pairs)
                progress.update(len(block))
        if not done:
            raise InputError(f"{file} has a header but no rows.")
        if empty:
            log.warning(
                "%d of %d rows lack one of their two texts, and so a prediction.", empty, done
            )

    with store.replacing(output) as draft:
        match output.suffix.lower():
            case ".csv":
                _write_csv(blocks(), names, draft)
            case ".jsonl":
                _write_lines(blocks(), names, draft)
            case _:
                typed = file.suffix.lower() == ".parquet"
                types = pq.read_schema(file).types if typed else [pa.string()] * len(sheet.names)
                types += [pa.string(), *[pa.float64()] * (len(added) - 1)]
                origin = store.stamp(
                    "labelled", model=store.read_stamp(model.folder), file=file.name
                )
                schema = store.stamped(pa.schema(zip(names, types, strict=True)), origin)
                _write_parquet(blocks(), schema, draft, typed=typed)


def require_writable(output: Path, file: Path) -> None:
    """A file is replaced only if it holds predictions."""
    if output.suffix.lower() not in (".parquet", ".csv", ".jsonl"):
        raise InputError(f"{output}: give a name that ends in .parquet, .csv or .jsonl.")
    store.require_other(output, file)
    if output.exists():
        with suppress(InputError):
            read_sheet(output, [["prediction"], ["probability"]])
            return
        raise InputError(f"{output} exists and holds no predictions. Choose another name.")


def _distinct(own: Sequence[str], added: Sequence[str]) -> list[str]:
    """The user's columns, renamed where one has no name or that of an added one; then those."""
    taken, names = set(map(column_name, [*own, *added])), []
    for number, name in enumerate(own, 1):
        if not name.strip() or column_name(name) in map(column_name, added):
            renamed = name.strip() or f"column {number}"
            while column_name(renamed := f"input_{renamed}") in taken:
                pass
            log.info("Your column %r is kept as %r.", name, renamed)
            name = renamed
        names.append(name)
    return [*names, *added]


def _write_csv(blocks: Iterable[Block], names: Sequence[str], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(map(as_text, names))
        for block in blocks:
            writer.writerows([as_text(c) if isinstance(c, str) else c for c in r] for r in block)


def _write_lines(blocks: Iterable[Block], names: Sequence[str], path: Path) -> None:
    with path.open("w", encoding="utf-8") as stream:
        for row in (row for block in blocks for row in block):
            record = dict(zip(names, map(original, row), strict=True))
            print(json.dumps(record, default=str), file=stream)


def _write_parquet(blocks: Iterable[Block], schema: pa.Schema, path: Path, *, typed: bool) -> None:
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        for block in blocks:
            columns = [list(map(original, c) if typed else c) for c in zip(*block, strict=True)]
            writer.write_table(pa.table(columns, schema=schema))
