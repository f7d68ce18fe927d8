"""A table of head, relation, tail and an optional weight, with or without a header."""

import math
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from kg.errors import InputError
from kg.formats.edges import SCHEMA, Edge, batched
from kg.tables import Sheet, read_sheet

COLUMNS = (
    ("head", "subject", "source", "from", "node1", "entity1", "src", "h"),
    ("relation", "predicate", "rel", "property", "type", "relationship", "label", "edge", "r"),
    ("tail", "object", "target", "to", "node2", "entity2", "dst", "t"),
)
ENOUGH_TO_TELL = 10


def read(path: Path) -> Iterator[pa.RecordBatch]:
    sheet = read_sheet(path, COLUMNS, headerless=SCHEMA.names)
    return batched(_edges(sheet) if sheet.headed else _without_stray_header(path, _edges(sheet)))


def _without_stray_header(path: Path, edges: Iterator[Edge]) -> Iterator[Edge]:
    """A header of unknown names reads as a lone edge of the only relation that is used once."""
    yield (first := next(edges))
    names, relations = set(first[:3]), Counter[str]()
    for edge in edges:
        yield edge
        if not names.isdisjoint(edge):
            yield from edges
            return
        relations[edge[1]] += 1
    if relations.total() >= ENOUGH_TO_TELL and min(relations.values()) > 1:
        raise InputError(
            f"{path}: cannot tell whether {', '.join(first[:3])} is a triple or a header. "
            "Make the file's first line the header 'head, relation, tail'."
        )


def _edges(sheet: Sheet) -> Iterator[Edge]:
    places = [next(sheet.header.index(n) for n in names if n in sheet.header) for names in COLUMNS]
    weight_at = sheet.header.index("weight") if "weight" in sheet.header else None
    for line, cells in sheet.rows:
        head, relation, tail = ("_".join(cells[place].split()) for place in places)
        if not (head and relation and tail):
            raise InputError(
                f"{sheet.place} {line}: a triple needs a head, a relation and a tail. Fill it in, "
                "or put the header 'head, relation, tail' under the file's title."
            )
        written = "" if weight_at is None else cells[weight_at].strip()
        try:
            weight = float(written.replace(",", ".") or 1)
        except ValueError:
            weight = math.nan
        if not math.isfinite(weight):
            raise InputError(f"{sheet.place} {line}: the weight {written!r} is not a number.")
        yield head, relation, tail, weight
