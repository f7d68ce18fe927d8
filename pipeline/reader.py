"""New text into examples, by the steps and the settings that made a model's training data."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from kg import store
from kg.graph import Graph
from kg.settings import ConceptSettings, EnrichSettings
from models.completion import Completer, Encoded
from models.examples import COLUMNS, Example
from models.features import Features
from models.settings import ModelSettings
from models.vectors import Vectors
from pipeline.examples import examples_of, with_features
from pipeline.shelf import Shelf

if TYPE_CHECKING:
    from kg.enrich import Frequencies
    from kg.lexicon import Lexicon


class Reader:
    """`stamps` holds the stamp of each stage that the model read. Libraries load on use."""

    def __init__(
        self, settings: ModelSettings, stamps: Mapping[str, store.Stamp], shelf: Shelf
    ) -> None:
        self.settings, self.stamps, self.shelf = settings, stamps, shelf

    def parts(self) -> dict[str, list[Path]]:
        """By kind, all that reading needs. This fails at once if any of it is missing."""
        needed = [self.stamps[stage] for stage in ("vectors", "enrich") if stage in self.stamps]
        lexicons = [self._from("lexical")["lexicon"]] if "lexical" in self.stamps else []
        needed += [store.Stamp(**origin["graph"]) for origin in self._path_origins.values()]
        if "enrich" in self.stamps:
            completion = self._from("enrich")["completion"]
            needed += [store.Stamp(**s) for s in (completion, completion["made_from"]["vectors"])]
            lexicons.append(completion["made_from"]["lexicon"])
        if "topics" in self.stamps:
            transe, vectors = (self._from("topics")[name] for name in ("transe", "vectors"))
            needed += [store.Stamp(**s) for s in (transe, transe["made_from"]["graph"], vectors)]
        found = {"lexicon": list(map(self.shelf.lexicon, lexicons))}
        for stamp in needed:
            found.setdefault(stamp.kind, []).append(self.shelf.find(stamp))
        return {kind: list(dict.fromkeys(paths)) for kind, paths in found.items()}

    @cached_property
    def vectors(self) -> Vectors | None:
        return (
            Vectors(self.shelf.find(self.stamps["vectors"])) if "vectors" in self.stamps else None
        )

    @cached_property
    def graphs(self) -> dict[str, Graph]:
        """The graph behind the stage paths, and behind enrich, if the model reads them."""
        return {stage: self.shelf.open_graph(made) for stage, made in self._path_origins.items()}

    def table(self, pairs: pa.Table) -> pa.Table:
        """`id`, `source` and `target`, with the tokens and the knowledge that the model reads."""
        columns = {name: pairs[name] for name in ("id", "source", "target")}
        for stage, find in self._finders.items():
            found = find(pairs)
            columns = dict(zip(found.column_names, found.columns, strict=True)) | columns
            if stage == "enrich":
                enriched = self._enrich(found)
                columns |= {COLUMNS[kind]: enriched[COLUMNS[kind]] for kind in ("skp*", "ek")}
        if "lexical" in self.stamps:
            from kg.lexical import lexical_knowledge

            settings = ConceptSettings(**self._from("lexical")["settings"])
            columns["lk"] = lexical_knowledge(pairs, self._lexicon, settings)["lk"]
        if self.settings.reads_tokens:
            from kg.text import token_columns

            columns |= token_columns(pairs)
        return pa.table(columns)

    def examples(self, table: pa.Table) -> list[Example]:
        """Of rows such as `table` gives."""
        topics = self.topics(table["target"].unique().to_pylist())
        return with_features(examples_of(table, self.settings, topics), self._features)

    def topics(self, topics: Sequence[str]) -> pa.Table | None:
        """The topics' entities, if the model reads any."""
        if "topics" not in self.stamps:
            return None
        from kg.entities import topic_table

        return topic_table(topics, *self._entity_parts)

    def _from(self, stage: str) -> dict[str, Any]:
        return self.stamps[stage].made_from

    @cached_property
    def _path_origins(self) -> dict[str, dict[str, Any]]:
        origins = {"paths": self._from("paths")} if "paths" in self.stamps else {}
        if "enrich" in self.stamps:
            origins["enrich"] = self._from("enrich")["paths"]["made_from"]
        return origins

    @cached_property
    def _finders(self) -> dict[str, partial[pa.Table]]:
        finders = {}
        for stage, origin in self._path_origins.items():
            from pipeline.extract import find_paths_in_threads, path_settings

            concepts, paths = path_settings(origin)
            finders[stage] = partial(
                find_paths_in_threads, graph=self.graphs[stage], concepts=concepts, paths=paths
            )
        return finders

    def _enrich(self, paths: pa.Table) -> pa.Table:
        from kg.enrich import concepts_of, enrich

        entry = self._from("enrich")["settings"]
        settings = EnrichSettings(**{name: entry[name] for name in EnrichSettings.model_fields})
        return enrich(paths, Encoded(self._completer, concepts_of(paths)), self._counts, settings)

    @cached_property
    def _completer(self) -> Completer:
        stamp = store.Stamp(**self._from("enrich")["completion"])
        needed = store.Stamp(**stamp.made_from["vectors"])
        shared = self.vectors if self.stamps.get("vectors") == needed else None
        lexicon = _open_lexicon(self.shelf.lexicon(stamp.made_from["lexicon"]))
        vectors = shared or Vectors(self.shelf.find(needed))
        return Completer.load(self.shelf.find(stamp), vectors, lexicon)

    @cached_property
    def _counts(self) -> Frequencies:
        from kg.enrich import Frequencies

        file = self.shelf.find(self.stamps["enrich"]).with_name("frequencies.parquet")
        table = store.read_table(file).to_pydict()
        counts = Counter(dict(zip(table["concept"], table["units"], strict=True)))
        return Frequencies(self._from("enrich")["training_units"], counts)

    @cached_property
    def _lexicon(self) -> Lexicon:
        return _open_lexicon(self.shelf.lexicon(self._from("lexical")["lexicon"]))

    @cached_property
    def _features(self) -> Features | None:
        return Features.beside(self.vectors)

    @cached_property
    def _entity_parts(self) -> tuple[Graph, Path, Vectors]:
        origin = self._from("topics")
        transe, vectors = (self.shelf.find(store.Stamp(**origin[n])) for n in ("transe", "vectors"))
        return self.shelf.open_graph(origin), transe, Vectors(vectors)


@cache
def _open_lexicon(path: Path) -> Lexicon:
    from kg.lexicon import Lexicon

    return Lexicon(path)
