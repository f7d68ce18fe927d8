"""Train and score an experiment, and keep the model of its best seed on dev."""

import os
from pathlib import Path

from kg import store
from models.vectors import Vectors
from pipeline import layout
from pipeline.experiment import load_splits, run_seeds
from pipeline.params import section
from pipeline.params.models import Experiment
from pipeline.resume import work_folder


def run(name: str) -> None:
    experiment = section(Experiment, "experiments", name)
    used = {"corpus": experiment.corpus, **experiment.inputs.used()}
    places: dict[str, Path] = {
        stage: (layout.output if stage == "vectors" else layout.table)(stage, entry)
        for stage, entry in used.items()
    }
    output = layout.output("train", name)
    inputs = {
        stage: {"path": os.path.relpath(place, output), "stamp": store.read_stamp(place, stage)}
        for stage, place in places.items()
    }
    origin = store.stamp("model", settings=experiment, inputs=inputs)
    vectors = Vectors(places.pop("vectors")) if "vectors" in places else None
    splits = load_splits(experiment, places)

    with work_folder(output, origin, *places.values()) as work:
        outcome = run_seeds(experiment, splits, vectors, work=work)
        with store.new_folder(output, origin) as draft:
            outcome.best.save(draft)
        scores = layout.run("train", name)
        store.write_json(
            {"metrics": outcome.metrics, "history": outcome.history}, scores / "run.json"
        )
        predicted = store.stamp("predictions", model=origin)
        store.write_table(outcome.predictions, scores / "predictions.parquet", predicted)
