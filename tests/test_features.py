import json

import h5py
import numpy as np
import pytest
import torch

from kg import store
from kg.errors import InputError
from models.elmo import Elmo
from models.encoders import load_encoder
from models.features import Features, store_features
from models.vectors import Vectors

CPU = torch.device("cpu")


@pytest.fixture
def fixture(real):
    return real / "elmo-fixture"


def stored(model, vectors, units, folder):
    store_features(model, vectors, units, folder, store.stamp("vectors", features={}))
    return Features.beside(Vectors(folder))


@pytest.mark.real
def test_elmo_matches_the_reference_outputs(fixture):
    # The reference carries its states from one sentence to the next, so each stream's first counts.
    streams = json.loads((fixture / "lm_embeddings_sentences.json").read_bytes())
    elmo = Elmo(fixture / "lm_weights.hdf5", fixture / "options.json", CPU)
    for number, layers in enumerate(elmo.layers([stream[0].split() for stream in streams])):
        with h5py.File(fixture / f"lm_embeddings_{number}.hdf5") as file:
            assert layers[-1].numpy() == pytest.approx(np.hstack(file["0"][()]), abs=1e-5)


@pytest.mark.real
def test_elmos_skip_connection_adds_the_first_layer_to_the_second(fixture, tmp_path):
    options = json.loads((fixture / "options.json").read_bytes())
    options["lstm"]["use_skip_connections"] = True
    store.write_json(options, tmp_path / "options.json")
    plain, skipping = (
        Elmo(fixture / "lm_weights.hdf5", folder / "options.json", CPU).layers([["a", "café"]])[0]
        for folder in (fixture, tmp_path)
    )
    assert torch.allclose(skipping[2], plain[1] + plain[2], atol=1e-6)


@pytest.mark.real
def test_elmos_stored_features_equal_those_of_new_text(fixture, vectors, tmp_path):
    files, unit = [fixture / "options.json", fixture / "lm_weights.hdf5"], ["Rents", "rise", "."]
    [kept] = stored(files, vectors, [unit, ["other"]], tmp_path / "a").of([unit])
    new, empty = stored(files, vectors, [["other"]], tmp_path / "b").of([unit, []])
    assert (kept.shape, empty.shape) == ((3, 32), (0, 32))
    assert new == pytest.approx(kept, abs=2e-3)


def test_a_token_is_the_mean_of_its_pieces_over_the_layers(tiny_encoder, vectors, tmp_path):
    tokenizer, encoder = load_encoder(tiny_encoder)
    with torch.no_grad():
        layers = encoder(
            **tokenizer("rent tax-cap", return_tensors="pt"), output_hidden_states=True
        )
    pieces = torch.stack(layers.hidden_states).mean(dim=0)[0].numpy()
    features = stored(tiny_encoder, vectors, [["zoo"]], tmp_path / "f")
    found = features.of([["rent", "tax-cap"], ["zoo"] * 9])[0]
    assert found == pytest.approx(np.array([pieces[1], pieces[2:5].mean(axis=0)]), abs=2e-3)


def test_files_that_are_no_elmo_are_refused(vectors, tmp_path):
    files = [tmp_path / "weights.hdf5", tmp_path / "options.json"]
    for file in files:
        file.write_text("{}")
    with pytest.raises(InputError, match="not the weights and options"):
        stored(files, vectors, [["a"]], tmp_path / "f")
