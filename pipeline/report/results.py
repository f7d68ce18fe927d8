"""A trained experiment as the papers name and score it."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from statistics import fmean, stdev
from typing import Any

import numpy as np
import pandas as pd

from kg import store
from kg.errors import InputError, choices
from models.bootstrap import Confusions, Gain, macro_f1, paired_bootstrap
from pipeline import layout
from pipeline.params import section
from pipeline.params.models import Experiment
from pipeline.report import published

ALL = "all"
KNOWLEDGE_NAMES = {"LK": "WN", "EK+SKP*": "CN", "EK+LK+SKP*": "CWN"}
SHUFFLED = "TACAM-KG, shuffled entities"
BASELINES = {
    **dict.fromkeys(["SVM", "BiLSTM"], "Random"),
    **dict.fromkeys(["KOB2019", "Bi-ATT", "BiCLSTM", "TACAM-WE", "TACAM-KG"], "BiLSTM"),
    "ARK+": "Bi-ATT",
    "SVM+": "SVM",
    "ARK-NLI+": "ARK-NLI",
    "TACAM-NLI+": "TACAM-NLI",
    "TACAM-BERT": "CAM-BERT",
    SHUFFLED: "TACAM-KG",
}


class Result:
    """ARK's tables give the mean of the seeds; TACAM's give each fold's best seed on dev."""

    def __init__(self, name: str) -> None:
        self.name, self.file = name, layout.run("train", name) / "predictions.parquet"
        self.origin = store.read_stamp(self.file, "predictions").made_from
        self.experiment = Experiment.model_validate(self.origin["settings"])
        self.corpus, self.model = self.experiment.corpus, self.experiment.model
        self.task: str = self.origin["corpus"]["made_from"]["settings"]["task"]
        self.runs: list[dict[str, Any]] = record("train", name)["runs"]
        self.selection = "mean" if self.task == "pairs" else "best-dev"
        self.chosen = [run for run in self.runs if run["best"] or self.selection == "mean"]
        self.topics: list[str] = list(dict.fromkeys(filter(None, (r["topic"] for r in self.runs))))

    @cached_property
    def tested(self) -> pd.DataFrame:
        """The chosen runs' predictions on test rows."""
        frame = store.read_table(self.file).to_pandas()
        if "group" not in frame:
            raise InputError(f"{self.file} lacks the rows' groups. Run `dvc repro` to train again.")
        chosen = [(run["fold"], run["seed"]) for run in self.chosen]
        kept = pd.MultiIndex.from_frame(frame[["fold", "seed"]]).isin(chosen)
        return frame[kept & (frame["split"] == "test")]

    @cached_property
    def labels(self) -> list[str]:
        return [column[2:] for column in self.tested if column.startswith("p_")]

    @cached_property
    def setting(self) -> str:
        if self.experiment.k_folds:
            kind = f"{self.experiment.k_folds}-fold"
        elif self.experiment.topic_dependent:
            kind = "topic-dependent" if self.topics else "in-topic-dependent"
        elif self.topics:
            kind = "cross-topic"
        else:
            kind = "pairs" if self.task == "pairs" else "in-topic"
        return kind if self.task == "pairs" else f"{kind}-{len(self.labels)}"

    @cached_property
    def system(self) -> str:
        system, knowledge = self.model.system, "+".join(sorted(self.model.knowledge)).upper()
        if self.model.shuffle_entities:
            return SHUFFLED
        if not knowledge or system == "KOB2019":
            return "Bi-ATT" if system == "ARK" else system
        if knowledge == "SKP" and self._rankers == ["random"]:
            return f"{system}+random paths"
        return f"{system}+{KNOWLEDGE_NAMES.get(knowledge, knowledge)}"

    @cached_property
    def words(self) -> str:
        if "vectors" not in self.origin:
            return ""
        return "contextual" if "features" in self.origin["vectors"]["made_from"] else "static"

    @cached_property
    def inputs(self) -> str:
        """The sources and the protocol behind the scores."""
        vectors = self.origin.get("vectors", {}).get("made_from", {})
        training = self.experiment.training
        parts = {
            "encoder": self.model.encoder,
            "top layers": self.model.top_layers,
            "features": vectors.get("features", {}).get("name"),
            "vectors": vectors.get("source", {}).get("name"),
            "graph": graph_sources(*self._stamps("graph")),
            "ranker": "+".join(self._rankers),
            "aggregation": self.model.aggregation * (self.model.system in ("TACAM-WE", "TACAM-KG")),
        }
        if self.runs[0]["history"]:
            parts["epochs"] = str(training.epochs)
            parts["patience"] = str(training.patience) * (training.patience < training.epochs)
        if (share := self.experiment.train_share) < 1:
            parts["training rows"] = f"{100 * share:g}%"
        return describe_inputs(parts, thresholds=training.thresholds)

    @property
    def _rankers(self) -> list[str]:
        read = {"skp", "skp*"} & set(self.model.knowledge)
        return sorted({paths["settings"]["ranker"] for paths in self._stamps("paths") if read})

    def _stamps(self, kind: str) -> Iterator[dict[str, Any]]:
        return (stamp.made_from for stamp in store.stamps_within(self.origin, kind))

    def score(self, name: str = "macro_f1", *, split: str = "test", topic: str = ALL) -> float:
        return fmean(run[split][name] for run in self.chosen if topic in (ALL, run["topic"]))

    def spread(self, topic: str = ALL) -> float | None:
        """The standard deviation of the seeds' test F1."""
        runs = [run for run in self.runs if topic in (ALL, run["topic"])]
        means = [
            fmean(run["test"]["macro_f1"] for run in runs if run["seed"] == seed)
            for seed in self.experiment.seeds
        ]
        return stdev(means) if len(means) > 1 else None

    def published(self, topic: str = ALL) -> float | None:
        """The paper's F1 for this cell. A mean over other folds than the paper's has none."""
        if self.setting == "pairs":
            figures = published.ARK.get(self.corpus, {}).get((self.system, self.words))
            return figures[-1] if figures else None
        row = published.TACAM.get(self.setting, {}).get(self.system)
        if self.corpus != "ukp" or not row:
            return None
        if topic in published.TOPICS:
            return row[published.TOPICS.index(topic)]
        whole = not self.topics or set(self.topics) == set(published.TOPICS)
        return row[-1] if whole and topic == ALL else None

    @cached_property
    def groups(self) -> list[str]:
        return sorted(self.tested["group"].unique())

    @cached_property
    def confusions(self) -> Confusions:
        frame = self.tested

        def places(column: str, values: Sequence[object]) -> np.ndarray:
            return pd.Index(values).get_indexer(frame[column])

        seeds = places("seed", self.experiment.seeds) * (self.selection == "mean")
        groups, size = places("group", self.groups), len(self.labels)
        counts = np.zeros((seeds.max() + 1, len(self.groups), size, size))
        cells = seeds, groups, places("label", self.labels), places("prediction", self.labels)
        np.add.at(counts, cells, 1)
        folds = np.zeros(len(self.groups), np.int64)
        folds[groups] = pd.factorize(frame["fold"], sort=True)[0]
        return Confusions(counts, folds)

    def by_group(self) -> pd.Series:
        """Macro-F1 on the test rows of each topic or essay."""
        return pd.Series(macro_f1(self.confusions.counts).mean(axis=0), self.groups)

    def comparable(self, other: Result) -> bool:
        """Whether both were tested on the same rows with the same labels."""

        def rows(result: Result) -> set[tuple[object, ...]]:
            return set(result.tested[["fold", "row", "label"]].itertuples(index=False))

        same = self.origin["corpus"] == other.origin["corpus"] and self.labels == other.labels
        return same and self.setting == other.setting and rows(self) == rows(other)

    def gain_over(self, other: Result) -> Gain:
        if not self.comparable(other):
            raise InputError(
                f"{self.name} and {other.name} were tested on different rows. Compare experiments "
                "with the same corpus, classes and folds."
            )
        if len(self.groups) < 2:
            raise InputError(f"{self.name} was tested on one topic: a bootstrap needs several.")
        return paired_bootstrap(self.confusions, other.confusions)

    def baseline(self, results: Sequence[Result]) -> Result | None:
        """The experiment that differs from this one only in the system."""
        wanted = BASELINES.get("".join(self.system.partition("+")[:2]))

        def reads(result: Result) -> tuple[object, ...]:
            aggregation = result.model.aggregation if wanted == "TACAM-KG" else None
            encoder = result.model.encoder, result.model.top_layers
            return result.origin.get("vectors"), encoder, result.experiment.train_share, aggregation

        found = (
            other
            for other in results
            if other.system == wanted and (wanted == "Random" or reads(other) == reads(self))
        )
        return next(filter(self.comparable, found), None)


def graph_sources(*origins: dict[str, Any]) -> str:
    return "+".join(dict.fromkeys(file["source"] for graph in origins for file in graph["files"]))


def describe_inputs(parts: dict[str, Any], *, thresholds: bool) -> str:
    """The `inputs` of a row of scores. Parts with no value are left out."""
    parts = parts | {"thresholds": thresholds and "from dev"}
    return "; ".join(f"{name} {value}" for name, value in parts.items() if value)


def verdicts(predictions: pd.DataFrame) -> pd.DataFrame:
    """By corpus row, from the runs' mean probabilities: `prediction`, `right`, `gold`'s own."""
    rows = predictions.groupby("row")
    means = rows[[column for column in predictions if column.startswith("p_")]].mean()
    labels, values = means.columns.str.removeprefix("p_"), means.to_numpy()
    gold, best = labels.get_indexer(rows["label"].first()), values.argmax(axis=1)
    found = {"gold": values[np.arange(len(gold)), gold], "right": best == gold}
    return pd.DataFrame(found | {"prediction": labels[best]}, means.index)


def record(stage: str, name: str) -> dict[str, Any]:
    return json.loads((layout.run(stage, name) / "run.json").read_bytes())


def records(stage: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """The entries of the stage's section that have been run."""
    listed = section(dict[str, Any], stage, default={})
    return ((name, record(stage, name)) for name in listed if layout.run(stage, name).exists())


def trained(*names: str) -> list[Result]:
    """The named experiments or, with no name, all those in the params that have been trained."""
    listed = [n for n in section(dict[str, Any], "experiments") if layout.run("train", n).is_dir()]
    for name in names:
        if name not in listed:
            raise InputError(f"No experiment {name!r} is trained here; {choices(name, listed)}")
    return list(map(Result, names or listed))
