"""The report: one HTML page that needs no other file, and its tables as CSV and LaTeX."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kg import store
from models.examples import COLUMNS
from pipeline import layout, render
from pipeline.params.models import STAGE_OF
from pipeline.report import tables
from pipeline.report.results import Result, verdicts
from pipeline.sheets import as_text

SHOWN_PAIRS = 5


@dataclass(frozen=True)
class Turned:
    """The test pairs that a system gets right and its baseline wrong, or the other way round."""

    right: bool
    count: int
    shown: list[dict[str, Any]]


def write_report(results: Sequence[Result], topics: Sequence[str], folder: Path) -> None:
    """`topics` names the corpora whose topics were mapped to entities."""
    baselines = {r: baseline for r in results if (baseline := r.baseline(results))}
    papers = list(tables.paper_tables(results))
    ours = [tables.overview(results), tables.gains(baselines), *map(_entities, topics)]
    knowing = {r: b for r, b in baselines.items() if r.model.knowledge or "topics" in r.origin}
    page = render.page(
        "report.html",
        tables=[table for table in (*papers, *ours) if table.rows],
        results=results,
        knowing=knowing,
        turned={r: list(_turned(r, b)) for r, b in knowing.items() if r.model.knowledge},
    )
    with store.new_folder(folder, store.stamp("report", of=[r.name for r in results])) as draft:
        (draft / "index.html").write_text(page, encoding="utf-8")
        for table in (*papers, *ours, tables.by_topic(results)):
            cells = table.frame.map(lambda cell: as_text(cell) if isinstance(cell, str) else cell)
            cells.to_csv(draft / f"{table.name}.csv", index=False, encoding="utf-8-sig")
            printed = table.frame.apply(lambda c: c.map(lambda x: render.figure(x, c.name)))
            printed.to_latex(draft / f"{table.name}.tex", index=False, escape=True)


def _entities(corpus: str) -> tables.Table:
    matches = store.read_table(layout.table("topics", corpus), "topics").to_pylist()
    columns = ("topic", "text", "rule", "entity")
    rows = [{name.capitalize(): match[name] for name in columns} for match in matches]
    return tables.Table(f"entities-{corpus}", f"Each topic's entities: {corpus}", "", rows)


def _turned(result: Result, baseline: Result) -> Iterator[Turned]:
    """By the seeds' mean probabilities; those that moved most are shown."""
    ours, theirs = (verdicts(each.tested) for each in (result, baseline))
    moved = (ours["gold"] - theirs["gold"]).abs()
    corpus = store.read_table(layout.table("corpus", result.corpus))
    table = corpus.select(["id", "source", "target", "label"])
    for kind in result.model.knowledge:
        stage = STAGE_OF[kind]
        cache = store.read_table(layout.table(stage, getattr(result.experiment.inputs, stage)))
        table = table.append_column(COLUMNS[kind], cache[COLUMNS[kind]])
    for right in (True, False):
        rows = moved[(ours["right"] == right) & (theirs["right"] != right)]
        shown = [
            table.slice(row, 1).to_pylist()[0]
            | {"before": theirs["gold"][row], "after": ours["gold"][row]}
            for row in rows.nlargest(SHOWN_PAIRS).index
        ]
        yield Turned(right, len(rows), shown)
