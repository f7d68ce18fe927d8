import numpy as np
import pytest
import torch
from support import graph_of_edges

from kg import transe
from kg.settings import TransESettings

SMALL = {"dim": 16, "batch_size": 128, "negatives": 16}


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    moves = {"east": (1, 0), "north": (0, 1), "diagonal": (1, 1)}
    edges = [
        (f"{x}.{y}", name, f"{x + dx}.{y + dy}")
        for x in range(15)
        for y in range(15)
        for name, (dx, dy) in moves.items()
    ]
    return graph_of_edges(tmp_path_factory.mktemp("grid"), edges)


def embed(graph, folder, **settings):
    outcome = transe.embed(graph, folder / "out", TransESettings(**SMALL | settings), work=folder)
    return outcome, np.load(folder / "out" / "entities.npy")


def test_it_ranks_held_out_triples_far_above_chance(grid, tmp_path):
    outcome, entities = embed(grid, tmp_path, epochs=150)
    assert entities.shape == (len(grid), 16)
    assert outcome.metrics["triples"] == 33
    assert outcome.metrics["hits_at_10"] > 0.6


@pytest.mark.parametrize("count", [1, 100])
def test_a_graph_with_nothing_to_hold_out_still_trains(tmp_path, count):
    graph = graph_of_edges(tmp_path, [(f"a{i}", "p", f"b{i}") for i in range(count)])
    outcome, entities = embed(graph, tmp_path, epochs=2)
    assert outcome.metrics == {"triples": 0}
    assert np.isfinite(entities).all()


def test_an_epoch_visits_each_triple_that_is_not_held_out_once(grid, monkeypatch):
    settings, seen = TransESettings(**SMALL), []
    monkeypatch.setattr(transe, "RUN_ROWS", 16)
    monkeypatch.setattr(transe, "SCAN_ROWS", 200)
    monkeypatch.setattr(transe, "step", lambda _, batch, *rest: seen.extend(batch.tolist()) or 0.0)
    held = transe.hold_out(grid.triples, len(grid), 3, settings)
    transe.train_epoch(None, grid.triples, held, settings, 0)
    assert sorted(seen) == sorted(np.delete(grid.triples, held, axis=0).tolist())
    assert len(np.unique(np.array(seen)[:, [0, 2]])) == len(grid)


def test_a_step_touches_only_its_rows():
    settings = TransESettings(dim=8, negatives=2)
    model = transe.new_model(1000, 2, settings)
    before = transe.tables(model)[0].weight.clone()
    transe.train_epoch(model, np.array([[5, 0, 7]], np.int32), np.array([], int), settings, 0)
    changed = (transe.tables(model)[0].weight != before).any(dim=1)
    assert changed[[5, 7]].all()
    assert changed.sum() <= 6


@pytest.mark.parametrize(("norm", "squared"), [(1, False), (2, False), (2, True)])
def test_metrics_equal_stock_pykeen_with_the_whole_filter(demo_graph, norm, squared):
    from pykeen.evaluation import RankBasedEvaluator
    from pykeen.nn import TransEInteraction

    triples = demo_graph.triples
    model = transe.new_model(
        len(demo_graph),
        len(demo_graph.relations),
        TransESettings(dim=8, norm=norm, squared=squared),
    )
    ours = transe.evaluate(model, triples[::40], triples)
    model.interaction = TransEInteraction(p=norm, power_norm=squared)
    every = torch.tensor(triples, dtype=torch.long)
    stock = RankBasedEvaluator().evaluate(model, every[::40], 8, additional_filter_triples=every)
    assert ours["mean_rank"] == pytest.approx(stock.get_metric("arithmetic_mean_rank"), abs=0.05)


def test_a_resumed_run_ends_as_an_unbroken_one(grid, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(transe, "tqdm", lambda epochs, *_, **__: epochs[:2])
        embed(grid, tmp_path / "broken", epochs=4)
    resumed, whole = (embed(grid, tmp_path / name, epochs=4) for name in ("broken", "whole"))
    assert resumed[0] == whole[0]
    assert np.array_equal(resumed[1], whole[1])


@pytest.mark.parametrize("squared", [False, True])
def test_a_step_follows_the_gradient_of_stock_pykeens_scores(squared):
    from pykeen.nn import TransEInteraction

    settings = TransESettings(dim=4, negatives=3, margin=1, squared=squared)
    model = transe.new_model(10_000, 1, settings)
    entities, relations = (rows.weight.clone().requires_grad_() for rows in transe.tables(model))
    drawn = np.random.default_rng(0).integers(10_000, size=(2, 3))
    loss = 0
    for start, relation, end, others in ((5, 0, 7, drawn[0]), (7, 1, 5, drawn[1])):
        tails = entities[[end, *others]]
        scores = TransEInteraction(2, squared)(entities[start], relations[relation], tails)
        loss -= (scores - torch.tensor([1, 0, 0, 0])).log_softmax(0)[0]
    loss.backward()

    transe.step(model, np.array([[5, 0, 7]], np.int32), settings, 0.1, np.random.default_rng(0))
    for before, after in zip((entities, relations), transe.tables(model), strict=True):
        # Adagrad's first step has the gradient's direction, and a fixed length.
        expected = before - 0.1 * 2 * torch.nn.functional.normalize(before.grad, dim=1)
        assert torch.allclose(after.weight, expected, atol=1e-4)
