"""Reading dumps into numbered edges. Memory holds the names; the edges wait on disk."""

import logging
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import feather
from tqdm import tqdm

from kg import spill, store
from kg.errors import InputError, choices
from kg.formats import READERS
from kg.formats.edges import REDIRECT
from kg.settings import GraphFormat, GraphSettings

log = logging.getLogger(__name__)

EDGE = np.dtype(
    [("head", "i4"), ("relation", "i4"), ("tail", "i4"), ("weight", "f4"), ("source", "i4")]
)


@dataclass(frozen=True)
class Dump:
    """One file of a source. Each edge keeps the source's name."""

    source: str
    path: Path
    format: GraphFormat
    sha256: str


@dataclass(frozen=True)
class Read:
    """Edges and redirects over numbers, which are places in `names`, `relations` and `sources`."""

    edges: list[Path]  # a file for each block
    redirects: np.ndarray
    names: pa.Array
    relations: list[str]
    sources: list[str]


class Numbering:
    """Numbers names in the order in which they come. Each call hashes all known names again."""

    def __init__(self) -> None:
        self.names = pa.array([], pa.string())

    def __call__(self, *columns: pa.ChunkedArray) -> np.ndarray:
        """(columns, rows)."""
        known = len(self.names)
        chunks = [self.names, *(chunk for column in columns for chunk in column.chunks)]
        encoded = pa.chunked_array(chunks).dictionary_encode()
        self.names = encoded.chunk(0).dictionary
        numbers = np.concatenate([chunk.indices.to_numpy() for chunk in encoded.chunks])
        return numbers[known:].reshape(len(columns), -1)


def read_dumps(dumps: Sequence[Dump], settings: GraphSettings, work: Path) -> Read:
    """Each dump becomes a folder in `work`, and one that has its folder is not read again."""
    numberings = {"nodes": Numbering(), "relations": Numbering()}
    sources = list(dict.fromkeys(dump.source for dump in dumps))
    shards = [work / str(number) for number in range(len(dumps))]
    for dump, shard in zip(dumps, shards, strict=True):
        if shard.exists():
            log.info("resuming: %s has been read", dump.path)
            for name, numbering in numberings.items():
                added = feather.read_table(shard / name)["name"]
                numbering.names = pa.concat_arrays([numbering.names, *added.chunks])
            continue
        known = {name: len(numbering.names) for name, numbering in numberings.items()}
        with store.replacing(shard) as draft:
            draft.mkdir()
            source = sources.index(dump.source)
            _write_blocks(dump, source, settings.drop_relations, draft, **numberings)
            for name, numbering in numberings.items():
                added = pa.table({"name": numbering.names[known[name] :]})
                feather.write_feather(added, draft / name, "uncompressed")

    found = numberings["relations"].names.to_pylist()
    for name in set(settings.drop_relations).difference(found):
        raise InputError(f"There is no relation {name!r} to drop; {choices(name, found)}")
    edges, redirects = (
        [file for shard in shards for file in sorted(shard.glob(f"*.{kind}"))]
        for kind in ("edges", "redirects")
    )
    joined = np.concatenate([np.empty(0, EDGE), *(np.fromfile(file, EDGE) for file in redirects)])
    return Read(edges, joined, numberings["nodes"].names, found, sources)


def _write_blocks(
    dump: Dump,
    source: int,
    dropped: Sequence[str],
    folder: Path,
    *,
    nodes: Numbering,
    relations: Numbering,
) -> None:
    def of(block: np.ndarray, names: Sequence[str]) -> np.ndarray:
        return np.isin(relations.names.to_pylist(), names)[block["relation"]]

    for number, table in enumerate(_ahead(_tables(dump))):
        block = np.empty(len(table), EDGE)
        block["head"], block["tail"] = nodes(table["head"], table["tail"])
        [block["relation"]] = relations(table["relation"])
        block["weight"], block["source"] = table["weight"].to_numpy(), source
        block = block.compress(~of(block, dropped))
        redirect = of(block, [REDIRECT])
        for kind, rows in (("edges", ~redirect), ("redirects", redirect)):
            (folder / f"{number:05}.{kind}").write_bytes(block.compress(rows).tobytes())


def _tables(dump: Dump) -> Iterator[pa.Table]:
    """The dump's edges in blocks that are large enough to be worth numbering."""
    batches: list[pa.RecordBatch] = []
    found = waiting = 0
    with tqdm(desc=dump.path.name, unit=" edges", unit_scale=True, disable=None) as progress:
        for batch in READERS[dump.format](dump.path):
            progress.update(len(batch))
            batches.append(batch)
            found, waiting = found + len(batch), waiting + len(batch)
            if waiting >= spill.BLOCK_ROWS:
                yield pa.Table.from_batches(batches)
                batches, waiting = [], 0
    if waiting:
        yield pa.Table.from_batches(batches)
    if not found:
        log.warning("%s has no %s edges.", dump.path, dump.format)


def _ahead(tables: Iterator[pa.Table]) -> Iterator[pa.Table]:
    """Parse the next table in a thread, mostly outside the GIL, while this one is numbered."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, tables, None)
        while (table := coming.result()) is not None:
            coming = pool.submit(next, tables, None)
            yield table
