"""The stored graph: Parquet tables, with memory-mapped arrays beside them.

Nodes are numbered by falling number of edges, then by name. So a node's neighbours with a lower
id are its busier ones, and a hub has few of those: the kernels rely on it.
"""

from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from kg import store

Ids = NDArray[np.int32]
Offsets = NDArray[np.int64]

RELATED_TO = "RelatedTo"
SEPARATORS = str.maketrans(dict.fromkeys(" -\u2010\u2011", "_"))


def key(name: str) -> str:
    """The form in which text meets a name."""
    return name.casefold().translate(SEPARATORS)


class Graph:
    """A graph folder, opened without reading it. It is pickled as its path."""

    def __init__(self, folder: str | Path) -> None:
        self.stamp = store.read_stamp(Path(folder), "graph")
        self.folder = Path(folder).resolve()
        # (edges, 3): head, relation, tail.
        self.triples: Ids = self._array("triples")
        # The undirected simple graph as CSR; each node's neighbours ascend.
        self.offsets: Offsets = self._array("offsets")
        self.neighbours: Ids = self._array("neighbours")
        # Beside each neighbour, the edge that a path shows: 2 * relation, + 1 if it points back.
        self.shown: Ids = self._array("shown")
        # Each node's place in the order of names, for breaking ties.
        self.name_ranks: Ids = self._array("name_ranks")

    def __len__(self) -> int:
        return len(self.name_ranks)

    def __reduce__(self) -> tuple[Callable[..., Graph], tuple[Path, int]]:
        return _reopened, (self.folder, (self.folder / store.STAMP_FILE).stat().st_mtime_ns)

    @cached_property
    def names(self) -> pa.StringArray:
        return self._table("nodes")["name"].combine_chunks()

    @cached_property
    def relations(self) -> list[str]:
        return list(self._table("relations")["name"].to_pylist())

    @cached_property
    def _keys(self) -> pa.Table:
        return self._table("keys")

    def find(self, keys: Iterable[str]) -> dict[str, int]:
        """The node of each key that has one. One pass over all keys: ask for many at once."""
        wanted = pa.array(list(keys), pa.string())
        found = self._keys.filter(pc.is_in(self._keys["key"], value_set=wanted))
        return dict(zip(found["key"].to_pylist(), found["node"].to_pylist(), strict=True))

    def named(self, ids: pa.ListArray) -> pa.ListArray:
        """Lists of node ids as lists of names."""
        return pa.ListArray.from_arrays(ids.offsets, self.names.take(ids.values))

    def step(self, start: int, end: int) -> tuple[str, bool]:
        """The relation shown between two neighbours, and whether `start` is its head."""
        first = self.offsets[start]
        place = first + self.neighbours[first : self.offsets[start + 1]].searchsorted(np.int32(end))
        relation, backward = divmod(int(self.shown[place]), 2)
        return self.relations[relation], not backward

    def _array(self, name: str) -> np.ndarray:
        return np.asarray(np.load(self.folder / f"{name}.npy", mmap_mode="r"))

    def _table(self, name: str) -> pa.Table:
        return pq.ParquetFile(self.folder / f"{name}.parquet").read()


@lru_cache(maxsize=2)
def _reopened(folder: Path, _written: int) -> Graph:
    """A worker reads a graph's names once, not for each task, until the graph is rebuilt."""
    return Graph(folder)
