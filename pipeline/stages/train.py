"""Train and score an experiment, and keep the model of its best seed on dev."""

from pathlib import Path

from kg import own, store
from pipeline import layout
from pipeline.experiment import run_experiment, save_models
from pipeline.params import section
from pipeline.params.data import DaskSettings
from pipeline.params.models import Experiment
from pipeline.resume import work_folder
from pipeline.sources import files_under


def run(name: str) -> None:
    experiment, dask = section(Experiment, "experiments", name), section(DaskSettings, "dask")
    inputs = {
        stage: (layout.output if stage == "vectors" else layout.table)(stage, entry)
        for stage, entry in {"corpus": experiment.corpus, **experiment.inputs.used()}.items()
    }
    stamps = {stage: store.read_stamp(place, stage) for stage, place in inputs.items()}
    origin = store.stamp(
        "predictions", settings=experiment, **stamps, **own.code(experiment.model.system)
    )
    output, scores = layout.output("train", name), layout.run("train", name)

    encoder = files_under(Path(experiment.model.encoder)) if experiment.model.encoder else []
    with work_folder(output, origin, *filter(Path.is_file, [*inputs.values(), *encoder])) as work:
        outcome = run_experiment(experiment, inputs, work=work, scheduler=dask.scheduler)
        save_models(outcome, output, experiment, inputs)
        store.write_json(outcome.metrics, scores / "run.json")
        store.write_table(outcome.predictions, scores / "predictions.parquet", origin)
