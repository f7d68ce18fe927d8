"""Finding cached pairs, and printing their knowledge."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kg import store
from kg.errors import InputError, choices
from kg.graph import key
from pipeline import layout

CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]+")


@dataclass(frozen=True)
class Query:
    """A pair must meet every condition that is given."""

    id: str | None = None
    text: str | None = None
    concept: str | None = None
    relation: str | None = None


def open_cache(cache: str | None) -> pa.Table:
    """A table of paths; or a workspace's entry under `knowledge`, with its EK, SKP* and LK."""
    if cache and (cache.endswith(".parquet") or Path(cache).is_file()):
        return store.read_table(Path(cache), "paths")
    names = sorted(file.parent.name for file in layout.DATA.glob("paths/[!.]*/paths.parquet"))
    if not names:
        raise InputError("No paths are cached here. Run `dvc repro`, or name a .parquet of paths.")
    name = cache or (names[0] if len(names) == 1 else "")
    if name not in names:
        raise InputError(f"Name the cache to show; {choices(name, names)}")
    table = store.read_table(layout.table("paths", name), "paths")
    paths = store.read_stamp(layout.table("paths", name)).model_dump()
    corpus = paths["made_from"]["subgraphs"]["made_from"]["concepts"]["made_from"]["corpus"]
    # Only tables made from these very paths, or this very corpus, belong to these rows.
    for stage, input_name, wanted in (("enrich", "paths", paths), ("lexical", "corpus", corpus)):
        files = sorted(layout.DATA.glob(f"{stage}/[!.]*/{stage}.parquet"))
        files = [file for file in files if store.read_stamp(file).made_from[input_name] == wanted]
        if files:
            own = layout.table(stage, name)
            more = store.read_table(own if own in files else files[0]).drop_columns("id")
            table = pa.table(table.columns + more.columns, table.column_names + more.column_names)
    return table


def find(table: pa.Table, query: Query) -> pa.Table:
    if query.id is not None:
        table = table.filter(pc.equal(table["id"], query.id))
    if query.text is not None:
        holds = (
            pc.match_substring(table[u], query.text, ignore_case=True) for u in ("source", "target")
        )
        table = table.filter(pc.or_(*holds))
    if query.concept is not None:
        columns = ["source_concepts", "target_concepts", "paths.concepts"]
        table = _holding(table, columns, query.concept)
    if query.relation is not None:
        table = _holding(
            table, ["paths.relations", "skp_star.relations", "ek.relation"], query.relation
        )
    return table


def _holding(table: pa.Table, columns: list[str], name: str) -> pa.Table:
    """The rows that have the name at any depth of one of the columns, given as `column.field`."""
    found = np.zeros(len(table), bool)
    for column, _, field in (place.partition(".") for place in columns):
        if column not in table.column_names:
            continue
        values, rows = table[column].combine_chunks(), np.arange(len(table))
        while pa.types.is_list(values.type):
            values, rows = values.flatten(), rows[values.value_parent_indices().to_numpy()]
            if pa.types.is_struct(values.type):
                values = pc.struct_field(values, field)
        equal = [each for each in values.unique().to_pylist() if key(each) == key(name)]
        matching = pc.is_in(values, value_set=pa.array(equal, pa.string()))
        found[rows[matching.to_numpy(zero_copy_only=False)]] = True
    return table.filter(found)


def lines(row: dict[str, Any]) -> Iterator[str]:
    """A pair in plain text, with nothing in it that a terminal would act on."""
    paths = row.get("skp_star", row["paths"])
    fields = [
        ("pair", row["id"]),
        *((unit, row[unit]) for unit in ("source", "target")),
        ("concepts", f"{', '.join(row['top_source'])} | {', '.join(row['top_target'])}"),
        ("subgraph", f"{row['subgraph_nodes']:,} nodes, {row['subgraph_edges']:,} edges"),
        *(
            [("path", f"{path['score']:.3f}  {_path(path)}") for path in paths]
            or [("path", "none")]
        ),
        *(
            ("EK", f"{e['head']} {_arrow(e['relation'], True, e['probability'])} {e['tail']}")
            for e in row.get("ek", ())
        ),
        *(("LK", _entry(entry)) for entry in row.get("lk", ())),
    ]
    return (f"{label:<9}{CONTROL.sub(' ', text)}" for label, text in fields)


def _path(path: dict[str, Any]) -> str:
    probabilities = path.get("probabilities", [None] * len(path["relations"]))
    arrows = map(_arrow, path["relations"], path["forward"], probabilities)
    steps = (
        f" {arrow} {concept}" for arrow, concept in zip(arrows, path["concepts"][1:], strict=True)
    )
    return str(path["concepts"][0]) + "".join(steps)


def _arrow(relation: str, forward: bool, probability: float | None) -> str:
    label = relation if probability is None else f"{relation} (predicted, {probability:.2f})"
    return f"-{label}->" if forward else f"<-{label}-"


def _entry(entry: dict[str, Any]) -> str:
    synonyms = f" ({', '.join(entry['synonyms'])})" if entry["synonyms"] else ""
    return f"{entry['lemma']}{synonyms}: {' '.join(entry['definition'])}"
