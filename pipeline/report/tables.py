"""The papers' tables with our figures beside theirs, and tables of all the experiments."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean, harmonic_mean
from typing import Any

import pandas as pd

from pipeline.report import published
from pipeline.report.results import ALL, Result

NOT_RUN = "not run"
Row = dict[str, Any]
ARK_NOTE = (
    "Ours is the mean of the seeds on the test split; the paper does not name its split. F1 is the "
    "mean of the classes' F1. The paper's best figures equal the harmonic mean of P and R. "
    "KOB2019 is our reading of the paper's §2."
)
TACAM_NOTE = "Each fold's best seed on dev. The paper takes the best of 10."
SWAP_NOTE = " The two published TACAM-WE cloning cells (53 and 72) look swapped."


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    note: str
    rows: list[Row]

    @property
    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.rows, dtype=object)


def paper_tables(results: Sequence[Result]) -> Iterator[Table]:
    """A table appears once its corpus has an experiment."""
    for corpus, figures in published.ARK.items():
        if own := [r for r in results if (r.corpus, r.setting) == (corpus, "pairs")]:
            rows = [
                row
                for cell in published.TABLE_1A
                for row in _ark_rows(
                    *cell, [r for r in own if (r.system, r.words) == cell], figures[cell]
                )
            ]
            yield Table(f"ark-1a-{corpus}", f"ARK, Table 1a: {corpus}", ARK_NOTE, rows)
            rows = [
                row
                for system in published.TABLE_1B
                for row in _ark_rows(
                    system,
                    "",
                    [r for r in own if r.system == system],
                    figures[system, "contextual"],
                )
            ]
            note = "The ablations. All the published figures here are with ELMo."
            yield Table(f"ark-1b-{corpus}", f"ARK, Table 1b: {corpus}", note, rows)
    own = [result for result in results if result.corpus == "ukp"]
    for setting, systems in published.TACAM.items() if own else ():
        kind, _, classes = setting.rpartition("-")
        number = published.TACAM_TABLES[kind]
        yield Table(
            f"tacam-{number}-{classes}-classes",
            f"TACAM, Table {number}: {kind}, {classes} classes",
            TACAM_NOTE + SWAP_NOTE * (number == 2),
            list(_tacam_rows(systems, [result for result in own if result.setting == setting])),
        )


def _ark_rows(
    system: str, words: str, results: Sequence[Result], figures: Sequence[float]
) -> Iterator[Row]:
    theirs = dict(zip(["Published P", "Published R", "Published F1"], figures, strict=True))
    ours = ["P", "R", "Harmonic", "Dev F1", "F1", "±"]
    if not results:
        blank = dict.fromkeys(ours)
        yield {
            "System": system,
            "Words": words,
            **blank,
            **theirs,
            "Seeds": None,
            "Inputs": NOT_RUN,
        }
    for r in results:
        both = [r.score("macro_precision"), r.score("macro_recall")]
        scores = [*both, harmonic_mean(both), r.score(split="dev"), r.score(), r.spread()]
        yield {
            "System": system,
            "Words": r.words,
            **dict(zip(ours, scores, strict=True)),
            **theirs,
            "Seeds": len(r.experiment.seeds),
            "Inputs": r.inputs,
        }


def _tacam_rows(systems: Mapping[str, Sequence[int]], results: Sequence[Result]) -> Iterator[Row]:
    for system, figures in systems.items():
        topics = published.TOPICS[: len(figures) - 1]
        theirs = dict(zip([*topics, ALL], figures, strict=True))
        yield {"System": system, "By": "paper", **theirs, "Seeds": 10, "Inputs": ""}
        own = [result for result in results if result.model.system == system]
        if not own:
            yield {"System": system, "By": "argkg", "Inputs": NOT_RUN}
        for r in own:
            yield {
                "System": r.system,
                "By": "argkg",
                **{t: r.score(topic=t) if t in r.topics else NOT_RUN for t in topics},
                ALL: r.score() if set(r.topics) == set(topics) else None,
                "Seeds": len(r.experiment.seeds),
                "Inputs": r.inputs,
            }


def overview(results: Sequence[Result]) -> Table:
    rows = [
        {
            "Experiment": r.name,
            "Corpus": r.corpus,
            "Setting": r.setting,
            "System": r.system,
            "Folds": len({run["fold"] for run in r.runs}),
            "Seeds": len(r.experiment.seeds),
            "Selection": r.selection,
            "Dev F1": r.score(split="dev"),
            "F1": r.score(),
            "±": r.spread(),
            "F1 by class": ", ".join(
                f"{label} {fmean(run['test']['f1'].get(label, 0) for run in r.chosen):.1f}"
                for label in r.labels
            ),
        }
        for r in results
    ]
    return Table("experiments", "All experiments", "± is the seeds' standard deviation.", rows)


def gains(baselines: Mapping[Result, Result]) -> Table:
    rows = [
        {"experiment": result.name, "baseline": baseline.name, **asdict(result.gain_over(baseline))}
        for result, baseline in baselines.items()
        if len(result.groups) > 1
    ]
    note = (
        "Points of test F1, with the 95% interval and two-sided p of a paired bootstrap over "
        "topics or essays, and over seeds. An interval that holds 0 shows no gain."
    )
    return Table("gains", "Each system against its baseline", note, rows)


def by_topic(results: Sequence[Result]) -> Table:
    rows = [
        {"Experiment": result.name, "Topic": group, "F1": f1}
        for result in results
        for group, f1 in result.by_group().items()
    ]
    return Table("topics", "F1 for each topic or essay", "", rows)
