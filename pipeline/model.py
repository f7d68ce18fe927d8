"""A trained model that reads plain text."""

import json
import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from kg import own, store
from kg.errors import InputError
from models.classifier import Classifier
from models.examples import COLUMNS, read_knowledge
from models.features import CORPUS_FILES
from models.settings import Card, Knowledge
from pipeline import layout
from pipeline.corpora.table import table_of
from pipeline.reader import Reader
from pipeline.shelf import around


@dataclass(frozen=True)
class Prediction:
    label: str
    probability: float
    probabilities: dict[str, float]


@dataclass(frozen=True)
class Evidence:
    """One path, predicted edge or lexical entry, and the prediction's probability without it."""

    kind: Knowledge
    item: dict[str, Any]
    attention: float | None
    without: float


@dataclass(frozen=True)
class Explanation:
    """`row` holds the pair's concepts and knowledge, under the caches' names for them."""

    row: dict[str, Any]
    prediction: Prediction
    evidence: list[Evidence]


class Model:
    """A model folder, with the graph, vectors and lexicon that it was trained on.

    These are looked for in the folder, in its workspace and in the working folder; `graph` says
    where its graph is otherwise.
    """

    def __init__(self, folder: str | Path, *, graph: str | Path | None = None) -> None:
        self.folder = Path(folder)
        if folds := sorted(self.folder.glob("*/model.json")):
            raise InputError(f"{folder} holds a model for each fold. Name one: {folds[0].parent}.")
        self.origin = store.read_stamp(self.folder, "model").made_from
        stamps = {s: store.Stamp(**each["stamp"]) for s, each in self.origin["inputs"].items()}
        # The corpus says the task; a card of format 1 does not.
        task = {"task": stamps["corpus"].made_from["settings"]["task"]}
        self.card = Card(**json.loads((self.folder / "model.json").read_bytes()) | task)
        if own.code(self.card.settings.system).get("code") != self.origin.get("code"):
            raise InputError(
                f"The code of {self.card.settings.system} has been edited since {folder} was "
                "trained. Train it again, or undo the edit."
            )
        given = Path(graph) if graph else None
        shelf = around(self.folder, also=self.origin.get("places", ()), graph=given)
        self.reader = Reader(self.card.settings, stamps, shelf)
        self.parts = self.reader.parts()
        self.classifier = Classifier(self.card, self.reader.vectors, saved=self.folder)

    @property
    def labels(self) -> tuple[str, ...]:
        return self.card.labels

    def predict(self, pairs: Iterable[tuple[str, str]]) -> list[Prediction]:
        """For each (source, target) or, with a stance model, each (sentence, topic)."""
        table = table_of(pairs)
        return list(map(self._prediction, self.probabilities(table))) if len(table) else []

    def probabilities(self, pairs: pa.Table) -> np.ndarray:
        """(pairs, labels), for a table of `id`, `source` and `target`."""
        return self.classifier.probabilities(self.reader.examples(self.reader.table(pairs)))

    def explain(self, source: str, target: str) -> Explanation:
        """The prediction, and how it depends on each piece of knowledge."""
        table = self.reader.table(table_of([(source, target)]))
        [row] = table.to_pylist()
        pieces = [
            (kind, item) for kind in self.card.settings.knowledge for item in row[COLUMNS[kind]]
        ]
        lacking = [
            row | {COLUMNS[kind]: [other for other in row[COLUMNS[kind]] if other is not item]}
            for kind, item in pieces
        ]
        examples = self.reader.examples(pa.Table.from_pylist([row, *lacking], table.schema))
        whole, *without = self.classifier.probabilities(examples)
        weights = self.classifier.network.attention(examples[0])
        evidence = []
        for (kind, item), probabilities in zip(pieces, without, strict=True):
            count = len(read_knowledge(kind, [item]))
            share, weights = (sum(weights[:count]) if weights else None), weights[count:]
            evidence.append(Evidence(kind, item, share, float(probabilities[whole.argmax()])))
        return Explanation(row, self._prediction(whole), evidence)

    def export(self, output: Path) -> None:
        """A copy that holds all it needs, graphs included, and so predicts on any machine."""
        if self.folder.resolve() in (output.resolve(), *output.resolve().parents):
            raise InputError(f"{output} is the model itself, or lies in it. Choose another place.")
        origin = store.stamp("model", **self.origin | {"places": []})
        with store.new_folder(output, origin) as draft:
            own_data = shutil.ignore_patterns(layout.DATA.name)
            shutil.copytree(self.folder, draft, ignore=own_data, dirs_exist_ok=True)
            copy_parts(self.parts, draft)

    def _prediction(self, probabilities: np.ndarray) -> Prediction:
        by_label = dict(zip(self.labels, probabilities.tolist(), strict=True))
        label = max(by_label, key=by_label.__getitem__)
        return Prediction(label, by_label[label], by_label)


def copy_parts(parts: Mapping[str, Sequence[Path]], model: Path) -> None:
    """Into a model folder, where a shelf finds them. No corpus's text goes with them."""
    (model / layout.DATA).mkdir(exist_ok=True)
    for kind, paths in parts.items():
        for number, path in enumerate(paths, 1):
            folder = model / layout.output(kind, str(number))
            if kind == "enrich":
                stamp, counts = store.read_stamp(path), path.with_name("frequencies.parquet")
                store.write_table(store.read_table(path)[:0], folder / path.name, stamp)
                shutil.copyfile(counts, folder / counts.name)
            elif path.is_dir():
                place = folder / path.name if kind == "lexicon" else folder
                shutil.copytree(path, place, ignore=shutil.ignore_patterns(*CORPUS_FILES))
            else:
                folder.mkdir(parents=True)
                shutil.copyfile(path, folder / path.name)
