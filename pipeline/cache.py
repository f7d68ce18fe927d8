"""Cached paths, with all that belongs to their rows; and finding pairs among them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from kg import store
from kg.errors import InputError, choices
from kg.graph import Graph, key
from pipeline import layout
from pipeline.params import section
from pipeline.shelf import around

CONCEPTS = ("source_concepts", "target_concepts", "paths.concepts")
RELATIONS = ("paths.relations", "skp_star.relations", "ek.relation")


@dataclass(frozen=True)
class Query:
    """A pair must meet every condition that is given."""

    id: str | None = None
    text: str | None = None
    concept: str | None = None
    relation: str | None = None
    label: str | None = None


class Cache:
    """A file of paths; or a workspace's entry under `knowledge`, with SKP*, EK, LK and labels."""

    def __init__(self, name: str | None, *, graph: Path | None = None) -> None:
        self.file, self._graph = _file_of(name), graph
        self.stamp = store.read_stamp(self.file, "paths")
        self.origin = self.stamp.made_from
        self.corpus = next(store.stamps_within(self.origin, "corpus"), None)
        self._names: dict[str, tuple[pa.DictionaryArray, np.ndarray]] = {}

    @cached_property
    def table(self) -> pa.Table:
        table = store.read_table(self.file)
        if not self.corpus or self.file != layout.table("paths", self.file.parent.name):
            return table
        # Only tables made from these very paths, or this very corpus, belong to these rows.
        for stage, columns, made_from in (
            ("enrich", ["skp_star", "ek"], self.stamp),
            ("lexical", ["lk"], self.corpus),
            ("corpus", ["label", "split"], self.corpus),
        ):
            own = layout.table(stage, self.file.parent.name)
            files = sorted(layout.DATA.glob(f"{stage}/[!.]*/{stage}.parquet"), key=own.__ne__)
            if file := next((f for f in files if made_from in _stamps(f, made_from.kind)), None):
                more = store.read_table(file, columns=columns)
                table = pa.table(table.columns + more.columns, table.column_names + columns)
        return table

    @cached_property
    def graph(self) -> Graph:
        shelf = around(self.file, also=self.origin.get("places", ()), graph=self._graph)
        return shelf.open_graph(self.origin)

    def predictions(self) -> dict[str, Path]:
        """The tables of the experiments that were trained on these rows, by name."""
        files = sorted(layout.run("train", "").glob("*/predictions.parquet"))
        own = (f for f in files if self.corpus and self.corpus in _stamps(f, "corpus"))
        return {file.parent.name: file for file in own if "row" in pq.read_schema(file).names}

    def rows(self, places: np.ndarray) -> list[dict[str, Any]]:
        return [self.table.slice(at, 1).to_pylist()[0] for at in places]

    def find(self, query: Query) -> np.ndarray:
        """The places of the rows that match."""
        table, found = self.table, np.ones(len(self.table), bool)
        if query.label is not None and "label" not in table.column_names:
            raise InputError(f"{self.file} has no labels. Name an entry under `knowledge`.")
        for column, value in (("id", query.id), ("label", query.label)):
            if value is not None:
                found &= pc.equal(table[column], value).to_numpy()
        if query.text is not None:
            units = (table[unit] for unit in ("source", "target"))
            holds = (pc.match_substring(unit, query.text, ignore_case=True) for unit in units)
            found &= pc.or_(*holds).to_numpy()
        for places, name in ((CONCEPTS, query.concept), (RELATIONS, query.relation)):
            if name is not None:
                found &= self._holding(places, key(name))
        return np.flatnonzero(found)

    def names(self, place: str) -> tuple[pa.DictionaryArray, np.ndarray]:
        """The names at any depth of `column` or `column.field`, and the row of each."""
        if place not in self._names:
            column, _, field = place.partition(".")
            values, rows = self.table[column].combine_chunks(), np.arange(len(self.table))
            while pa.types.is_list(values.type):
                values, rows = values.flatten(), rows[values.value_parent_indices().to_numpy()]
                if pa.types.is_struct(values.type):
                    values = pc.struct_field(values, field)
            self._names[place] = values.dictionary_encode(), rows
        return self._names[place]

    def _holding(self, places: tuple[str, ...], wanted: str) -> np.ndarray:
        found = np.zeros(len(self.table), bool)
        for place in places:
            if place.partition(".")[0] in self.table.column_names:
                names, rows = self.names(place)
                equal = np.array(
                    [key(name) == wanted for name in names.dictionary.to_pylist()], bool
                )
                found[rows[equal[names.indices.to_numpy()]]] = True
        return found


def _file_of(cache: str | None) -> Path:
    if cache and (cache.endswith(".parquet") or Path(cache).is_file()):
        return Path(cache)
    names = sorted(file.parent.name for file in layout.DATA.glob("paths/[!.]*/paths.parquet"))
    if not names:
        raise InputError("No paths are cached here. Run `dvc repro`, or name a .parquet of paths.")
    # With several, the first that the params list is the usual one.
    listed = section(dict[str, Any], "knowledge") if len(names) > 1 and not cache else names
    name = cache or next((name for name in listed if name in names), "")
    if name not in names:
        raise InputError(f"Name the cache; {choices(name, names)}")
    return layout.table("paths", name)


def _stamps(file: Path, kind: str) -> Iterator[store.Stamp]:
    return store.stamps_within({"file": store.read_stamp(file).model_dump()}, kind)
