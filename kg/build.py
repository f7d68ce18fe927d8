"""Building a graph folder from dumps, a block of edges at a time."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from kg import spill, store
from kg.dumps import EDGE, Dump, Read, read_dumps
from kg.errors import InputError
from kg.graph import RELATED_TO, Graph, Ids, key
from kg.settings import GraphSettings
from kg.spill import ArrayWriter, Buckets

log = logging.getLogger(__name__)

LABELS = pa.dictionary(pa.int32(), pa.string())
EDGES = pa.schema(
    {
        "head": pa.int32(),
        "tail": pa.int32(),
        "relation": LABELS,
        "weight": pa.float32(),
        "source": LABELS,
    }
)


def build_graph(
    dumps: Sequence[Dump], folder: Path, settings: GraphSettings, *, work: Path | None = None
) -> Graph:
    """Join the dumps into one graph. Equal edges become one; self-loops and lone nodes go.

    With `work`, a folder for these dumps and settings alone, a build that was cut off resumes.
    """
    files = [{"source": d.source, "file": d.path.name, "sha256": d.sha256} for d in dumps]
    origin = store.stamp("graph", files=files, settings=settings)
    with store.new_folder(folder, origin) as draft:
        read = read_dumps(dumps, settings, work or draft.parent)
        meant = _follow(read.redirects, len(read.names))
        edges, counts, relations = _distinct(read, meant, draft)
        if not edges.count:
            listed = ", ".join(str(dump.path) for dump in dumps)
            raise InputError(f"No edge joins two different nodes in {listed}. Check the format.")

        nodes, name_ranks = _node_order(counts, read.names)
        ids = np.full(len(read.names), -1, np.int32)
        ids[nodes] = np.arange(len(nodes))
        numbers = {name: number for number, name in enumerate(relations)}
        relation_ids = np.array([numbers.get(name, -1) for name in read.relations], np.int32)
        tables = {
            "nodes": {"id": ids[nodes], "name": read.names.take(nodes)},
            "relations": {"id": np.arange(len(relations)), "name": relations},
            "keys": _keys(read.names, ids[meant]),
        }
        for name, columns in tables.items():
            store.write_table(pa.table(columns), draft / f"{name}.parquet", origin)
        np.save(draft / "name_ranks.npy", name_ranks)
        steps = _steps(edges, ids, relation_ids, counts[nodes], draft)
        _write_edges(steps, len(nodes), relations, read.sources, draft, origin)
    log.info("%s: %s nodes, %s edges", folder, f"{len(nodes):,}", f"{edges.count:,}")
    return Graph(folder)


def _follow(redirects: np.ndarray, size: int) -> Ids:
    """Where each name's chain of redirects ends. A circular chain redirects nothing."""
    own = np.arange(size, dtype=np.int32)
    step = own.copy()
    step[redirects["head"]] = redirects["tail"]
    end = step
    for _ in range(len(redirects).bit_length()):
        end, before = end[end], end
        if np.array_equal(end, before):
            break
    return np.where(step[end] == end, end, own)


def _distinct(read: Read, meant: Ids, scratch: Path) -> tuple[Buckets, np.ndarray, list[str]]:
    """The heaviest of equal edges; how many each name has; and their relations, sorted."""
    count = sum(file.stat().st_size for file in read.edges) // EDGE.itemsize
    by_head, buckets = Buckets(scratch, EDGE), count // spill.BLOCK_ROWS + 1
    for block in (np.fromfile(file, EDGE) for file in read.edges):
        block["head"], block["tail"] = meant[block["head"]], meant[block["tail"]]
        block = block.compress(block["head"] != block["tail"])
        by_head.add(block, block["head"] % buckets)
    edges, counts = Buckets(scratch, EDGE), np.zeros(len(meant), np.int64)
    used = np.zeros(len(read.relations), bool)
    for block in by_head.drain():
        block = _sorted(block, lambda tied: (tied["relation"], -tied["weight"], tied["source"]))
        block = block.compress(_firsts(block, "head", "tail", "relation"))
        counts += np.bincount(np.append(block["head"], block["tail"]), minlength=len(counts))
        used[block["relation"]] = True
        edges.add(block)
    return edges, counts, sorted(read.relations[number] for number in np.flatnonzero(used))


def _sorted(edges: np.ndarray, ties: Callable[[np.ndarray], tuple[np.ndarray, ...]]) -> np.ndarray:
    """By head and tail; the few parallel edges then by the keys that `ties` gives for them."""
    edges = edges.take((edges["head"].astype(np.int64) << 32 | edges["tail"]).argsort())
    first = _firsts(edges, "head", "tail")
    places = np.flatnonzero(~(first & np.append(first[1:], True)))
    tied = edges.take(places)
    edges[places] = tied.take(np.lexsort((tied["head"], tied["tail"], *ties(tied))[::-1]))
    return edges


def _firsts(edges: np.ndarray, *fields: str) -> np.ndarray:
    """Marks the first of each run of edges that are equal in the fields."""
    return np.append(True, np.any([edges[f][1:] != edges[f][:-1] for f in fields], axis=0))


def _node_order(counts: np.ndarray, names: pa.Array) -> tuple[np.ndarray, Ids]:
    """The names that have an edge, most edges first; and each one's rank by name."""
    used = np.flatnonzero(counts)
    used = used[pc.sort_indices(names.take(used)).to_numpy()]
    order = np.argsort(-counts[used], kind="stable")
    return used[order], order.astype(np.int32)


def _keys(names: pa.Array, nodes: Ids) -> dict[str, pa.Array]:
    """The key of each name and alias, with the lowest id, and so the most edges, that has it."""
    known = np.flatnonzero(nodes >= 0)
    known = known[np.argsort(nodes[known], kind="stable")]
    keys = pa.array(map(key, names.take(known).to_numpy(zero_copy_only=False)), pa.string())
    encoded = keys.dictionary_encode()
    _, first = np.unique(encoded.indices.to_numpy(), return_index=True)
    return {"key": encoded.dictionary, "node": pa.array(nodes[known[first]])}


def _steps(edges: Buckets, ids: Ids, relations: Ids, counts: np.ndarray, scratch: Path) -> Buckets:
    """Each edge from both its ends, in buckets of ascending heads; `relation` is as in `shown`."""
    steps, bucket_of = Buckets(scratch, EDGE), (counts.cumsum() // spill.BLOCK_ROWS).astype("u2")
    for block in edges.drain():
        ends, shown = (ids[block["head"]], ids[block["tail"]]), 2 * relations[block["relation"]]
        for backward, (head, tail) in enumerate((ends, ends[::-1])):
            block["head"], block["tail"], block["relation"] = head, tail, shown + backward
            steps.add(block, bucket_of[head])
    return steps


def _write_edges(
    steps: Buckets,
    size: int,
    relations: list[str],
    sources: list[str],
    folder: Path,
    origin: store.Stamp,
) -> None:
    vague = np.repeat([relation == RELATED_TO for relation in relations], 2)
    degrees = np.zeros(size + 1, np.int64)
    schema = store.stamped(EDGES, origin)
    with (
        pq.ParquetWriter(folder / "edges.parquet", schema, use_dictionary=EDGES.names[2:]) as table,
        ArrayWriter(folder / "triples.npy", 3) as triples,
        ArrayWriter(folder / "neighbours.npy") as neighbours,
        ArrayWriter(folder / "shown.npy") as shown,
    ):
        for block in steps.drain():
            # A path shows the first: not RelatedTo, then the heaviest, first by name, forward.
            block = _sorted(block, lambda t: (vague[t["relation"]], -t["weight"], t["relation"]))
            simple = block.compress(_firsts(block, "head", "tail"))
            neighbours.write(simple["tail"])
            shown.write(simple["relation"])
            degrees[1:] += np.bincount(simple["head"], minlength=size)

            block = block.compress(block["relation"] % 2 == 0)
            block["relation"] //= 2
            triples.write(np.column_stack([block["head"], block["relation"], block["tail"]]))
            columns = {name: pa.array(block[name]) for name in EDGES.names}
            for name, labels in (("relation", relations), ("source", sources)):
                columns[name] = pa.DictionaryArray.from_arrays(columns[name], labels)
            table.write_table(pa.table(columns, schema))
    np.save(folder / "offsets.npy", degrees.cumsum())
