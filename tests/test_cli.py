import json
import sys

import numpy as np
import pandas as pd
import pytest
from support import INPUTS

from pipeline.cli import main


@pytest.fixture
def argkg(tmp_path, monkeypatch, capsys):
    def argkg(*words, status=0):
        monkeypatch.setattr(sys, "argv", ["argkg", *map(str, words)])
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = capsys.readouterr()
        assert stopped.value.code == status, err
        return err if status else out

    monkeypatch.chdir(tmp_path)
    argkg("graph", INPUTS / "conceptnet.csv", "-o", "graph")
    argkg("paths", INPUTS / "pairs.csv", "--graph", "graph", "-o", "out.parquet", "--workers", 2)
    return argkg


def test_awkward_pairs(argkg):
    table = pd.read_parquet("out.parquet").set_index("id")
    assert list(table.index) == ["001", "002", "003", "004", "005", "006"]

    def paths(pair):
        return [(list(p["concepts"]), list(p["relations"])) for p in table.paths[pair]]

    assert (["tenant", "landlord"], ["Antonym"]) in paths("001")
    assert paths("002") == paths("003") == paths("004") == []
    assert list(table.top_source["002"]) == list(table.top_target["002"]) == []
    assert paths("005") == [(["nan", "grandmother"], ["Synonym"])]
    assert table.source["006"] == "=1+1"
    assert table.target["006"] == '<b>Landlords</b> & "tenants",\non two lines'
    assert not table.isna().any(axis=None)
    assert np.isfinite(np.concatenate([*table.source_ranks, *table.target_ranks])).all()


def test_a_path_shows_the_specific_relation(argkg, tmp_path):
    (tmp_path / "p.csv").write_text("premise,claim\ndiagrams,a graph\n")
    columns = "--source-column", "premise", "--target-column", "claim"
    argkg("paths", "p.csv", "--graph", "graph", "-o", "out.parquet", *columns)
    assert "diagram <-IsA- graph" in argkg("show", "out.parquet")


@pytest.mark.parametrize(
    ("options", "ids"),
    [
        (["--id", "005"], ["005"]),
        (["--text", "NEEDS income"], ["001", "002"]),
        (["--concept", "Pay rent"], ["001"]),
        (["--relation", "synonym"], ["005"]),
        (["--text", "income", "--relation", "Antonym"], ["001"]),
        (["--text", ".*"], []),
        (["--id", "none", "--concept", "tenant"], []),
        (["--limit", 2], ["001", "002"]),
    ],
)
def test_show_finds_pairs(argkg, options, ids):
    lines = argkg("show", "out.parquet", "--json", *options).splitlines()
    assert [json.loads(line)["id"] for line in lines] == ids


def test_embed(argkg):
    assert json.loads(argkg("embed", "graph", "-o", "e", "--dim", 4, "--epochs", 2)) == {
        "triples": 0
    }
    assert np.load("e/entities.npy").shape == (13, 4)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("graph absent.csv -o g", "absent.csv"),
        ("paths absent.csv --graph graph -o o.parquet", "absent.csv"),
        ("paths out.parquet --graph graph -o out.parquet", "is the input"),
        ("paths out.parquet --graph graph -o graph/nodes.parquet", "holds no paths"),
        ("paths out.parquet --graph graph -o o.csv", ".parquet"),
        ("paths out.parquet --graph . -o o.parquet", "not argkg's graph"),
        ("paths out.parquet --graph graph -o o.parquet --ranker best", "'closeness' or 'random'"),
        ("paths out.parquet --graph graph -o o.parquet --workers 0", "workers"),
        ("embed graph -o graph", "Choose another place"),
        ("show", "dvc repro"),
    ],
)
def test_a_mistake_ends_in_one_message(argkg, command, message):
    assert message in argkg(*command.split(), status=2)
