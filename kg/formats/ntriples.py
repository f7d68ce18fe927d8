"""N-Triples, as DBpedia writes them: including the IRIs that the standard forbids."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kg.errors import InputError
from kg.files import open_bytes
from kg.formats.edges import BLOCK_BYTES, SCHEMA, Damage

NODE = r"<[^>]+>|_:[^\s]+"
EDGE = rf"^(?P<head>{NODE})\s*<(?P<relation>[^>]+)>\s*(?P<tail>{NODE})\s*\.\s*(?:#.*)?$"
NO_EDGE = rf'^(?:#.*|(?:{NODE})\s*<[^>]+>\s*".*"\S*\s*\.\s*(?:#.*)?|)$'
ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\U(000[0-9a-fA-F]{5}|0010[0-9a-fA-F]{4})")
DBPEDIA = r"^<https?://(?:[\w-]+\.)?dbpedia\.org/"


def read(path: Path) -> Iterator[pa.RecordBatch]:
    damage = Damage(path, "N-Triples (one whole triple a line, no prefixes)")
    with open_bytes(path) as stream:
        while block := stream.read(BLOCK_BYTES):
            try:
                text = pa.array([block + stream.readline(BLOCK_BYTES)]).cast(pa.string())
            except pa.ArrowInvalid:
                raise InputError(f"{path} is not UTF-8. Save it as UTF-8.") from None
            lines = pc.split_pattern(pc.utf8_rtrim(text, "\n"), "\n").flatten()
            yield _edges(pc.utf8_trim(lines, "\ufeff \t\r"), damage)
    damage.judge()


def _edges(lines: pa.Array, damage: Damage) -> pa.RecordBatch:
    damage.lines += len(lines)
    triples = pc.extract_regex(lines, EDGE)
    others = lines.filter(triples.is_null())
    if malformed := others.filter(pc.invert(pc.match_substring_regex(others, NO_EDGE))):
        damage.add(len(malformed), malformed[0].as_py())
    head, relation, tail = (column.dictionary_encode() for column in triples.drop_null().flatten())

    def names(nodes: pa.DictionaryArray) -> pa.Array:
        return _names(nodes.dictionary).take(nodes.indices)

    def at_dbpedia(nodes: pa.DictionaryArray) -> pa.Array:
        return pc.match_substring_regex(nodes.dictionary, DBPEDIA).take(nodes.indices)

    # DBpedia's links to other sites stay whole: all those that end in index.html are not one thing.
    outside = pc.and_not(at_dbpedia(head), at_dbpedia(tail))
    addresses = pc.utf8_trim(tail.dictionary, "<>").take(tail.indices)
    tails = pc.if_else(outside, addresses, names(tail))
    weights = np.ones(len(head), np.float32)
    return pa.record_batch([names(head), names(relation), tails, weights], schema=SCHEMA)


def _names(terms: pa.Array) -> pa.Array:
    """All that follows `/resource/`, or else the end of the IRI; with escapes undone."""
    iris = pc.utf8_trim(terms, "<>")
    parts = pc.split_pattern(iris, "/resource/", max_splits=1)
    names = parts.values.take(pc.subtract(parts.offsets[1:], 1))
    plain = pc.equal(pc.list_value_length(parts), 1)
    ends = pc.replace_substring_regex(names.filter(plain), r"^.*[/#]([^/#]+)/?$", r"\1")
    names = pc.replace_with_mask(names, plain, ends)
    escaped = pc.or_(pc.match_substring(names, "%"), pc.match_substring(names, "\\"))
    decoded = [_unescaped(name) for name in names.filter(escaped).to_pylist()]
    return pc.replace_with_mask(names, escaped, pa.array(decoded, pa.string()))


def _unescaped(name: str) -> str:
    name = ESCAPE.sub(lambda match: chr(int(match[1] or match[2], 16)), name)
    # Old dumps write a character past U+FFFF as two escaped surrogates.
    name = name.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return unquote(name, errors="backslashreplace")
