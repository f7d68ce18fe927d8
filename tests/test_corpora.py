import io
import zipfile
from collections import Counter

import pytest
from support import DEMO, INPUTS

from kg.errors import InputError
from pipeline.corpora.table import read_corpus
from pipeline.params.data import CorpusEntry

BRAT = """T1\tMajorClaim 90 99\tlate thesis
T2\tMajorClaim 10 19\tthesis
T3\tClaim 20 29\tclaim
A1\tStance T3 Against
T4\tPremise 30 39\tpremise
R1\tsupports Arg1:T4 Arg2:T3\t
"""


def read(paths, format, task="pairs", **entry):
    return read_corpus(paths, format, CorpusEntry(source="s", task=task, **entry))


def own(folder, text, **entry):
    (folder / "own.csv").write_text(text)
    return read([folder / "own.csv"], "table", **entry)


def test_debatepedia_serves_both_tasks():
    files = sorted((DEMO / "debates").iterdir())
    pairs, stance = (read(files, "debatepedia", task).to_pydict() for task in ("pairs", "stance"))
    assert Counter(pairs["split"]) == {"train": 320, "dev": 64, "test": 96}
    assert set(zip(pairs["label"], stance["label"], strict=True)) == {
        ("support", "pro"),
        ("attack", "con"),
    }


def test_ukp():
    table = read([DEMO / "sentences" / "zoos.tsv"], "ukp", "stance").to_pydict()
    assert Counter(table["label"]) == {"pro": 20, "con": 20, "none": 20}
    assert Counter(table["split"]) == {"train": 42, "dev": 6, "test": 12}
    assert set(table["target"]) == {"zoos"}


def test_ukp_without_its_sentences_says_so(tmp_path):
    (tmp_path / "zoos.tsv").write_text(
        "topic\tsentence\tannotation\tset\nzoos\t-\tNoArgument\tval\n"
    )
    with pytest.raises(InputError, match="completion pipeline"):
        read([tmp_path / "zoos.tsv"], "ukp", "stance")


def test_essays(tmp_path):
    inner = io.BytesIO()
    with zipfile.ZipFile(inner, "w") as brat:
        for essay in ("288", "289", "290"):
            brat.writestr(f"brat-project-final/essay{essay}.ann", BRAT)
    with zipfile.ZipFile(tmp_path / "essays.zip", "w") as outer:
        outer.writestr("A/brat-project-final.zip", inner.getvalue())
        listing = '"ID";"SET"\r"essay288";"TRAIN"\r"essay289";"TRAIN"\r"essay290";"TEST"'
        outer.writestr("A/train-test-split.csv", listing)
    table = read([tmp_path / "essays.zip"], "essays")
    assert table["split"].to_pylist() == ["train", "train", "dev", "dev", "test", "test"]
    assert table.select(["id", "source", "target", "label"])[:2].to_pylist() == [
        {"id": "essay288:R1", "source": "premise", "target": "claim", "label": "support"},
        {"id": "essay288:A1", "source": "claim", "target": "thesis", "label": "attack"},
    ]


def test_own_sentences():
    table = read([INPUTS / "sentences.tsv"], "table", "stance")
    assert table["label"].to_pylist() == ["pro", "none", "con", "none"]
    assert table["source_tokens"][3].as_py() == ["NA"]


@pytest.mark.parametrize(("targets", "sizes"), [(50, [70, 10, 20]), (3, [2, 2, 2])])
def test_drawn_splits_keep_targets_apart(tmp_path, targets, sizes):
    rows = (f"s{i},t{i % targets},{('Supports', ' AGAINST')[i % 2]}" for i in range(2 * targets))
    table = own(tmp_path, "\n".join(["source,target,label", *rows])).to_pydict()
    assert [table["split"].count(split) for split in ("train", "dev", "test")] == sizes
    assert len(set(zip(table["target"], table["split"], strict=True))) == targets
    assert set(table["label"]) == {"support", "attack"}


def test_declared_labels(tmp_path):
    text = "source,target,label,split\na,b,-1,train\nc,d,1,test\ne,f,REBUT,val\n"
    assert own(tmp_path, text, labels=["1", "-1", "rebut"])["label"].to_pylist() == [
        "-1",
        "1",
        "rebut",
    ]


def test_rows_in_both_train_and_test_are_counted(tmp_path, caplog):
    own(tmp_path, "source,target,label,split\na,b,pro,train\na,b,pro,test\nc,b,pro,test\n")
    assert "1 of the 2 test rows" in caplog.text


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,b,maybe,train", "line 2: the label 'maybe' is unknown"),
        ("a,b,pro,train\na,b,pro,", "line 3: there is no split"),
        ("a,,pro,train", "line 2: a row needs a source and a target"),
    ],
)
def test_mistakes_are_named(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        own(tmp_path, f"source,target,label,split\n{rows}\n")
