"""The networks against the papers' equations, worked out in NumPy one step at a time."""

import numpy as np
import pytest
import torch
from scipy.special import expit as sigmoid
from scipy.special import softmax

from models.ark import Ark
from models.examples import Example, Reading
from models.layers import Padded
from models.settings import Card, ModelSettings
from models.tacam import ContextualLSTM

SOURCE, TARGET = ["landlord", "earn", "profit"], ["rent", "cap"]
PATHS = [Reading(("rent", "tax", "zoo"), (0, 1, 0)), Reading(("cap", "price"), (0, -1))]


def built(kind, vectors, **settings):
    torch.manual_seed(0)
    card = Card(settings=ModelSettings(hidden=3, **settings), labels=["a", "b"])
    network = kind(card, vectors).eval()
    for parameter in network.parameters():
        parameter.data.normal_(0, 0.7)
    return network, {name: value.cpu().numpy() for name, value in network.state_dict().items()}


def lstm(w, name, inputs, i_term=0, c_term=0):
    h, cell, states = np.zeros(3), np.zeros(3), []
    for x in inputs:
        sums = w[f"{name}.weight_ih_l0"] @ x + w[f"{name}.weight_hh_l0"] @ h
        i, f, c, o = np.split(sums + w[f"{name}.bias_ih_l0"] + w[f"{name}.bias_hh_l0"], 4)
        cell = sigmoid(f) * cell + sigmoid(i + i_term) * np.tanh(c + c_term)
        h = sigmoid(o) * np.tanh(cell)
        states.append(h)
    return np.array(states)


def bilstm(w, name, inputs, ahead=(), back=()):
    backwards = lstm(w, f"{name}.back", inputs[::-1], *back)[::-1]
    return np.hstack([lstm(w, f"{name}.ahead", inputs, *ahead), backwards])


def dense(w, name, x):
    return w[f"{name}.weight"] @ x + w.get(f"{name}.bias", 0)


def looked_up(vectors, words):
    return vectors.take(np.array(vectors.rows(words)))


def test_equations_1_to_6_weigh_by_sigmoids_over_their_sum():
    states = Padded(torch.tensor([[[0.0, 2], [np.log(3), 7], [9, 9]]]).float(), torch.tensor([2]))
    # The sigmoids are 1/2 and 3/4, so the weights are 0.4 and 0.6.
    weights = states.attention(torch.tensor([[1.0, 0]]))
    assert weights[0].tolist() == pytest.approx([0.4, 0.6, 0])
    assert states.weighted(weights)[0, 1] == pytest.approx(0.4 * 2 + 0.6 * 7)


@pytest.mark.parametrize("paths", [PATHS, []])
@torch.no_grad()
def test_arks_equations_1_to_8(vectors, paths):
    network, w = built(Ark, vectors, system="ARK", knowledge=["skp"])
    example = Example("", "", SOURCE, TARGET, paths)
    items = [network.prepare(example)]

    h1, h2 = (bilstm(w, "units", looked_up(vectors, unit)) for unit in (SOURCE, TARGET))
    self1, self2 = (
        softmax(
            [dense(w, "self_attention.2", np.tanh(dense(w, "self_attention.0", s)))[0] for s in h]
        )
        @ h
        for h in (h1, h2)
    )
    weights1 = sigmoid(h1 @ self2) / sigmoid(h1 @ self2).sum()  # 1
    weights2 = sigmoid(h2 @ self1) / sigmoid(h2 @ self1).sum()  # 2
    x1, x2 = weights1 @ h1, weights2 @ h2  # 3
    x_arg = np.concatenate([x1, x2, x1 - x2])
    assert network.pair(items)[0].cpu().numpy() == pytest.approx(x_arg, abs=1e-5)

    x_k = np.zeros(3)
    if paths:
        inputs = (np.column_stack([looked_up(vectors, p.words), p.directions]) for p in paths)
        h_k = np.array([bilstm(w, "paths", each).max(axis=0) for each in inputs])
        raw = sigmoid(h_k @ dense(w, "query", x_arg))  # 4
        assert network.attention(example) == pytest.approx(raw / raw.sum(), abs=1e-5)  # 5
        x_k = dense(w, "knowledge", raw / raw.sum() @ h_k).clip(min=0)  # 6
        assert x_k.any()
    o = sigmoid(dense(w, "gate", np.concatenate([x_arg, x_k])))  # 7
    y = dense(w, "projection", x_arg).clip(min=0)
    z = dense(w, "output", o * y + (1 - o) * x_k)  # 8, before its softmax
    assert y.any()
    assert network(items)[0].cpu().numpy() == pytest.approx(z, abs=1e-5)


@torch.no_grad()
def test_the_topic_enters_the_i_and_c_gates_of_the_biclstm(vectors):
    network, w = built(ContextualLSTM, vectors, system="BiCLSTM")
    topics = [TARGET, ["zoo"]]
    found = network([network.prepare(Example("", "", SOURCE, topic)) for topic in topics])
    for topic, logits in zip(topics, found.cpu().numpy(), strict=True):
        terms = np.split(dense(w, "topic", looked_up(vectors, topic).mean(axis=0)), 4)
        states = bilstm(w, "sentence", looked_up(vectors, SOURCE), terms[::2], terms[1::2])
        assert logits == pytest.approx(dense(w, "output", states.max(axis=0)), abs=1e-5)
