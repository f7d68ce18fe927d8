"""Building a graph folder from dumps."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from tqdm import tqdm

from kg import store
from kg.errors import InputError
from kg.formats import READERS
from kg.formats.edges import REDIRECT
from kg.graph import RELATED_TO, Graph, Ids, key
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


class Numbering:
    """Numbers names in the order in which they come."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = defaultdict(count().__next__)

    def __call__(self, names: pa.Array) -> Ids:
        encoded = names.dictionary_encode()
        distinct = encoded.dictionary.to_numpy(zero_copy_only=False)
        numbers = np.fromiter(map(self.numbers.__getitem__, distinct), np.int32, len(distinct))
        return numbers[encoded.indices.to_numpy()]

    def names(self) -> pa.Array:
        return pa.array(list(self.numbers), pa.large_string())


def build_graph(dumps: Sequence[Dump], folder: Path, settings: GraphSettings) -> Graph:
    """Join the dumps into one graph. Equal edges become one; self-loops and lone nodes go."""
    files = [{"source": d.source, "file": d.path.name, "sha256": d.sha256} for d in dumps]
    origin = store.stamp("graph", files=files, settings=settings)
    sources = list(dict.fromkeys(dump.source for dump in dumps))
    with store.new_folder(folder, origin) as draft:
        edges, redirects, names, relations = _read(dumps, sources, settings)
        meant = _follow(redirects, len(names))
        edges["head"], edges["tail"] = meant[edges["head"]], meant[edges["tail"]]
        edges = edges[edges["head"] != edges["tail"]]
        if not len(edges):
            listed = ", ".join(str(dump.path) for dump in dumps)
            raise InputError(f"No edge joins two different nodes in {listed}. Check the format.")

        by_name = pc.sort_indices(relations).to_numpy()
        relations, edges["relation"] = relations.take(by_name), _ranks(by_name)[edges["relation"]]
        edges = _distinct(edges)
        nodes, name_ranks = _node_order(edges, names)
        ids = np.full(len(names), -1, np.int32)
        ids[nodes] = np.arange(len(nodes))
        edges["head"], edges["tail"] = ids[edges["head"]], ids[edges["tail"]]
        edges = edges[np.argsort(_joined(edges["head"], edges["tail"]), kind="stable")]

        tables = {
            "nodes": {"id": ids[nodes], "name": names.take(nodes).cast(pa.string())},
            "relations": {"id": np.arange(len(relations)), "name": relations.cast(pa.string())},
            "keys": _keys(names, ids[meant]),
            "edges": {
                "head": edges["head"],
                "tail": edges["tail"],
                "relation": relations.take(edges["relation"]),
                "weight": edges["weight"],
                "source": pa.DictionaryArray.from_arrays(edges["source"], sources),
            },
        }
        for name, columns in tables.items():
            store.write_table(pa.table(columns), draft / f"{name}.parquet", origin)
        del tables
        np.save(draft / "name_ranks.npy", name_ranks)
        np.save(
            draft / "triples.npy",
            np.stack([edges[end] for end in ("head", "relation", "tail")], axis=1),
        )
        for name, array in _adjacency(edges, len(nodes), relations.to_pylist()).items():
            np.save(draft / f"{name}.npy", array)
    log.info("%s: %s nodes, %s edges", folder, f"{len(nodes):,}", f"{len(edges):,}")
    return Graph(folder)


def _read(
    dumps: Sequence[Dump], sources: list[str], settings: GraphSettings
) -> tuple[np.ndarray, np.ndarray, pa.Array, pa.Array]:
    """The numbered edges and redirects, then the names of the nodes and of the relations."""
    nodes, relations = Numbering(), Numbering()
    dropped = pa.array(settings.drop_relations, pa.string())
    edges, redirects = [np.empty(0, EDGE)], [np.empty((0, 2), np.int32)]
    for dump in dumps:
        with tqdm(desc=dump.path.name, unit=" edges", unit_scale=True, disable=None) as progress:
            for batch in READERS[dump.format](dump.path):
                progress.update(len(batch))
                batch = batch.filter(pc.invert(pc.is_in(batch["relation"], value_set=dropped)))
                ends = np.stack([nodes(batch["head"]), nodes(batch["tail"])], axis=1)
                redirect = pc.equal(batch["relation"], REDIRECT).to_numpy(zero_copy_only=False)
                redirects.append(ends[redirect])
                batch = batch.filter(~redirect)
                block = np.empty(len(batch), EDGE)
                block["head"], block["tail"] = ends[~redirect].T
                block["relation"] = relations(batch["relation"])
                block["weight"] = batch["weight"].to_numpy()
                block["source"] = sources.index(dump.source)
                edges.append(block)
    return np.concatenate(edges), np.concatenate(redirects), nodes.names(), relations.names()


def _follow(redirects: np.ndarray, size: int) -> Ids:
    """Where each name's chain of redirects ends. A circular chain redirects nothing."""
    own = np.arange(size, dtype=np.int32)
    step = own.copy()
    step[redirects[:, 0]] = redirects[:, 1]
    end = step
    for _ in range(len(redirects).bit_length()):
        end, before = end[end], end
        if np.array_equal(end, before):
            break
    return np.where(step[end] == end, end, own)


def _joined(high: np.ndarray, low: np.ndarray) -> np.ndarray:
    return high.astype(np.int64) << 32 | low


def _ranks(order: np.ndarray) -> Ids:
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order))
    return ranks


def _firsts(*keys: np.ndarray) -> np.ndarray:
    """Marks the first of each run of equal keys."""
    return np.concatenate([[True], np.any([k[1:] != k[:-1] for k in keys], axis=0)])


def _distinct(edges: np.ndarray) -> np.ndarray:
    """The heaviest of the edges that are equal in head, relation and tail."""
    ends = _joined(edges["head"], edges["tail"])
    edges = edges[np.lexsort((-edges["weight"], edges["relation"], ends))]
    return edges[_firsts(edges["head"], edges["tail"], edges["relation"])]


def _node_order(edges: np.ndarray, names: pa.Array) -> tuple[np.ndarray, Ids]:
    """The names that have an edge, most edges first; and each one's rank by name."""
    counts = sum(np.bincount(edges[end], minlength=len(names)) for end in ("head", "tail"))
    used = np.flatnonzero(counts)
    used = used[pc.sort_indices(names.take(used)).to_numpy()]
    order = np.argsort(-np.take(counts, used), kind="stable")
    return used[order], order.astype(np.int32)


def _keys(names: pa.Array, nodes: Ids) -> dict[str, pa.Array]:
    """The key of each name and alias, with the lowest id, and so the most edges, that has it."""
    known = np.flatnonzero(nodes >= 0)
    known = known[np.argsort(nodes[known], kind="stable")]
    keys = pa.array(map(key, names.take(known).to_numpy(zero_copy_only=False)), pa.string())
    encoded = keys.dictionary_encode()
    _, first = np.unique(encoded.indices.to_numpy(), return_index=True)
    return {"key": encoded.dictionary, "node": pa.array(nodes[known[first]])}


def _adjacency(edges: np.ndarray, size: int, relations: list[str]) -> dict[str, np.ndarray]:
    """CSR, with the edge that a path shows: not RelatedTo, heaviest, first by name, forward."""
    vague = np.array([relation == RELATED_TO for relation in relations])[edges["relation"]]
    steps = np.concatenate(
        [_joined(edges["head"], edges["tail"]), _joined(edges["tail"], edges["head"])]
    )
    shown = np.concatenate([2 * edges["relation"], 2 * edges["relation"] + 1])
    order = np.lexsort((shown, np.tile(-edges["weight"], 2), np.tile(vague, 2), steps))
    order = order[_firsts(steps[order])]
    steps = steps[order]
    return {
        "offsets": steps.searchsorted(np.arange(size + 1, dtype=np.int64) << 32),
        "neighbours": steps.astype(np.int32),
        "shown": shown[order],
    }
