"""TransE on PyKEEN, with updates that touch only a batch's rows."""

import logging
import math
import os
import tempfile
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import cast

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor
from tqdm import tqdm

from kg import store
from kg.graph import Graph, Ids
from kg.settings import TransESettings
from kg.tensors import best_device, save_tensors

# Importing PyKEEN makes folders under the user's home unless it is given another place.
_HOME = tempfile.TemporaryDirectory(prefix="argkg-pykeen-")
os.environ.setdefault("PYSTOW_HOME", _HOME.name)

from pykeen.evaluation import RankBasedEvaluator  # noqa: E402
from pykeen.losses import CrossEntropyLoss  # noqa: E402
from pykeen.models import ERModel  # noqa: E402
from pykeen.nn import Representation, TransEInteraction  # noqa: E402
from pykeen.triples import KGInfo  # noqa: E402
from pykeen.utils import negative_norm  # noqa: E402

# It warns of a search for batch sizes on the CPU, where the sizes are given.
logging.getLogger("torch_max_mem").setLevel(logging.ERROR)

# The triples of a chunk share their negatives, so that scoring them is one matrix product.
CHUNK = 256
# The length of a vector before training.
START = 0.45
HELD_OUT_SHARE = 0.05
SCAN_ROWS = 1 << 22
RUN_ROWS = 1 << 10
EVALUATED_SCORES = 1 << 26
METRICS = {
    "mrr": "inverse_harmonic_mean_rank",
    "mean_rank": "arithmetic_mean_rank",
    **{f"hits_at_{k}": f"hits_at_{k}" for k in (1, 3, 10)},
}


class Rows(Representation):
    """A table of vectors that is updated row by row, by Adagrad with one accumulator a row."""

    weight: Tensor
    squares: Tensor

    def __init__(self, count: int, dim: int, generator: torch.Generator) -> None:
        super().__init__(max_id=count, shape=(dim,), unique=False)
        self.register_buffer(
            "weight", torch.empty(count, dim).normal_(0, START * dim**-0.5, generator=generator)
        )
        self.register_buffer("squares", torch.zeros(count))

    def _plain_forward(self, indices: Tensor | None = None) -> Tensor:
        return self.weight if indices is None else self.weight[indices]

    def update(self, learning_rate: float, *parts: tuple[Tensor, Tensor]) -> None:
        """A part is some indices, which may repeat, and a gradient for each, which is used up."""
        for indices, gradients in parts:
            self.squares.index_add_(0, indices, gradients.norm(dim=1).square() / self.shape[0])
        for indices, gradients in parts:
            steps = -learning_rate / (self.squares[indices].sqrt() + 1e-12)
            self.weight.index_add_(0, indices, gradients.mul_(steps[:, None]))


class Translation(TransEInteraction):
    """TransE's score. Many triples against shared tails go without a (.., n, k, d) tensor."""

    def forward(self, h: Tensor, r: Tensor, t: Tensor) -> Tensor:
        if not (t.ndim >= 3 and t.shape[-3] == 1 and h.shape[-2] == r.shape[-2] == 1):
            return super().forward(h, r, t)
        return self.against((h + r).squeeze(-2), t.squeeze(-3))

    def against(self, moved: Tensor, tails: Tensor) -> Tensor:
        """(.., n, k): the scores of (.., n, d) sums h + r with (.., k, d) tails."""
        if self.p == 1 or not self.power_norm:
            return -torch.cdist(moved, tails, p=self.p)
        squares = moved.square().sum(-1, keepdim=True) + tails.square().sum(-1).unsqueeze(-2)
        return 2 * (moved @ tails.mT) - squares


@dataclass(frozen=True)
class Epoch:
    epoch: int
    loss: float


def new_model(entities: int, relations: int, settings: TransESettings) -> ERModel:
    generator = torch.Generator().manual_seed(settings.seed)
    model: ERModel = ERModel(
        triples_factory=KGInfo(entities, relations, create_inverse_triples=True),
        interaction=Translation(p=settings.norm, power_norm=settings.squared),
        entity_representations=Rows(entities, settings.dim, generator),
        relation_representations=Rows(2 * relations, settings.dim, generator),
        loss=CrossEntropyLoss(),
        random_seed=settings.seed,
    )
    return model.to(best_device())


def tables(model: ERModel) -> tuple[Rows, Rows]:
    """The model's entities and relations."""
    return cast(Rows, model.entity_representations[0]), cast(
        Rows, model.relation_representations[0]
    )


def hold_out(triples: Ids, entities: int, relations: int, settings: TransESettings) -> np.ndarray:
    """The sorted places of triples to hold out. Each entity and relation keeps one to train on.

    A small or sparse graph may have few such triples, or none.
    """
    wanted = min(settings.held_out, int(HELD_OUT_SHARE * len(triples)))
    left = np.zeros(entities + relations, np.int64)
    shift = np.array([0, entities, 0])
    for block in _blocks(triples):
        left += np.bincount((block + shift).ravel(), minlength=len(left))
    rng = np.random.default_rng(settings.seed)
    held: list[int] = []
    for place in rng.choice(len(triples), min(len(triples), 20 * wanted), replace=False):
        parts = triples[place] + shift
        if len(held) < wanted and left[parts].min() > 1:
            left[parts] -= 1
            held.append(place)
    return np.sort(np.array(held, np.int64))


def train_epoch(
    model: ERModel, triples: Ids, held: np.ndarray, settings: TransESettings, epoch: int
) -> float:
    """One pass over the triples that are not held out; returns the mean loss."""
    rng = np.random.default_rng([settings.seed, epoch])
    total, done, count = 0.0, 0, len(triples) - len(held)
    for batch in batches(triples, held, settings.batch_size, rng):
        rate = settings.learning_rate * (1 - (epoch + done / count) / settings.epochs)
        total += step(model, batch, settings, rate, rng) * len(batch)
        done += len(batch)
    return total / count


def batches(triples: Ids, held: np.ndarray, size: int, rng: np.random.Generator) -> Iterator[Ids]:
    """Batches of the triples that are not held out.

    Memory holds one window of short runs from all over the file. A disk reads those quickly, which
    it would not do for single triples.
    """
    starts = rng.permutation(np.arange(0, len(triples), RUN_ROWS))
    for window in np.array_split(starts, math.ceil(len(triples) / SCAN_ROWS)):
        places = (np.sort(window)[:, None] + np.arange(RUN_ROWS)).ravel()
        rows = triples[places[(places < len(triples)) & ~np.isin(places, held)]]
        rows = rows[rng.permutation(len(rows))]
        yield from (rows[start : start + size] for start in range(0, len(rows), size))


def step(
    model: ERModel, batch: Ids, settings: TransESettings, rate: float, rng: np.random.Generator
) -> float:
    """Each triple ranks its tail by its relation, and its head by that relation's inverse."""
    entities, relations = tables(model)
    chunks = math.ceil(len(batch) / CHUNK)
    # The last chunk is filled up with the batch's first triples.
    filled = np.resize(batch, (chunks * math.ceil(len(batch) / chunks), 3))
    drawn = rng.integers(entities.max_id, size=2 * chunks * settings.negatives)
    # PyKEEN numbers a relation 2i, and its inverse 2i + 1.
    ids = filled[:, [0, 2]].T, drawn, 2 * filled[:, 1] + [[0], [1]]
    end_ids, other_ids, relation_ids = (
        torch.from_numpy(each.ravel()).long().to(entities.weight.device) for each in ids
    )
    ends, others = (
        entities.weight.index_select(0, each).view(2, chunks, -1, settings.dim)
        for each in (end_ids, other_ids)
    )

    # Autograd starts from the sums and the differences, which spares it several passes.
    moved = relations.weight.index_select(0, relation_ids).view_as(ends).add_(ends)
    missed = ends.flip(0).sub_(moved)
    leaves = [each.requires_grad_() for each in (moved, missed, others)]
    positive = negative_norm(missed, settings.norm, settings.squared) - settings.margin
    negative = cast(Translation, model.interaction).against(moved, others)
    loss = model.loss.process_slcwa_scores(positive.view(-1, 1), negative.flatten(0, 2))
    of_moved, of_missed, of_others = torch.autograd.grad(loss * len(filled), leaves)
    of_moved = of_moved.sub_(of_missed)

    used, places = relation_ids.unique(return_inverse=True)
    summed = moved.new_zeros(len(used), settings.dim).index_add_(0, places, of_moved.flatten(0, 2))
    relations.update(rate, (used, summed))
    of_moved[0].add_(of_missed[1])
    of_moved[1].add_(of_missed[0])
    if settings.decay:
        # An end serves in both directions, and a negative in one.
        of_moved.add_(ends, alpha=settings.decay)
        of_others.add_(others.detach(), alpha=settings.decay / 2)
    entities.update(rate, (end_ids, of_moved.flatten(0, 2)), (other_ids, of_others.flatten(0, 2)))
    return float(loss.detach())


def evaluate(model: ERModel, tested: Ids, known: Ids) -> dict[str, float]:
    """PyKEEN's filtered rank metrics against all entities, for heads and tails together."""
    if not len(tested):
        return {"triples": 0}

    def queries(triples: Ids, end: int) -> np.ndarray:
        return triples[:, end].astype(np.int64) * model.num_relations + triples[:, 1]

    # Only a triple that answers one of the tested queries can change a rank.
    rivals = [
        block[np.isin(queries(block, end), queries(tested, end))]
        for block in _blocks(known)
        for end in (0, 2)
    ]
    results = RankBasedEvaluator(filtered=True).evaluate(
        model,
        torch.tensor(tested, dtype=torch.long),
        additional_filter_triples=torch.tensor(np.concatenate(rivals), dtype=torch.long),
        batch_size=max(1, min(len(tested), EVALUATED_SCORES // model.num_entities)),
        slice_size=1 << 16,
        use_tqdm=False,
    )
    found = {name: results.get_metric(f"both.realistic.{key}") for name, key in METRICS.items()}
    return {"triples": len(tested), **found}


def _blocks(triples: Ids) -> Iterator[Ids]:
    return (triples[start : start + SCAN_ROWS] for start in range(0, len(triples), SCAN_ROWS))


@dataclass(frozen=True)
class Outcome:
    metrics: dict[str, float]
    history: list[Epoch]


def embed(graph: Graph, folder: Path, settings: TransESettings, *, work: Path) -> Outcome:
    """Train, score and store TransE. A run that is cut off resumes from `work`."""
    with store.new_folder(
        folder, store.stamp("transe", graph=graph.stamp, settings=settings)
    ) as draft:
        sizes = len(graph), len(graph.relations)
        model, held = new_model(*sizes, settings), hold_out(graph.triples, *sizes, settings)
        checkpoint, losses = work / "checkpoint.safetensors", []
        if checkpoint.exists():
            state = load_file(checkpoint)
            losses = state.pop("losses").tolist()
            model.load_state_dict(state)
            del state
        for epoch in tqdm(
            range(len(losses), settings.epochs), "TransE", unit="epoch", disable=None
        ):
            losses.append(train_epoch(model, graph.triples, held, settings, epoch))
            progress = {"losses": torch.tensor(losses, dtype=torch.float64)}
            save_tensors(model.state_dict() | progress, checkpoint)
        outcome = Outcome(
            evaluate(model, graph.triples[held], graph.triples),
            [Epoch(epoch, loss) for epoch, loss in enumerate(losses, 1)],
        )
        entities, relations = (rows.weight.cpu().numpy() for rows in tables(model))
        np.save(draft / "entities.npy", entities)
        np.save(draft / "relations.npy", relations[::2])
        np.save(draft / "inverses.npy", relations[1::2])
        store.write_json(asdict(outcome), draft / "training.json")
    return outcome
