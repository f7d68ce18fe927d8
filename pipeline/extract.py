"""From a file of pairs to their paths, in one pass and with no workspace."""

import logging
import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from kg import own, store
from kg.errors import InputError
from kg.graph import Graph
from kg.linking import add_concepts, point_out_few_concepts
from kg.paths.selection import select_paths
from kg.paths.subgraphs import add_subgraphs
from kg.settings import ConceptSettings, PathSettings
from kg.text import point_out_other_languages
from pipeline.corpora.readers import read_table, task_of
from pipeline.corpora.table import GROUP_ROWS, pairs_table
from pipeline.params.data import DaskSettings
from pipeline.shards import map_table

log = logging.getLogger(__name__)


def path_settings(origin: Mapping[str, Any]) -> tuple[ConceptSettings, PathSettings]:
    """The settings behind a table of paths, whether the stages or `argkg paths` made it."""
    stage = next(store.stamps_within(origin, "concepts"), None)
    concepts = stage.made_from["settings"] if stage else origin["concepts"]
    settings = PathSettings(**origin["settings"])
    if own.code(settings.ranker).get("code") != origin.get("code"):
        log.warning(
            "The ranker %s has been edited since it chose the stored paths.", settings.ranker
        )
    return ConceptSettings(**concepts), settings


def find_paths(
    pairs: pa.Table, graph: Graph, concepts: ConceptSettings, paths: PathSettings
) -> pa.Table:
    return select_paths(add_subgraphs(add_concepts(pairs, graph, concepts), graph), graph, paths)


def find_paths_in_threads(
    pairs: pa.Table, graph: Graph, concepts: ConceptSettings, paths: PathSettings
) -> pa.Table:
    step = partial(find_paths, graph=graph, concepts=concepts, paths=paths)
    size = DaskSettings().shard_size
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        shards = (pairs[at : at + size] for at in range(0, len(pairs) or 1, size))
        return pa.concat_tables(threads.map(step, shards))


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
    store.require_other(output, file)
    store.require_replaceable(output, "paths")
    rows = read_table(file, task_of(file, columns, "pairs"), columns)
    if not (first := list(islice(rows, GROUP_ROWS))):
        raise InputError(f"{file} has a header but no rows.")
    pairs = {"file": file.name, "sha256": store.sha256(file), "columns": columns}
    point_out_other_languages([row.source for row in first], file)
    made_from = {"graph": graph.stamp, "concepts": concepts, "settings": paths}
    origin = store.stamp(
        "paths", pairs=pairs, **made_from, places=[graph.folder], **own.code(paths.ranker)
    )
    # Beside the output, where a cluster's workers can read it too.
    with store.scratch_folder(output) as scratch:
        given = scratch / "pairs.parquet"
        with pq.ParquetWriter(given, pairs_table(first).schema) as writer:
            groups = chain([first], iter(lambda: list(islice(rows, GROUP_ROWS)), []))
            for number, group in enumerate(groups):
                writer.write_table(pairs_table(group, start=1 + number * GROUP_ROWS))
        step = partial(find_paths, graph=graph, concepts=concepts, paths=paths)
        map_table(step, given, output, origin, dask, beside=output)
    point_out_few_concepts(output, graph)
