"""`results/scores.csv`: figures to commit. It holds none of a corpus's sentences."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from kg import store
from kg.errors import InputError
from models.metrics import scores
from pipeline import layout
from pipeline.params.models import CompletionEntry
from pipeline.report.results import ALL, Result, describe_inputs, graph_sources, records, trained

KEY = ["corpus", "setting", "topic", "system", "inputs"]
COLUMNS = [*KEY, "runs", "selection", "macro_f1", "std", "published", "dev_f1"]


class TwoClasses(Result):
    """A three-class experiment's scores where pro and con both count as an argument."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.labels, self.inputs = (
            ["argument", "none"],
            f"{self.inputs}; model of three classes".lstrip("; "),
        )
        runs = store.read_table(self.file).to_pandas().groupby(["fold", "seed", "split"])
        for run, split in product(self.runs, ("dev", "test")):
            rows = runs.get_group((run["fold"], run["seed"], split))
            gold, found = (rows[c].eq("none").to_numpy(int) for c in ("label", "prediction"))
            run[split] = scores(gold, found, self.labels)


def write_scores(names: Sequence[str], path: Path) -> int:
    """Of the named experiments or, with no name, of all that is trained, relation classifiers too.

    Rows that `path` has for other cells or inputs stay. Returns how many were written anew.
    """
    results = trained(*names)
    merged = [TwoClasses(r.name) for r in results if r.labels == ["con", "none", "pro"]]
    rows = [
        [
            *(r.corpus, r.setting, topic, r.system, r.inputs + _folds(r, topic)),
            *(str(len(r.experiment.seeds)), r.selection),
            *map(_figure, (r.score(topic=topic), r.spread(topic), r.published(topic))),
            _figure(r.score(split="dev", topic=topic)),
        ]
        for r in (*results, *merged)
        for topic in (*r.topics, ALL)
    ]
    if not names:
        rows += [_completion(name, found["metrics"]) for name, found in records("completion")]
    frame = pd.DataFrame(rows, columns=COLUMNS)
    if (twice := frame.duplicated(KEY)).any():
        raise InputError(
            f"Two experiments fill the cell {', '.join(frame[twice].iloc[0][KEY])}. "
            "Name the experiments to record."
        )
    if path.exists():
        if not path.read_bytes().startswith(",".join(COLUMNS).encode()):
            raise InputError(f"{path} exists and is not a table of scores. Choose another name.")
        frame = pd.concat([pd.read_csv(path, dtype=str, keep_default_na=False), frame])
    with store.replacing(path) as draft:
        frame = frame.drop_duplicates(KEY, keep="last")
        frame.sort_values([*KEY[:2], "system", "inputs", "topic"]).to_csv(draft, index=False)
    return len(rows)


def _completion(name: str, metrics: dict[str, Any]) -> list[str]:
    origin = store.read_stamp(layout.output("completion", name), "completion").made_from
    graph, vectors = (origin[stage]["made_from"] for stage in ("graph", "vectors"))
    settings = CompletionEntry.model_validate(origin["settings"])
    limit = settings.max_random_pairs
    parts = {
        "vectors": vectors["source"]["name"],
        "epochs": settings.training.epochs,
        "max random pairs": limit and f"{limit:g}%",
    }
    inputs = describe_inputs(parts, thresholds=bool(limit) or settings.training.thresholds)
    test, dev = (_figure(metrics[split]["macro_f1"]) for split in ("test", "dev"))
    return [graph_sources(graph), "completion", ALL, name, inputs, "1", "mean", test, "", "", dev]


def _folds(result: Result, topic: str) -> str:
    partial = topic == ALL and result.topics and result.experiment.test_topics != "all"
    return f"; folds {'+'.join(result.topics)}" if partial else ""


def _figure(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}"
