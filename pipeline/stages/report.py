"""Gather the scores of what `params.yaml` lists, as DVC metrics and plots, and as a page."""

from typing import Any

from kg import store
from pipeline import layout
from pipeline.params import section
from pipeline.report.page import write_report
from pipeline.report.results import record, records, trained


def run() -> None:
    metrics: dict[str, dict[str, Any]] = {"experiments": {}, "completion": {}, "transe": {}}
    for folder in ("learning", "transe", "confusion"):
        (layout.REPORTS / folder).mkdir(parents=True, exist_ok=True)
    results = trained()
    for result in results:
        name, found = result.name, record("train", result.name)
        metrics["experiments"][name] = _headlines(found)
        best = [each for each in found["runs"] if each["best"]]
        for number, each in enumerate(best, 1):
            _plot("learning", f"train-{name}" + f".{number}" * (len(best) > 1), each["history"])
        _plot("confusion", name, result.tested[["label", "prediction"]].to_dict("records"))
    for name, found in records("completion"):
        metrics["completion"][name] = _headlines(found["metrics"])
        _plot("learning", f"completion-{name}", found["history"])
    for name, found in records("transe"):
        metrics["transe"][name] = _picked(found["metrics"], "triples", "mrr", "hits_at_10")
        _plot("transe", f"transe-{name}", found["history"])
    for name, found in records("agreement"):
        metrics.setdefault("agreement", {})[name] = _picked(found, *found)
    store.write_json(metrics, layout.REPORTS / "metrics.json")
    mapped = [c for c in section(dict[str, Any], "topics") if layout.table("topics", c).exists()]
    write_report(results, mapped, layout.PAGE)


def _headlines(found: dict[str, Any]) -> dict[str, Any]:
    names = "macro_f1", "std", "random_pairs"
    return {split: _picked(found[split], *names) for split in ("dev", "test")}


def _picked(found: dict[str, float], *names: str) -> dict[str, float]:
    return {name: round(found[name], 3) for name in names if name in found}


def _plot(folder: str, name: str, rows: list[dict[str, Any]]) -> None:
    store.write_json(rows, layout.REPORTS / folder / f"{name}.json")
