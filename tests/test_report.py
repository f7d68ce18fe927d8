"""The papers' tables, from stages that run in this process on the demo's data under their names."""

import json
from importlib import import_module

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML
from sklearn.metrics import f1_score
from support import DEMO, glove_text

from models.bootstrap import Confusions, macro_f1, paired_bootstrap
from models.metrics import scores
from pipeline.params.models import Inputs
from pipeline.presets import PRESETS
from pipeline.report import published
from pipeline.report.results import trained


def experiment(corpus, system, inputs, *, seeds=(0,), **more):
    model = {"system": system, "hidden": 8, "knowledge": more.pop("knowledge", [])}
    return {
        "corpus": corpus,
        "inputs": dict.fromkeys(Inputs.model_fields, "none") | inputs,
        "model": model | more.pop("model", {}),
        "training": {"epochs": 2, "learning_rate": 0.02},
        "seeds": list(seeds),
        **more,
    }


@pytest.fixture(scope="module")
def folder(tmp_path_factory, vectors, tiny_encoder):
    folder = tmp_path_factory.mktemp("report")
    (folder / "pipeline").symlink_to(DEMO.parent)
    rows = vectors.take(np.arange(len(vectors.words)))
    (folder / "words.txt").write_text(glove_text(dict(zip(vectors.words, rows, strict=True))))
    sentences = pd.concat(
        pd.read_csv(f, sep="\t", quoting=3) for f in sorted((DEMO / "sentences").iterdir())
    )
    names = dict(zip(sentences.topic.unique(), published.TOPICS, strict=True))
    sentences = sentences.rename(columns={"annotation": "label", "set": "split"})
    sentences.replace({"topic": names}).to_csv(folder / "sentences.csv", index=False)

    params = YAML(typ="safe").load(PRESETS["demo"])
    params["sources"] |= {
        "minilm": {"role": "vectors", "format": "glove", "path": "words.txt"},
        "tiny": {"role": "vectors", "format": "encoder", "path": tiny_encoder},
        "sentences": {"role": "corpus", "format": "table", "path": "sentences.csv"},
    }
    pairs = {"corpus": "debatepedia", "graph": "commonsense"}
    words, cross = {"vectors": "minilm"}, {"test_topics": "all"}
    params |= {
        "corpora": {
            "debatepedia": {"source": "debates", "task": "pairs"},
            "ukp": {"source": "sentences", "task": "stance"},
            "stances": {"source": "debates", "task": "stance"},
        },
        "transfer": {"across": {"train": "ukp", "test": "stances"}},
        "features": {"context": {"source": "tiny", "corpus": "debatepedia", "vectors": "minilm"}},
        "transe": {"entities": {"dim": 4, "epochs": 1}},
        "topics": {"ukp": {"graph": "entities", "vectors": "minilm"}},
        "knowledge": {"best": pairs, "drawn": pairs | {"paths": {"ranker": "random"}}},
        **{"completion": {}, "enrich": {}, "lexical": []},
        "experiments": {
            "att": experiment("debatepedia", "Bi-ATT", words, seeds=[0, 1]),
            "skp": experiment(
                "debatepedia", "ARK", words | {"paths": "best"}, knowledge=["skp"], seeds=[0, 1]
            ),
            "drawn": experiment(
                "debatepedia", "ARK", {"vectors": "context", "paths": "drawn"}, knowledge=["skp"]
            ),
            "lstm": experiment("ukp", "BiLSTM", words, **cross),
            "one": experiment("ukp", "BiCLSTM", words, test_topics=["cloning"], seeds=[0, 1]),
            "off": experiment("ukp", "Random", {}, **cross, two_classes=True, topic_dependent=True),
            "kg": experiment("ukp", "TACAM-KG", words | {"topics": "ukp"}),
            "control": experiment(
                "ukp", "TACAM-KG", words | {"topics": "ukp"}, model={"shuffle_entities": True}
            ),
            "folds": experiment("debatepedia", "Random", {}, k_folds=3),
            "across": experiment("across", "Random", {}),
        },
    }
    YAML().dump(params, folder / "params.yaml")
    sections = {"fetch": "sources", "graph": "graphs", "corpus": "corpora", "train": "experiments"}
    sections |= dict.fromkeys(["concepts", "subgraphs", "paths"], "knowledge")
    order = (
        "fetch graph vectors corpus transfer features transe topics concepts subgraphs paths train"
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        import_module("pipeline.stages.check").run()
        for stage in order.split():
            for name in params[sections.get(stage, stage)]:
                import_module(f"pipeline.stages.{stage}").run(name)
        import_module("pipeline.stages.report").run()
    return folder


@pytest.fixture
def argkg(argkg, folder, monkeypatch):
    monkeypatch.chdir(folder)
    return argkg


def table(folder, name):
    return pd.read_csv(folder / f"data/report/{name}.csv")


def test_each_experiment_gets_the_papers_name_and_its_baseline(argkg):
    results = trained()
    found = {
        r.name: (r.setting, r.system, getattr(r.baseline(results), "name", None)) for r in results
    }
    assert found == {
        "att": ("pairs", "Bi-ATT", None),
        "skp": ("pairs", "ARK+SKP", "att"),
        "drawn": ("pairs", "ARK+random paths", None),
        "lstm": ("cross-topic-3", "BiLSTM", None),
        "one": ("cross-topic-3", "BiCLSTM", None),
        "off": ("topic-dependent-2", "Random", None),
        "kg": ("in-topic-3", "TACAM-KG", None),
        "control": ("in-topic-3", "TACAM-KG, shuffled entities", "kg"),
        "folds": ("3-fold", "Random", None),
        "across": ("in-topic-3", "Random", None),
    }
    for result in results:
        whole = np.ones((1, len(result.groups)))
        assert result.confusions.macro_f1(whole).mean() == pytest.approx(result.score())
    kg, control = trained("kg", "control")
    assert not np.allclose(kg.tested.p_pro, control.tested.p_pro)
    assert len(trained("across")[0].tested) == len(trained("drawn")[0].tested)


def test_a_cell_that_was_not_run_says_so(folder):
    rows = table(folder, "ark-1a-debatepedia")
    assert len(rows) == 15
    [ours] = rows[rows.Inputs != "not run"].to_dict("records")
    assert (ours["System"], ours["Published F1"], ours["Seeds"]) == ("Bi-ATT", 56.18, 2)
    assert r"Bi-ATT & static" in (folder / "data/report/ark-1a-debatepedia.tex").read_text()


def test_a_mean_over_fewer_folds_stands_beside_no_published_mean(argkg, folder, tmp_path):
    ours = table(folder, "tacam-2-3-classes").query("By == 'argkg'").set_index("System")
    assert list(ours["all"].dropna().index) == ["BiLSTM"]
    assert ours.abortion["BiCLSTM"] == "not run"

    argkg("scores", "one", "-o", tmp_path / "scores.csv")
    argkg("scores", "lstm", "att", "-o", tmp_path / "scores.csv")
    argkg("scores", "att", "-o", tmp_path / "scores.csv")
    rows = pd.read_csv(tmp_path / "scores.csv").set_index(["system", "topic"])
    rows = rows[rows.setting != "cross-topic-2"]
    assert len(rows) == 2 + 9 + 1
    assert rows.published[[("BiLSTM", "all"), ("BiCLSTM", "cloning")]].tolist() == [47, 53]
    assert np.isnan(rows.published["BiCLSTM", "all"])
    assert rows.selection[[("Bi-ATT", "all"), ("BiCLSTM", "all")]].tolist() == ["mean", "best-dev"]
    assert "not a table of scores" in argkg("scores", "-o", "sentences.csv", status=2)


def test_a_model_of_three_classes_is_also_scored_on_two_and_named_so(argkg, tmp_path):
    argkg("scores", "kg", "-o", tmp_path / "scores.csv")
    rows = pd.read_csv(tmp_path / "scores.csv").set_index("setting")
    tested = trained("kg")[0].tested.replace({"pro": "argument", "con": "argument"})
    expected = 100 * f1_score(tested.label, tested.prediction, average="macro")
    assert rows.macro_f1["in-topic-2"] == pytest.approx(expected, abs=0.01)
    assert rows.inputs["in-topic-2"] == rows.inputs["in-topic-3"] + "; model of three classes"


def test_compare_any_two_experiments_on_the_same_rows(argkg):
    found, (ours, theirs) = json.loads(argkg("compare", "drawn", "att")), trained("drawn", "att")
    assert found["gain"] == pytest.approx(ours.score() - theirs.score())
    assert found["low"] <= found["gain"] <= found["high"]
    assert "different rows" in argkg("compare", "one", "lstm", status=2)


def test_the_page_stands_alone_and_shows_the_pairs_that_knowledge_turned(folder):
    page = (folder / "data/report/index.html").read_text()
    assert all(text in page for text in ("skp against att", "pairs turned right", "<code>path "))
    assert not any(text in page for text in ("<script", "http:", "https:", " src="))


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=20))
def test_f1_from_counts_equals_scikit_learns(rows):
    counts = np.zeros((4, 4))
    np.add.at(counts, tuple(np.array(rows).T), 1)
    assert macro_f1(counts) == pytest.approx(scores(*np.array(rows).T, "abcd")["macro_f1"])


def test_a_gain_from_one_topic_alone_is_not_significant():
    def system(*right):
        counts = np.array([[[n, 100 - n], [100 - n, n]] for n in right], float)
        return Confusions(counts[None], np.zeros(len(right), int))

    baseline = system(*[50] * 10)
    even, lumpy = (
        paired_bootstrap(s, baseline) for s in (system(*[55] * 10), system(100, *[50] * 9))
    )
    assert (even.gain, lumpy.gain) == pytest.approx((5, 5))
    assert even.p < 0.01 < 0.5 < lumpy.p
