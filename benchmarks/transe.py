"""TransE beside stock PyKEEN: triples a second, and quality on WN18RR."""

import resource
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
import typer

from benchmarks.measure import compare, timed
from kg import transe
from kg.graph import Graph
from kg.settings import TransESettings
from kg.spill import ArrayWriter
from kg.tensors import best_device

# isort: split
from pykeen.models import TransE
from pykeen.training import SLCWATrainingLoop
from pykeen.training.callbacks import TrainingCallback
from pykeen.triples import CoreTriplesFactory

app = typer.Typer(help=__doc__)

NONE_HELD = np.empty(0, np.int64)
# Chosen on WN18RR's validation split.
WN18RR = TransESettings(
    dim=512,
    epochs=40,
    batch_size=1024,
    negatives=128,
    learning_rate=0.08,
    squared=True,
    decay=0.35,
    margin=5,
)
# The same model, as far as stock PyKEEN has it. With as many negatives it would end few epochs.
STOCK = TransESettings(dim=256, batch_size=2048, negatives=4)
STOCK_OPTIONS: dict[str, Any] = {
    "learning_rate": 3e-3,
    "inverse": True,
    "loss": "crossentropy",
    "scoring_fct_norm": 2,
    "power_norm": True,
    "entity_constrainer": None,
}


class TimeUp(Exception):
    pass


class Clock(TrainingCallback):
    """Notes when each step ends, and ends the training after `seconds`."""

    def __init__(self, seconds: float) -> None:
        super().__init__()
        self.seconds, self.steps = seconds, list[float]()

    def post_batch(self, *_: Any, **__: Any) -> None:
        self.steps.append(time.perf_counter())
        if len(self.steps) > 2 and self.steps[-1] - self.steps[0] > self.seconds:
            raise TimeUp


def _stock(
    triples: np.ndarray,
    sizes: tuple[int, int],
    settings: TransESettings,
    seconds: float,
    **options: Any,
) -> tuple[TransE, list[float]]:
    mapped, inverse = torch.tensor(triples, dtype=torch.long), options.pop("inverse", False)
    factory = CoreTriplesFactory.create(mapped, *sizes, create_inverse_triples=inverse)
    rate = options.pop("learning_rate", 1e-3)
    model = TransE(triples_factory=factory, embedding_dim=settings.dim, random_seed=0, **options)
    loop = SLCWATrainingLoop(
        model=model.to(best_device()),
        triples_factory=factory,
        optimizer_kwargs={"lr": rate},
        # Ours counts corrupted heads and corrupted tails apart.
        negative_sampler_kwargs={"num_negs_per_pos": 2 * settings.negatives},
        automatic_memory_optimization=False,
    )
    clock = Clock(seconds)
    with suppress(TimeUp):
        loop.train(factory, 10**6, settings.batch_size, callbacks=clock, use_tqdm=False)
    return model, clock.steps


@app.command()
def speed(
    title: str, graph: Path, negatives: int = 64, triples: int = 2_000_000, seconds: float = 15
) -> None:
    """Both train on the same sample of the triples, with all of the graph's entities."""
    opened, settings = Graph(graph), TransESettings(negatives=negatives)
    sizes = len(opened), len(opened.relations)
    sample = opened.triples[np.random.default_rng(0).integers(len(opened.triples), size=triples)]
    model = transe.new_model(*sizes, settings)
    transe.train_epoch(model, sample[: 2 * settings.batch_size], NONE_HELD, settings, 0)
    with timed() as ours:
        transe.train_epoch(model, sample, NONE_HELD, settings, 1)
    del model
    steps = _stock(sample, sizes, settings, seconds)[1]
    theirs = float(np.mean(np.diff(steps))) / settings.batch_size
    print(f"{triples / ours.seconds:,.0f} against {1 / theirs:,.0f} triples a second")
    compare(title, "µs a triple", 1e6 * ours.seconds / triples, {"stock PyKEEN": 1e6 * theirs})


@app.command()
def mapped(
    file: Path, triples: int = 400_000_000, entities: int = 3_700_000, steps: int = 1000
) -> None:
    """Write random triples to FILE, then train on them with less memory than they take."""
    rng, sizes, settings = np.random.default_rng(0), (entities, 500), TransESettings()
    with ArrayWriter(file, 3) as writer:
        for _ in range(triples // 1_000_000):
            writer.write(rng.integers([entities, 500, entities], size=(1_000_000, 3), dtype="i4"))
    # The limit counts what the process allocates, and not the pages of a mapped file.
    resource.setrlimit(resource.RLIMIT_DATA, (4 * 10**9, 4 * 10**9))
    opened = np.asarray(np.load(file, mmap_mode="r"))
    model, held = transe.new_model(*sizes, settings), transe.hold_out(opened, *sizes, settings)
    with timed() as cost:
        for batch in islice(transe.batches(opened, held, settings.batch_size, rng), steps):
            transe.step(model, batch, settings, settings.learning_rate, rng)
    rate = steps * settings.batch_size / cost.seconds
    print(f"{opened.nbytes / 1e9:.1f} GB, {rate:,.0f} triples a second")


def wn18rr_splits(folder: Path) -> tuple[dict[str, np.ndarray], tuple[int, int]]:
    frames = {
        split: pd.read_csv(next(folder.glob(f"{split}.*")), sep="\t", header=None, dtype=str)
        for split in ("train", "valid", "test")
    }
    every = pd.concat(frames.values())
    entities, relations = (
        pd.Index(pd.concat([every[0], every[2]]).unique()),
        pd.Index(every[1].unique()),
    )
    indexes = entities, relations, entities
    splits = {
        split: np.column_stack([index.get_indexer(frame[i]) for i, index in enumerate(indexes)])
        for split, frame in frames.items()
    }
    return splits, (len(entities), len(relations))


@app.command()
def quality(folder: Path, split: str = "test", patience: float = 5) -> None:
    """Train on WN18RR; then give stock PyKEEN PATIENCE times as long."""
    splits, sizes = wn18rr_splits(folder)
    known = np.concatenate(list(splits.values()))
    with timed() as ours:
        model = transe.new_model(*sizes, WN18RR)
        for epoch in range(WN18RR.epochs):
            transe.train_epoch(model, splits["train"], NONE_HELD, WN18RR, epoch)
    print(f"argkg, {ours.seconds:.0f} s:", transe.evaluate(model, splits[split], known), flush=True)
    stock, steps = _stock(splits["train"], sizes, STOCK, patience * ours.seconds, **STOCK_OPTIONS)
    # The same scores as its own interaction gives, in a small part of the time.
    stock.interaction = transe.Translation(p=2, power_norm=True)
    print(
        f"stock PyKEEN, {steps[-1] - steps[0]:.0f} s:", transe.evaluate(stock, splits[split], known)
    )


if __name__ == "__main__":
    app()
