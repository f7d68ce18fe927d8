"""Two new sentences: their knowledge and, with a model, its prediction and reasons."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from kg.graph import Graph
from kg.settings import ConceptSettings, PathSettings
from pipeline import render, show
from pipeline.corpora.table import table_of

if TYPE_CHECKING:
    from pipeline.model import Model

Row = dict[str, Any]


@dataclass(frozen=True)
class Explainer:
    """A model that reads paths brings its own graph and settings."""

    model: Model | None = None
    graph: Graph | None = None
    concepts: ConceptSettings = field(default_factory=ConceptSettings)
    paths: PathSettings = field(default_factory=PathSettings)

    @property
    def shown_graph(self) -> Graph | None:
        return next(iter(self.model.reader.graphs.values() if self.model else ()), self.graph)

    def __call__(self, source: str, target: str) -> Row:
        row: Row = {}
        if self.model:
            found = self.model.explain(source, target)
            row = found.row | {
                "prediction": found.prediction.label,
                "probability": found.prediction.probability,
                "probabilities": found.prediction.probabilities,
                "evidence": list(map(asdict, found.evidence)),
            }
        if self.graph and "paths" not in row:
            from pipeline.extract import find_paths

            pair = table_of([(source, target)])
            row = find_paths(pair, self.graph, self.concepts, self.paths).to_pylist()[0] | row
        return {name: value for name, value in row.items() if name != "id"}


def lines(row: Row) -> Iterator[str]:
    yield from show.lines(row)
    if "prediction" not in row:
        return
    yield ""
    ranked = sorted(row["probabilities"].items(), key=lambda item: -item[1])
    yield render.plain("prediction " + ", ".join(f"{label} {p:.3f}" for label, p in ranked))
    if row["evidence"]:
        yield render.plain(f"attention  without  (the change in p({row['prediction']}) without it)")
    for attention, moved, text in render.evidence(row):
        yield f"{attention:>9}  {moved:>7}  {render.plain(text)}"
