"""ConceptNet's assertions: five unquoted tab-separated fields, the last one JSON."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from kg.errors import InputError
from kg.files import open_bytes
from kg.formats.edges import BLOCK_BYTES, SCHEMA, Damage

FIELDS = ["uri", "relation", "head", "tail", "info"]
ENGLISH = "/c/en/"
# Inside a JSON string the quotation marks would be escaped, so this matches only the key.
WEIGHT = r'"weight": ?(?P<weight>-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)'


def read(path: Path) -> Iterator[pa.RecordBatch]:
    damage = Damage(path, "ConceptNet assertions")

    def skip(row: csv.InvalidRow) -> str:
        if row.text.strip():
            damage.lines += 1
            damage.add(1, row.text)
        return "skip"

    with open_bytes(path) as stream:
        try:
            for block in csv.open_csv(
                stream,
                csv.ReadOptions(column_names=FIELDS, block_size=BLOCK_BYTES),
                csv.ParseOptions(delimiter="\t", quote_char=False, invalid_row_handler=skip),
                csv.ConvertOptions(
                    include_columns=FIELDS[1:], column_types=dict.fromkeys(FIELDS, pa.string())
                ),
            ):
                damage.lines += len(block)
                yield _english_edges(block, damage)
        except pa.ArrowInvalid as error:
            raise InputError(f"{path} is not a UTF-8 file of assertions ({error}).") from None
    damage.judge()


def _english_edges(block: pa.RecordBatch, damage: Damage) -> pa.RecordBatch:
    english = pc.and_(*(pc.starts_with(block[end], ENGLISH) for end in ("head", "tail")))
    block = block.filter(pc.and_(english, pc.not_equal(block["relation"], "/r/ExternalURL")))
    weight = pc.struct_field(pc.extract_regex(block["info"], WEIGHT), 0)
    if weight.null_count:
        damage.add(weight.null_count, block["info"].filter(weight.is_null())[0].as_py())
    head, tail = (
        pc.list_element(pc.split_pattern(block[end], "/", max_splits=4), 3)
        for end in ("head", "tail")
    )
    relation = pc.utf8_slice_codeunits(block["relation"], len("/r/"))
    edges = pa.record_batch([head, relation, tail, weight.cast(pa.float32())], schema=SCHEMA)
    return edges.drop_null()
