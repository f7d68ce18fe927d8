"""`argkg train`, `evaluate`, `predict`, `explain` and `search`."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import DEMO, INPUTS, graph_of, run

from argkg import InputError, load_model
from kg import store
from models.settings import USUAL_ENCODERS, USUAL_TOP_LAYERS


def write_rows(name, labels, columns="source,target,label"):
    words = dict(zip(labels, ["good", "tax", "zoo", "rent"], strict=False))
    rows = (f"{words[label]} {n},topic {n % 12},{label}" for n in range(48) for label in labels)
    Path(name).write_text("\n".join([columns, *rows]))


@pytest.fixture
def quick(vectors):
    return "--vectors", vectors.folder, "--learning-rate", 0.02, "--epochs", 4


def test_evaluate_gives_the_test_score_of_training(argkg, ark_model, debates):
    found = json.loads(argkg("evaluate", ark_model, debates))
    trained = json.loads((ark_model / "run.json").read_text())["test"]
    assert (found["split"], found["macro_f1"]) == ("test", pytest.approx(trained["macro_f1"]))
    assert sum(sum(row.values()) for row in found["confusion"].values()) == found["rows"]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["Supports", "against", "Unrelated"], ("attack", "support", "unrelated")),
        (["Yes", "No", "Rephrase", "for"], ("No", "Rephrase", "Yes", "support")),
    ],
)
def test_train_takes_any_set_of_labels(argkg, quick, labels, expected):
    write_rows("own.csv", labels)
    found = json.loads(argkg("train", "own.csv", "-o", "model", "--system", "Bi-ATT", *quick))
    assert found["test"]["macro_f1"] > 90
    assert load_model("model").labels == expected


def test_a_slip_in_a_label_is_named_and_no_new_class(argkg, quick):
    write_rows("own.csv", ["support", "attack"])
    Path("own.csv").write_text(Path("own.csv").read_text() + "\na,b,suport" * 3)
    error = argkg("train", "own.csv", "-o", "model", "--system", "Bi-ATT", *quick, status=2)
    assert "line 98: the label 'suport' is unknown" in error


def test_training_further_starts_from_the_weights_and_may_add_a_label(argkg, quick):
    write_rows("two.csv", ["pro", "con"], "sentence,topic,label")
    write_rows("three.csv", ["pro", "con", "none"], "Text,Topic,Stance")
    argkg("train", "two.csv", "-o", "first", "--system", "TACAM-WE", *quick)
    columns = "--sentence-column", "text", "--label-column", "stance"
    argkg(
        "train", "three.csv", "-o", "second", "--from", "first", "--learning-rate", 1e-9, *columns
    )
    pairs = [("good 1", "topic 1"), ("tax 1", "topic 1")]
    first, second = (load_model(name) for name in ("first", "second"))
    assert second.labels == ("con", "none", "pro")
    odds = [
        [
            np.log(p.probabilities["pro"] / p.probabilities["con"]) * model.card.temperature
            for p in model.predict(pairs)
        ]
        for model in (first, second)
    ]
    assert odds[1] == pytest.approx(odds[0], abs=1e-3)


@pytest.mark.parametrize("named", [False, True])
def test_the_usual_encoder_has_only_its_top_layers_trained(argkg, named, tiny_encoder, monkeypatch):
    top = USUAL_TOP_LAYERS[USUAL_ENCODERS["ARK-NLI"]]
    monkeypatch.setitem(USUAL_ENCODERS, "ARK-NLI", tiny_encoder)
    monkeypatch.setitem(USUAL_TOP_LAYERS, tiny_encoder, top)
    write_rows("own.csv", ["support", "attack"])
    argkg("train", "own.csv", "-o", "m", "--epochs", 1, *["--encoder", tiny_encoder] * named)
    assert json.loads(Path("m/model.json").read_bytes())["settings"]["top_layers"] == 6


def test_a_whole_process_prints_no_noise_from_its_libraries(argkg, tiny_encoder):
    write_rows("own.csv", ["support", "attack"])
    argkg("train", "own.csv", "-o", "m", "--epochs", 1, "--encoder", tiny_encoder)
    result = run("argkg", "evaluate", "m", "own.csv")
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("system", ["TACAM-KG", "TACAM-NLI", "KOB2019", "SVM"])
def test_other_systems_train_and_predict(argkg, system, vectors, demo_graph, tiny_encoder):
    write_rows("own.csv", ["pro", "con"], "sentence,topic,label")
    reads = ("--encoder", tiny_encoder) if "NLI" in system else ("--vectors", vectors.folder)
    Path("own.csv").write_text(Path("own.csv").read_text().replace("topic ", "rent "))
    argkg(
        "train",
        "own.csv",
        "-o",
        "m",
        "--system",
        system,
        "--graph",
        demo_graph.folder,
        "--epochs",
        1,
        *reads,
    )
    argkg("predict", "m", INPUTS / "sentences.tsv", "-o", "out.parquet")
    assert pd.read_parquet("out.parquet").prediction.isin(["pro", "con"]).tolist() == [True] * 4


def test_predictions_keep_the_rows_and_stay_text_in_a_spreadsheet(argkg, ark_model):
    for suffix in ("csv", "jsonl", "parquet", "csv"):
        argkg("predict", ark_model, INPUTS / "pairs.csv", "-o", f"out.{suffix}")
    given = pd.read_csv(INPUTS / "pairs.csv", dtype=str, keep_default_na=False)
    table = pd.read_parquet("out.parquet")
    assert table[given.columns].equals(given)
    assert table.probability.equals(table[["p_attack", "p_support"]].max(axis=1))
    assert list(map(json.loads, Path("out.jsonl").read_text().splitlines())) == table.to_dict(
        "records"
    )
    with Path("out.csv").open(newline="", encoding="utf-8-sig") as stream:
        last = list(csv.DictReader(stream))[-1]
    assert (last["source"], last["target"]) == ("'=1+1", given.target[5])


def test_predict_keeps_types_names_and_rows_that_lack_a_text(argkg, ark_model, monkeypatch):
    monkeypatch.setattr("pipeline.predict.ROWS_AT_ONCE", 1)
    given = pd.DataFrame(
        {
            "Source": ["rent", None, "tax"],
            "Target": "cap",
            "Year": [1, 2, 3],
            "prediction": [[1], [], [2]],
        }
    )
    given.to_parquet("in.parquet")
    argkg("predict", ark_model, "in.parquet", "-o", "out.parquet")
    found = pd.read_parquet("out.parquet")
    assert found[["Source", "Target", "Year"]].equals(given[["Source", "Target", "Year"]])
    assert list(map(list, found.input_prediction)) == [[1], [], [2]]
    assert found.prediction.isna().tolist() == [False, True, False]


def test_explain_gives_attention_and_the_effect_of_each_path(argkg, ark_model):
    pair = "Landlords earn a profit from tenants", "Rent caps are good"
    found = json.loads(argkg("explain", *pair, "--model", ark_model, "--json"))
    assert found["probability"] == pytest.approx(
        load_model(ark_model).predict([pair])[0].probability
    )
    assert [e["item"] for e in found["evidence"]] == found["paths"] + found["lk"]
    assert sum(e["attention"] for e in found["evidence"]) == pytest.approx(1, abs=1e-5)
    assert len({e["without"] for e in found["evidence"]}) == len(found["evidence"]) > 3
    assert "attention  without" in argkg("explain", *pair, "--model", ark_model)
    assert "path     none" in argkg("explain", "", "qqq", "--model", ark_model)


def test_a_moved_model_predicts_or_says_which_graph_it_needs(
    argkg, ark_model, awkward_graph, tmp_path
):
    pairs = [("tenants pay rent", "landlords profit")]
    expected = load_model(ark_model).predict(pairs)
    shutil.copytree(ark_model, "moved")
    assert load_model("moved").predict(pairs) == expected

    origin = store.read_stamp(ark_model)
    origin.made_from["places"] = ["gone"]
    store.write_json(origin, Path("moved", store.STAMP_FILE))
    with pytest.raises(InputError, match=r"needs the graph made from conceptnet\.csv .* --graph"):
        load_model("moved")
    with pytest.raises(InputError, match="is another"):
        load_model("moved", graph=awkward_graph.folder)
    rebuilt = graph_of(tmp_path, DEMO / "conceptnet.csv")
    assert load_model("moved", graph=rebuilt.folder).predict(pairs) == expected


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("predict MODEL own.csv -o own.csv", "is the input"),
        ("predict MODEL own.csv -o other.csv", "holds no predictions"),
        ("predict MODEL own.csv -o out.txt", ".parquet, .csv or .jsonl"),
        ("predict MODEL other.csv -o out.csv", "needs a header"),
        ("predict . own.csv -o out.csv", "not argkg's model"),
        ("evaluate MODEL own.csv", "the label 'maybe' is unknown"),
        ("train own.csv -o . --system Random", "Choose another place"),
        ("train own.csv -o m --system ARK", "--graph"),
        ("train own.csv -o m --system ark2", "or your own as module:object"),
        ("train own.csv -o m --from MODEL --system SVM", "keeps what it is made of"),
        ("train own.csv -o MODEL --from MODEL", "the model to start from"),
        ("search rent other.csv --model MODEL", "needs a header"),
        ("search rent absent --model MODEL", "does not exist"),
        ("search rent . --model MODEL --index own.csv", "not argkg's index"),
    ],
)
def test_a_mistake_ends_in_one_message_and_changes_nothing(argkg, ark_model, command, message):
    write_rows("own.csv", ["support", "maybe"])
    Path("other.csv").write_text("a,b\n1,2\n")
    before = {file: file.read_bytes() for file in Path().glob("*.*")}
    words = (ark_model if word == "MODEL" else word for word in command.split())
    assert message in argkg(*words, status=2)
    assert {file: file.read_bytes() for file in Path().glob("[!.]*")} == before


def test_search_lists_each_sides_arguments_once_with_their_sources(argkg, quick):
    write_rows("own.csv", ["pro", "con", "none"], "sentence,topic,label")
    argkg("train", "own.csv", "-o", "model", "--system", "BiLSTM", *quick)
    Path("texts/more").mkdir(parents=True)
    Path("texts/a.txt").write_text(
        "Dr. Qq says qqqs good. Qqq zoo.\r\n\r\nQqq tax. Rent good.", "utf-16"
    )
    Path("texts/more/b.csv").write_text("Title;Text\nFirst;Qqq tax. QQQ, tax!\n")

    def search(topic='the "qqq" OR*'):
        return json.loads(argkg("search", topic, "texts", "--model", "model", "--json"))

    found = search()
    assert [argument["sentence"] for argument in found["pro"]] == ["Dr. Qq says qqqs good."]
    [con] = found["con"]
    assert len(con["variants"]) == 1
    assert sorted(tuple(place.values()) for place in con["sources"]) == [
        ("a.txt", 3),
        ("more/b.csv: First", 1),
        ("more/b.csv: First", 2),
    ]
    [index] = Path(".cache/argkg").iterdir()
    built = index.stat().st_mtime_ns
    assert search("unheard") == {"pro": [], "con": []}
    assert index.stat().st_mtime_ns == built
    Path("texts/a.txt").unlink()
    assert search()["pro"] == []
