"""Graph formats. Each reader turns a file into the same stream of Arrow edge batches."""

from collections.abc import Callable, Iterator
from pathlib import Path

import pyarrow as pa

from kg.files import open_bytes, plain_suffix
from kg.formats import conceptnet, ntriples, triples, wordnet
from kg.settings import GraphFormat

READERS: dict[GraphFormat, Callable[[Path], Iterator[pa.RecordBatch]]] = {
    "conceptnet": conceptnet.read,
    "ntriples": ntriples.read,
    "triples": triples.read,
    "wordnet": wordnet.read,
}


def format_of(path: Path) -> GraphFormat:
    """Tell the format from the file's name and first lines."""
    suffix = plain_suffix(path)
    if path.is_dir() or suffix == ".zip":
        return "wordnet"
    if suffix in (".nt", ".ttl"):
        return "ntriples"
    with open_bytes(path) as stream:
        top = stream.read(1 << 16).replace(b"\0", b"")
    if b"/a/[" in top and b"/r/" in top:
        return "conceptnet"
    return "ntriples" if b"> <http" in top else "triples"
