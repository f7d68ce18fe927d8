from collections import Counter

import pytest
from support import DEMO

from kg import store
from kg.errors import InputError
from models.classifier import Classifier
from pipeline.corpora.table import read_corpus
from pipeline.examples import Corpus
from pipeline.experiment import run_experiment, save_models
from pipeline.params.data import CorpusEntry
from pipeline.params.models import Experiment, Inputs


@pytest.fixture(scope="module")
def tables(tmp_path_factory, vectors):
    path = tmp_path_factory.mktemp("corpus") / "corpus.parquet"
    corpus = read_corpus(
        sorted((DEMO / "sentences").iterdir()), "ukp", CorpusEntry(source="s", task="stance")
    )
    store.write_table(corpus, path, store.stamp("corpus", settings={"task": "stance"}))
    return {"corpus": path, "vectors": vectors.folder}


def experiment(epochs=2, **options):
    inputs = dict.fromkeys(Inputs.model_fields, "none") | {"vectors": "v"}
    model = {"system": "TACAM-WE", "hidden": 8}
    training = {"epochs": epochs}
    return Experiment(corpus="c", inputs=inputs, model=model, training=training, **options)


def test_cross_topic_trains_on_the_other_topics_only(tables):
    sets = Corpus(experiment(), tables).splits("zoos")
    assert list(map(len, sets.values())) == [294, 42, 12]
    assert {case.example.target for case in sets["test"]} == {"zoos"}
    assert "zoos" not in {c.example.target for split in ("train", "dev") for c in sets[split]}


def test_k_folds_test_each_row_once_and_keep_topics_apart(tables):
    corpus = Corpus(experiment(k_folds=4), tables)
    folds = [corpus.splits(fold) for fold in corpus.experiment.folds([])]
    assert sorted(case.row for fold in folds for case in fold["test"]) == list(range(480))
    for fold in folds:
        topics = [{case.topic for case in cases} for cases in fold.values()]
        assert list(map(len, topics)) == [4, 2, 2]
        assert len(set.union(*topics)) == 8


def test_a_share_of_the_training_rows_leaves_dev_and_test_whole(tables):
    whole, tenth = (Corpus(experiment(train_share=s), tables).splits(None) for s in (1, 0.1))
    rows = [{split: {c.row for c in found[split]} for split in found} for found in (whole, tenth)]
    assert (len(whole["train"]), len(tenth["train"])) == (336, 34)
    assert rows[1].pop("train") < rows[0].pop("train")
    assert rows[0] == rows[1]


def test_folds_draw_their_share_from_the_same_rows(tables):
    corpus = Corpus(experiment(k_folds=4, train_share=0.1), tables)
    drawn = [{case.row for case in corpus.splits(fold)["train"]} for fold in (1, 2, 3, 4)]
    assert list(map(len, drawn)) == [24] * 4
    assert len(set.union(*drawn)) < 60


def test_two_classes_join_pro_and_con(tables):
    three, two = (Corpus(experiment(two_classes=flag), tables) for flag in (False, True))
    assert two.card.labels == ("argument", "none")
    assert [c.label == "none" for c in two.cases] == [c.label == "none" for c in three.cases]


def test_topic_dependent_adds_to_training_and_replaces_in_test(tables):
    plain = Corpus(experiment(), tables)
    terms = {case.topic: ["weather", "football match"] for case in plain.cases}
    before = plain.splits("zoos")
    after = Corpus(experiment(topic_dependent=terms), tables).splits("zoos")
    for split, cases in after.items():
        arguments = Counter(case.topic for case in before[split] if case.label != "none")
        moved = [case for case in cases if case.example.target != case.topic]
        assert Counter(case.topic for case in moved) == {t: n // 2 for t, n in arguments.items()}
        assert {case.label for case in moved} == {"none"}
        assert "none" not in {plain.cases[case.row].label for case in moved}
        assert len(cases) == len(before[split]) + len(moved) * (split == "train")
    with pytest.raises(InputError, match=r"has no terms for .*'zoos'"):
        Corpus(experiment(topic_dependent=True), tables)


def test_an_unknown_topic_is_named(tables, tmp_path):
    with pytest.raises(InputError, match="did you mean 'zoos'"):
        run_experiment(experiment(test_topics=["zoo"]), tables, work=tmp_path)


@pytest.mark.parametrize(
    ("epochs", "seeds", "kept"), [(1, [0], False), (2, [0], True), (1, [0, 1], True)]
)
def test_frozen_outputs_get_room_only_if_they_are_read_again(
    epochs, seeds, kept, tables, tmp_path, monkeypatch
):
    rooms = set()
    monkeypatch.setattr(Classifier, "reuse_frozen", lambda _, given: rooms.add(given.room > 0))
    run_experiment(experiment(epochs, seeds=seeds), tables, work=tmp_path)
    assert rooms == {kept}


def test_each_fold_keeps_its_best_seed_on_dev(tables, tmp_path):
    chosen = experiment(seeds=[0, 1, 2], test_topics=["zoos", "rent caps"])
    outcome = run_experiment(chosen, tables, work=tmp_path / "work")
    runs = outcome.metrics["runs"]
    for fold in (runs[:3], runs[3:]):
        assert [run for run in fold if run["best"]] == [
            max(fold, key=lambda r: r["dev"]["macro_f1"])
        ]
    mean = sum(run["test"]["macro_f1"] for run in runs) / 6
    assert outcome.metrics["test"]["macro_f1"] == pytest.approx(mean)
    assert len(outcome.predictions) == 6 * (42 + 12)

    save_models(outcome, tmp_path / "models", chosen, tables)
    tested = [case.example for case in Corpus(chosen, tables).splits("rent caps")["test"]]
    found = Classifier.load(tmp_path / "models" / "2-rent-caps").probabilities(tested)
    kept = outcome.best[1].folder / "predictions.parquet"
    assert found[:, 0].tolist() == store.read_table(kept)["p_con"].to_pylist()[42:]


def test_runs_on_a_cluster_score_as_they_do_here(tables, tmp_path, cluster):
    chosen = experiment(seeds=[0, 1], test_topics=["zoos", "homework"])
    here = run_experiment(chosen, tables, work=tmp_path / "here")
    there = run_experiment(
        chosen, tables, work=tmp_path / "there", scheduler=cluster.scheduler_address
    )
    assert there.predictions["id"] == here.predictions["id"]
    # A worker has fewer threads, which changes the order of sums.
    assert there.predictions["p_con"].to_pylist() == pytest.approx(
        here.predictions["p_con"].to_pylist(), abs=2e-3
    )
