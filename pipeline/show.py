"""Cached pairs in plain text: each one, a summary of them, and what changed between two runs."""

import logging
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kg.errors import InputError
from pipeline import render
from pipeline.cache import Cache

log = logging.getLogger(__name__)

Row = dict[str, Any]
UNITS = ("source", "target")


def lines(row: Row) -> Iterator[str]:
    fields = [("pair", row["id"])] if "id" in row else []
    fields += [(name, row[name]) for name in (*UNITS, "label") if name in row]
    if "paths" in row:
        fields += [
            ("concepts", f"{', '.join(row['top_source'])} | {', '.join(row['top_target'])}"),
            ("subgraph", f"{row['subgraph_nodes']:,} nodes, {row['subgraph_edges']:,} edges"),
            *([] if row["paths"] else [("path", "none")]),
        ]
    return render.fields([*fields, *render.knowledge(row)])


def summary(cache: Cache, places: np.ndarray, count: int) -> Row:
    """Shares run from 0 to 1. A hub is a node inside a path."""
    table = cache.table
    paths = table["paths"].combine_chunks()
    chosen = np.isin(paths.value_parent_indices(), places)
    rows, paths = paths.value_parent_indices().to_numpy()[chosen], paths.flatten().filter(chosen)
    concepts = paths.field("concepts")
    names, offsets = concepts.values, concepts.offsets.to_numpy()
    inner = np.ones(len(names), bool)
    inner[offsets[:-1]] = inner[offsets[1:] - 1] = False

    def holds(unit: str, ends: np.ndarray) -> np.ndarray:
        """Whether the unit of each path's pair has that end among its concepts."""
        own, own_rows = cache.names(f"{unit}_concepts")
        found = pc.index_in(names.take(ends), own.dictionary).fill_null(-1).to_numpy()
        width = len(own.dictionary) + 1
        return np.isin(rows * width + found, own_rows * width + own.indices.to_numpy())

    # A path runs from a source concept to a target concept: one shared end puts both in one unit.
    one_unit = holds("target", offsets[:-1]) | holds("source", offsets[1:] - 1)
    found = {
        "pairs": len(places),
        "with_a_path": len(np.unique(rows)) / max(1, len(places)),
        "paths": len(paths),
        "ends_in_one_unit": float(one_unit.sum()) / max(1, len(paths)),
        "hubs": _commonest(names.filter(inner), count),
        "relations": _commonest(paths.field("relations").flatten(), count),
    }
    if "unmatched" in table.column_names:
        found["unmatched"] = _commonest(pc.list_flatten(table["unmatched"].take(places)), count)
    return found


def _commonest(names: pa.Array, count: int) -> dict[str, int]:
    counts = pc.value_counts(names).sort("ascending", by="values")
    return dict(
        Counter({row["values"]: row["counts"] for row in counts.to_pylist()}).most_common(count)
    )


def summary_lines(found: Row) -> Iterator[str]:
    listed = [
        (name, ", ".join(f"{each} {count:,}" for each, count in found[name].items()) or "none")
        for name in ("hubs", "relations", "unmatched")
        if name in found
    ]
    pairs = f"{found['pairs']:,}; {found['with_a_path']:.1%} have a path"
    paths = f"{found['paths']:,}; {found['ends_in_one_unit']:.1%} have both ends in one unit"
    return render.fields([("pairs", pairs), ("paths", paths), *listed], width=10)


def changes(before: Cache, after: Cache, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places in each cache of the pairs whose concepts or paths differ. Texts pair them up.

    `places` are the rows of `after` to look at. Scores alone are no change.
    """

    def knowledge(cache: Cache) -> pa.Array:
        paths = cache.table["paths"].combine_chunks()
        fields = (paths.values.field(n) for n in ("concepts", "relations", "forward"))
        parts = [pc.binary_join(part.cast(pa.list_(pa.string())), " ") for part in fields]
        lists = [
            pa.ListArray.from_arrays(paths.offsets, pc.binary_join_element_wise(*parts, " ")),
            *(cache.table[f"{unit}_concepts"].combine_chunks() for unit in UNITS),
        ]
        return pc.binary_join_element_wise(*(pc.binary_join(each, "\t") for each in lists), "\n")

    old, new = (pc.binary_join_element_wise(*c.table.select(UNITS), "\0") for c in (before, after))
    twins = pc.index_in(new.take(places), old).fill_null(-1).to_numpy()
    if len(places) and twins.max() < 0:
        raise InputError(f"{before.file} and {after.file} have no pair in common.")
    if lone := np.count_nonzero(twins < 0):
        log.warning("%d pairs are not in %s.", lone, before.file)
    twins, places = twins[twins >= 0], places[twins >= 0]
    differ = np.asarray(pc.not_equal(knowledge(before).take(twins), knowledge(after).take(places)))
    return twins[differ], places[differ]


def change(before: Row, after: Row) -> Row:
    """The concepts and the paths that a pair lost and gained."""

    def items(row: Row) -> dict[str, list[str]]:
        concepts = dict.fromkeys(row["source_concepts"] + row["target_concepts"])
        return {"concepts": list(concepts), "paths": list(map(render.path_text, row["paths"]))}

    old, new = items(before), items(after)
    return {name: after[name] for name in ("id", *UNITS)} | {
        way: {kind: [item for item in ours[kind] if item not in theirs[kind]] for kind in ours}
        for way, ours, theirs in (("lost", old, new), ("gained", new, old))
    }


def change_lines(found: Row) -> Iterator[str]:
    fields = [("pair", found["id"]), *((unit, found[unit]) for unit in UNITS)]
    for way in ("lost", "gained"):
        concepts = ", ".join(found[way]["concepts"])
        fields += [(way, text) for text in (concepts, *found[way]["paths"]) if text]
    return render.fields(fields if fields[3:] else [*fields, ("changed", "the order alone")])
