import pytest
from support import DEMO

from kg import store
from kg.errors import InputError
from pipeline.corpora.table import read_corpus
from pipeline.experiment import load_splits, run_seeds
from pipeline.params.data import CorpusEntry
from pipeline.params.models import Experiment, Inputs


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "corpus.parquet"
    corpus = read_corpus(
        sorted((DEMO / "sentences").iterdir()), "ukp", CorpusEntry(source="s", task="stance")
    )
    store.write_table(corpus, path, store.stamp("corpus"))
    return {"corpus": path}


def experiment(**options):
    inputs = dict.fromkeys(Inputs.model_fields, "none") | {"vectors": "v"}
    model = {"system": "TACAM-WE", "hidden": 8}
    return Experiment(corpus="c", inputs=inputs, model=model, training={"epochs": 2}, **options)


def test_cross_topic_trains_on_the_other_topics_only(tables):
    sets = load_splits(experiment(test_topic="zoos"), tables).sets
    assert {split: len(each.labels) for split, each in sets.items()} == {
        "train": 294,
        "dev": 42,
        "test": 12,
    }
    assert {example.target for example in sets["test"].examples} == {"zoos"}
    assert "zoos" not in {
        example.target for split in ("train", "dev") for example in sets[split].examples
    }
    with pytest.raises(InputError, match="did you mean 'zoos'"):
        load_splits(experiment(test_topic="zoo"), tables)


def test_the_best_seed_is_chosen_on_dev_and_a_seed_repeats(tables, vectors, tmp_path):
    def outcome(*seeds):
        chosen = experiment(seeds=seeds)
        return run_seeds(chosen, load_splits(chosen, tables), vectors, work=tmp_path / str(seeds))

    alone = [outcome(seed).metrics["best"] for seed in (0, 1, 2)]
    together = outcome(0, 1, 2)
    assert together.metrics["best"] == max(alone, key=lambda run: run["dev"]["macro_f1"])
    assert together.metrics["test"]["macro_f1"] == pytest.approx(
        sum(r["test"]["macro_f1"] for r in alone) / 3
    )
    assert len(together.predictions) == 3 * (48 + 96)
