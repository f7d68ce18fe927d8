"""Training on a user's labelled file, with no workspace."""

import logging
import shutil
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa

from kg import own, store
from kg.errors import InputError
from kg.graph import Graph
from kg.hub import SMALL_ENCODER, pinned
from kg.settings import ConceptSettings, PathSettings, TransESettings
from models.settings import USUAL_ENCODERS, USUAL_TOP_LAYERS, ModelSettings, Task, usual_training
from models.vector_formats import format_of, store_vectors
from pipeline import layout
from pipeline.corpora.labels import SPLITS, labels_in
from pipeline.corpora.readers import read_rows, task_of
from pipeline.corpora.table import corpus_table
from pipeline.experiment import run_experiment
from pipeline.model import Model, copy_parts
from pipeline.params import validated
from pipeline.params.data import CorpusEntry
from pipeline.params.models import Experiment, Inputs
from pipeline.reader import Reader
from pipeline.resume import work_folder
from pipeline.shelf import Shelf
from pipeline.sources import Fetched, part_of

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Fresh:
    """What a new model is made of. What is left out suits the system."""

    system: str | None = None
    graph: Path | None = None
    lexicon: Path | None = None
    vectors: str | None = None
    encoder: str | None = None
    ranker: str | None = None


@dataclass(frozen=True)
class Labelling:
    """How a file is read: its own names for our columns, and its labels if they are declared."""

    columns: Mapping[str, str] = field(default_factory=dict)
    labels: tuple[str, ...] = ()


def train(
    file: Path,
    output: Path,
    start: Fresh | Model,
    labelling: Labelling,
    *,
    training: Mapping[str, Any],
    seed: int = 0,
) -> dict[str, Any]:
    """Write a model folder that holds all it needs but its graph. Returns its scores."""
    store.require_replaceable(output, "model")
    earlier = start if isinstance(start, Model) else None
    if earlier and earlier.folder.resolve() == output.resolve():
        raise InputError(f"{output} is the model to start from. Choose another place.")
    task = task_of(file, labelling.columns, earlier.card.task if earlier else None)
    entry = validated(CorpusEntry, {"source": "own", "task": task, "seed": seed, **vars(labelling)})
    rows = read_rows([file], "table", entry)
    entry = entry.model_copy(update={"labels": entry.labels or labels_in(rows, task)})
    corpus = corpus_table(rows, entry)
    for split in SPLITS:
        counts = Counter(
            r["label"] for r in corpus.select(["label", "split"]).to_pylist() if r["split"] == split
        )
        log.info("%s: %s", split, ", ".join(f"{n:,} {name}" for name, n in sorted(counts.items())))

    if isinstance(start, Model):
        settings, usual = start.card.settings, start.origin["settings"]["training"]
        if settings.system in ("SVM", "Random"):
            raise InputError(f"{settings.system} is fitted anew each time. Leave --from out.")
    else:
        settings = _settings(start, task)
        usual = usual_training(settings).model_dump()
    weights = earlier and earlier.folder / "model.safetensors"
    code = own.code(settings.system)
    with work_folder(output, file, entry, settings, training, seed, code, weights) as work:
        reader = start.reader if isinstance(start, Model) else _reader(start, settings, work)
        stamps = {
            **reader.stamps,
            "corpus": store.stamp("corpus", source=_origin(file, "table"), settings=entry),
        }
        named = {stage: "own" if stage in stamps else layout.NONE for stage in Inputs.model_fields}
        experiment = validated(
            Experiment,
            {"corpus": "own", "inputs": named, "model": settings, "seeds": [seed]}
            | {"training": {**usual, **training}},
        )
        runs = work / store.digest(stamps)
        inputs = _cache(corpus, reader, stamps["corpus"], runs)
        inputs |= {"start": earlier.folder} if earlier else {}
        outcome = run_experiment(experiment, inputs, work=runs)

        parts = reader.parts()
        origin = store.stamp(
            "model",
            settings=experiment,
            seed=seed,
            inputs={stage: {"stamp": stamp} for stage, stamp in stamps.items()},
            places=[graph.resolve() for graph in parts.pop("graph", [])],
            **code,
        )
        found = {split: outcome.best[0].record[split] for split in ("dev", "test")}
        with store.new_folder(output, origin) as draft:
            shutil.copytree(outcome.best[0].folder / "model", draft, dirs_exist_ok=True)
            store.write_json(outcome.best[0].record, draft / "run.json")
            copy_parts(parts, draft)
    return found


def _settings(fresh: Fresh, task: Task) -> ModelSettings:
    system = fresh.system or ("ARK-NLI" if task == "pairs" else "TACAM-NLI")
    if system in ("ARK", "KOB2019", "TACAM-KG") and not fresh.graph:
        raise InputError(f"{system} reads a graph. Give one with --graph.")
    if fresh.ranker and (not fresh.graph or system == "TACAM-KG"):
        raise InputError(
            "--ranker chooses paths, so it needs --graph and a system that reads them."
        )
    knowledge = ["skp"] * bool(fresh.graph and system != "TACAM-KG") + ["lk"] * bool(fresh.lexicon)
    given: dict[str, Any] = {"system": system, "knowledge": knowledge}
    if encoder := fresh.encoder or USUAL_ENCODERS.get(system):
        top = USUAL_TOP_LAYERS.get(pinned(encoder)[0])
        given |= {"encoder": encoder, "top_layers": top, "dropout": 0.1}
    settings = validated(ModelSettings, given)
    if fresh.vectors and not settings.reads_tokens:
        raise InputError(f"{system} reads no word vectors. Leave --vectors out.")
    return settings


def _reader(fresh: Fresh, settings: ModelSettings, work: Path) -> Reader:
    """Makes in `work`, laid out as a workspace, what the stages would have made."""
    stamps, places = {}, [work]
    if settings.reads_vectors or fresh.vectors:
        location = fresh.vectors or SMALL_ENCODER
        if not store.is_ours(folder := Path(location), "vectors"):
            format = format_of(location)
            source = _origin(folder, format) if folder.exists() else {"name": location}
            origin = store.stamp("vectors", source=source)
            folder = work / layout.output("vectors", store.digest(origin))
            if not folder.exists():
                log.info("Making word vectors from %s.", location)
                store_vectors(location, format, folder, origin)
        stamps["vectors"] = store.read_stamp(folder)
        places.append(folder)
    if fresh.lexicon:
        lexicon = _origin(fresh.lexicon, "wordnet")
        shutil.rmtree(work / layout.DATA / "lexicon", ignore_errors=True)
        copy_parts({"lexicon": [fresh.lexicon]}, work)
        stamps["lexical"] = store.stamp("lexical", lexicon=lexicon, settings=ConceptSettings())
    if fresh.graph and settings.system == "TACAM-KG":
        from kg.transe import embed

        graph = Graph(fresh.graph)
        if not (folder := work / layout.output("transe", store.digest(graph.stamp))).exists():
            embed(graph, folder, TransESettings(), work=folder.with_suffix(".work"))
        transe = store.read_stamp(folder)
        stamps["topics"] = store.stamp("topics", transe=transe, vectors=stamps["vectors"])
    elif fresh.graph:
        paths = validated(PathSettings, {"ranker": fresh.ranker or "closeness"})
        made_from = {"concepts": ConceptSettings(), "settings": paths, **own.code(paths.ranker)}
        stamps["paths"] = store.stamp("paths", graph=Graph(fresh.graph).stamp, **made_from)
    return Reader(settings, stamps, Shelf(tuple(places), "The new model", fresh.graph))


def _cache(corpus: pa.Table, reader: Reader, origin: store.Stamp, work: Path) -> dict[str, Path]:
    """The inputs of an experiment. One table holds the corpus and all its knowledge."""
    inputs = {"corpus": work / "corpus.parquet"}
    if not inputs["corpus"].exists():
        table = reader.table(corpus)
        for name in ("label", "split", "group"):
            table = table.append_column(name, corpus[name])
        store.write_table(table, inputs["corpus"], origin)
    if (topics := reader.topics(corpus["target"].unique().to_pylist())) is not None:
        inputs["topics"] = work / "topics.parquet"
        store.write_table(topics, inputs["topics"], reader.stamps["topics"])
    return inputs | ({"vectors": reader.vectors.folder} if reader.vectors else {})


def _origin(path: Path, format: str) -> dict[str, object]:
    return Fetched(name=path.name, format=format, parts=(part_of(path),)).origin
