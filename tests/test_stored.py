"""What each release stored: a small workspace on the demo's data, made by that release's code."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from imports import ROOT

from argkg import load_model
from pipeline.params import section
from pipeline.params.whole import Params


@pytest.fixture(
    autouse=True, params=sorted((ROOT / "tests/stored").iterdir()), ids=lambda f: f.stem
)
def _workspace(request, argkg):
    with zipfile.ZipFile(request.param) as archive:
        archive.extractall()
    Path("pipeline").symlink_to(ROOT / "pipeline")


def test_its_models_predict_what_they_did():
    for name, experiment in section(Params).experiments.items():
        stored = pd.read_parquet(f"data/runs/train/{name}/predictions.parquet")
        corpus = pd.read_parquet(f"data/corpus/{experiment.corpus}/corpus.parquet")
        rows = corpus.set_index("id").loc[stored.id]
        found = load_model(f"data/train/{name}").predict(zip(rows.source, rows.target, strict=True))
        expected = stored.filter(regex="^p_").to_numpy()
        assert np.array([[*p.probabilities.values()] for p in found]) == pytest.approx(
            expected, abs=1e-5
        )


def test_its_caches_and_graphs_open(argkg):
    assert json.loads(argkg("show", "--summary", "--json"))["pairs"] == 480
    row = json.loads(argkg("show", "--id", "364", "--json"))
    found = json.loads(argkg("explain", row["source"], row["target"], "--json"))
    assert found["paths"] == row["paths"] != []
    assert {"ek", "lk", "label"} < row.keys()
