"""Gather the scores of what `params.yaml` lists, as DVC metrics and plots."""

import json
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from kg import store
from pipeline import layout
from pipeline.params import section

SECTIONS = {"train": "experiments", "completion": "completion", "transe": "transe"}
HEADLINES = ("macro_f1", "std")


def run() -> None:
    metrics: dict[str, Any] = {}
    for folder in ("learning", "transe", "confusion"):
        (layout.REPORTS / folder).mkdir(parents=True, exist_ok=True)
    for stage, key in SECTIONS.items():
        for name in section(dict[str, Any], key):
            found = json.loads((layout.run(stage, name) / "run.json").read_bytes())
            curves = "transe" if stage == "transe" else "learning"
            store.write_json(found["history"], layout.REPORTS / curves / f"{stage}-{name}.json")
            metrics.setdefault(key, {})[name] = _headlines(stage, found["metrics"])
            if stage == "train":
                _write_confusion(name, found["metrics"]["best"]["seed"])
    store.write_json(metrics, layout.REPORTS / "metrics.json")


def _headlines(stage: str, found: dict[str, Any]) -> dict[str, Any]:
    if stage == "transe":
        return {name: found[name] for name in ("triples", "mrr", "hits_at_10") if name in found}
    return {
        split: {name: round(found[split][name], 2) for name in HEADLINES if name in found[split]}
        for split in ("dev", "test")
    }


def _write_confusion(name: str, seed: int) -> None:
    rows: pa.Table = store.read_table(
        layout.run("train", name) / "predictions.parquet", "predictions"
    )
    rows = rows.filter((pc.field("split") == "test") & (pc.field("seed") == seed))
    pairs = rows.select(["label", "prediction"]).to_pylist()
    store.write_json(pairs, layout.REPORTS / "confusion" / f"{name}.json")
