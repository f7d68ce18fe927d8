import pytest
from support import DEMO

from kg import store
from kg.errors import InputError
from models.classifier import Classifier
from pipeline.corpora.table import read_corpus
from pipeline.examples import load_splits
from pipeline.experiment import run_experiment, save_models
from pipeline.params.data import CorpusEntry
from pipeline.params.models import Experiment, Inputs


@pytest.fixture(scope="module")
def tables(tmp_path_factory, vectors):
    path = tmp_path_factory.mktemp("corpus") / "corpus.parquet"
    corpus = read_corpus(
        sorted((DEMO / "sentences").iterdir()), "ukp", CorpusEntry(source="s", task="stance")
    )
    store.write_table(corpus, path, store.stamp("corpus"))
    return {"corpus": path, "vectors": vectors.folder}


def experiment(**options):
    inputs = dict.fromkeys(Inputs.model_fields, "none") | {"vectors": "v"}
    model = {"system": "TACAM-WE", "hidden": 8}
    return Experiment(corpus="c", inputs=inputs, model=model, training={"epochs": 2}, **options)


def test_cross_topic_trains_on_the_other_topics_only(tables):
    sets = load_splits(experiment(), tables, "zoos").sets
    assert [len(each.labels) for each in sets.values()] == [294, 42, 12]
    assert {example.target for example in sets["test"].examples} == {"zoos"}
    assert "zoos" not in {e.target for split in ("train", "dev") for e in sets[split].examples}


def test_an_unknown_topic_is_named(tables, tmp_path):
    with pytest.raises(InputError, match="did you mean 'zoos'"):
        run_experiment(experiment(test_topics=["zoo"]), tables, work=tmp_path)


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
    tested = load_splits(chosen, tables, "rent caps").sets["test"].examples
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
