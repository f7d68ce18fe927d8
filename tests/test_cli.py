import json
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from support import INPUTS


@pytest.fixture
def argkg(argkg):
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


def test_the_summary_counts_by_hand(argkg, tmp_path):
    (tmp_path / "g.csv").write_text(
        "head,relation,tail\ncat,IsA,pet\ndog,IsA,pet\ndog,Desires,bone\n"
    )
    (tmp_path / "p.csv").write_text(
        "source,target\ncats purr,dogs\ndogs purr,dog bone\nrain,cats\n"
    )
    argkg("graph", "g.csv", "-o", "g")
    argkg("paths", "p.csv", "--graph", "g", "-o", "p.parquet")
    assert json.loads(argkg("show", "p.parquet", "--summary", "--json")) == {
        "pairs": 3,
        "with_a_path": 2 / 3,
        "paths": 2,
        "ends_in_one_unit": 0.5,
        "hubs": {"pet": 1},
        "relations": {"IsA": 2, "Desires": 1},
        "unmatched": {"purr": 2, "rain": 1},
    }
    assert "0; 0.0% have a path" in argkg("show", "p.parquet", "--summary", "--text", "snow")


def test_diff_shows_what_another_graph_changes(argkg):
    argkg("graph", INPUTS / "conceptnet.csv", "-o", "less", "--drop-relation", "Synonym")
    argkg("paths", INPUTS / "pairs.csv", "--graph", "less", "-o", "less.parquet")
    [found] = map(
        json.loads, argkg("show", "less.parquet", "--diff", "out.parquet", "--json").splitlines()
    )
    assert (found["id"], found["lost"]["paths"]) == ("005", ["nan -Synonym-> grandmother"])
    assert found["gained"] == {"concepts": [], "paths": []}
    assert argkg("show", "out.parquet", "--diff", "out.parquet") == ""


@pytest.mark.parametrize("pair", ["001", "002", "003", "004", "006"])
def test_a_subgraph_is_exported_whole_or_drawn(argkg, pair):
    row = json.loads(argkg("show", "out.parquet", "--id", pair, "--json"))
    for name in ("pair.graphml", "pair.svg", "pair.svg"):
        argkg("show", "out.parquet", "--id", pair, "--export", name)
    network = nx.read_graphml("pair.graphml")
    assert (len(network), network.size()) == (row["subgraph_nodes"], row["subgraph_edges"])
    texts = set(ElementTree.parse("pair.svg").getroot().itertext())
    assert {concept for path in row["paths"] for concept in path["concepts"]} <= texts


def test_explain_gives_new_sentences_the_paths_of_the_cache(argkg):
    cached = json.loads(argkg("show", "out.parquet", "--id", "001", "--json"))
    found = argkg("explain", cached["source"], cached["target"], "--graph", "graph", "--json")
    assert json.loads(found) | {"id": "001"} == cached


def test_an_own_ranker_chooses_the_paths(argkg, tmp_path):
    (tmp_path / "longest.py").write_text(
        "def score(source, target, paths):\n    return [len(p.concepts) for p in paths]\n"
        "def broken(source, target, paths):\n    return 1\n"
    )
    command = "paths", INPUTS / "pairs.csv", "--graph", "graph", "-o", "own.parquet", "--ranker"
    argkg(*command, "longest:score")
    scores = [
        [(p["score"], len(p["concepts"])) for p in ps]
        for ps in pd.read_parquet("own.parquet").paths
    ]
    assert scores[0][0] == (3, 3)
    assert "one finite number" in argkg(*command, "longest:broken", status=2)
    assert "no function or class best" in argkg(*command, "longest:best", status=2)
    assert "needs the file os.py" in argkg(*command, "os:system", status=2)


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
        ("paths out.parquet --graph graph -o graph/nodes.parquet", "is not argkg's paths"),
        ("paths out.parquet --graph graph -o o.csv", ".parquet"),
        ("paths out.parquet --graph . -o o.parquet", "not argkg's graph"),
        ("paths out.parquet --graph graph -o o.parquet --ranker best", "'closeness' or 'random'"),
        ("paths out.parquet --graph graph -o o.parquet --workers 0", "workers"),
        ("embed graph -o graph", "Choose another place"),
        ("show", "dvc repro"),
        ("show out.parquet --export pair.svg", "6 pairs match"),
        ("show out.parquet --id 001 --export pair.png", ".graphml or .svg"),
        ("show out.parquet --label support", "has no labels"),
        ("explain one two", "--graph"),
        ("init graph", "not empty"),
    ],
)
def test_a_mistake_ends_in_one_message(argkg, command, message):
    assert message in argkg(*command.split(), status=2)
