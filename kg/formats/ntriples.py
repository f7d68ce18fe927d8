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

# The form that dumps have. Any other line with an edge is first rewritten to it, which is slower.
PLAIN = r"^<[^>]+> <[^>]+> <[^>]+> \.$"
NODE = r"(?:<([^>]+)>|(_:[^\s>]+))"
START, END = r"^[\x{feff}\s]*", r"\s*(?:#.*)?$"
EDGE = rf"{START}{NODE}\s*<([^>]+)>\s*{NODE}\s*\.{END}"
NO_EDGE = rf'{START}(?:{NODE}\s*<[^>]+>\s*".*"\S*\s*\.)?{END}'
ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\U(000[0-9a-fA-F]{5}|0010[0-9a-fA-F]{4})")
DBPEDIA = r"^https?://(?:[\w-]+\.)?dbpedia\.org/"


def read(path: Path) -> Iterator[pa.RecordBatch]:
    damage = Damage(path, "N-Triples (one whole triple a line, no prefixes)")
    with open_bytes(path) as stream:
        while block := stream.read(BLOCK_BYTES):
            block += stream.readline(BLOCK_BYTES)
            if b"\r" in block:
                block = b"\n".join(block.splitlines())
            try:
                text = pa.array([block]).cast(pa.string())
            except pa.ArrowInvalid:
                raise InputError(f"{path} is not UTF-8. Save it as UTF-8.") from None
            lines = pc.split_pattern(text, "\n").flatten()
            yield _edges(_plain_lines(lines[:-1] if lines[-1].as_py() == "" else lines, damage))
    damage.judge()


def _plain_lines(lines: pa.Array, damage: Damage) -> pa.Array:
    """The lines that hold an edge, in the plain form."""
    damage.lines += len(lines)
    plain = pc.match_substring_regex(lines, PLAIN)
    others = lines.filter(pc.invert(plain))
    if not others:
        return lines
    others = others.filter(pc.invert(pc.match_substring_regex(others, NO_EDGE)))
    edge = pc.match_substring_regex(others, EDGE)
    if malformed := others.filter(pc.invert(edge)):
        damage.add(len(malformed), malformed[0].as_py())
    rewritten = pc.replace_substring_regex(others.filter(edge), EDGE, r"<\1\2> <\3> <\4\5> .")
    return pa.concat_arrays([lines.filter(plain), rewritten])


def _edges(lines: pa.Array) -> pa.RecordBatch:
    inner = pc.binary_slice(lines.view(pa.binary()), len("<"), -len("> .")).view(pa.string())
    iris = pc.split_pattern(inner, "> <")
    head, relation, tail = (pc.list_element(iris, i).dictionary_encode() for i in range(3))

    def names(nodes: pa.DictionaryArray) -> pa.Array:
        return _names(nodes.dictionary).take(nodes.indices)

    def at_dbpedia(nodes: pa.DictionaryArray) -> pa.Array:
        return pc.match_substring_regex(nodes.dictionary, DBPEDIA).take(nodes.indices)

    # DBpedia's links to other sites stay whole: all those that end in index.html are not one thing.
    outside = pc.and_not(at_dbpedia(head), at_dbpedia(tail))
    tails = pc.replace_with_mask(names(tail), outside, tail.filter(outside).dictionary_decode())
    weights = np.ones(len(head), np.float32)
    return pa.record_batch([names(head), names(relation), tails, weights], schema=SCHEMA)


def _names(iris: pa.Array) -> pa.Array:
    """All that follows `/resource/`, or else the end of the IRI; with escapes undone."""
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
