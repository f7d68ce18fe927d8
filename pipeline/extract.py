"""From a file of pairs to their paths, in one pass and with no workspace."""

import tempfile
from collections.abc import Mapping
from functools import partial
from itertools import chain, islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from kg import store
from kg.errors import InputError
from kg.graph import Graph
from kg.linking import add_concepts
from kg.paths.selection import select_paths
from kg.paths.subgraphs import add_subgraphs
from kg.settings import ConceptSettings, PathSettings
from pipeline.corpora.readers import read_table
from pipeline.corpora.table import GROUP_ROWS, pairs_table
from pipeline.params.data import DaskSettings
from pipeline.shards import map_table


def find_paths(
    pairs: pa.Table, graph: Graph, concepts: ConceptSettings, paths: PathSettings
) -> pa.Table:
    return select_paths(add_subgraphs(add_concepts(pairs, graph, concepts), graph), graph, paths)


def extract_paths(
    file: Path,
    graph: Graph,
    output: Path,
    *,
    columns: Mapping[str, str],
    concepts: ConceptSettings,
    paths: PathSettings,
    dask: DaskSettings,
) -> None:
    if output.suffix != ".parquet":
        raise InputError(
            f"{output}: paths are stored as Parquet. Give a name that ends in .parquet."
        )
    if output.exists():
        try:
            store.read_stamp(output, "paths")
        except InputError:
            raise InputError(f"{output} exists and holds no paths. Choose another name.") from None
    if output.resolve() == file.resolve():
        raise InputError(f"{output} is the input. Choose another name.")
    rows = read_table(file, "pairs", columns)
    if not (first := list(islice(rows, GROUP_ROWS))):
        raise InputError(f"{file} has a header but no rows.")
    pairs = {"file": file.name, "sha256": store.sha256(file), "columns": columns}
    origin = store.stamp("paths", pairs=pairs, graph=graph.stamp, concepts=concepts, settings=paths)
    output.parent.mkdir(parents=True, exist_ok=True)
    # Beside the output, where a cluster's workers can read it too.
    with tempfile.TemporaryDirectory(prefix=f".{output.name}.", dir=output.parent) as scratch:
        given = Path(scratch, "pairs.parquet")
        with pq.ParquetWriter(given, pairs_table(first).schema) as writer:
            groups = chain([first], iter(lambda: list(islice(rows, GROUP_ROWS)), []))
            for number, group in enumerate(groups):
                writer.write_table(pairs_table(group, start=1 + number * GROUP_ROWS))
        step = partial(find_paths, graph=graph, concepts=concepts, paths=paths)
        map_table(step, given, output, origin, dask, beside=output)
