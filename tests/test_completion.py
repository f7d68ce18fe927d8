from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from support import edges_of, pairs_of

from kg import store
from kg.enrich import Frequencies, enrich
from kg.errors import InputError
from kg.lexical import lexical_knowledge
from kg.lexicon import WordClass
from kg.settings import ConceptSettings, EnrichSettings
from models.completion import Card, Completer, Encoded
from models.completion_training import examples, train_completer
from models.metrics import relation_offsets
from models.settings import RELATIONS, CompletionSettings

QUICK = {"hidden": 8, "training": {"epochs": 2}}


@pytest.fixture
def completer(vectors, lexicon):
    return Completer(Card(rules=RELATIONS, max_words=2, hidden=8, dropout=0), vectors, lexicon)


def probabilities(completer, pairs):
    return Encoded(completer, (concept for pair in pairs for concept in pair)).probabilities(pairs)


def test_no_concept_at_all_is_no_error(completer):
    assert probabilities(completer, []).shape == (0, 13)


def test_no_concept_pair_is_on_two_sides_of_the_split(demo_graph, completer):
    splits = examples(demo_graph, completer, 0)
    unordered = [set(map(frozenset, split.pairs)) for split in splits.values()]
    assert sum(map(len, unordered)) == len(set.union(*unordered)) > 1000


def test_labels_are_the_graphs_and_half_the_pairs_have_none(demo_graph, completer):
    edges = {(h, r.replace("First", ""), t) for h, r, t in edges_of(demo_graph)}
    train = examples(demo_graph, completer, 0)["train"]
    for (head, tail), flags in zip(train.pairs, train.targets, strict=True):
        true = {relation for relation in RELATIONS if (head, relation, tail) in edges}
        labelled = set(np.array(completer.relations)[flags])
        assert labelled <= true
        assert bool(labelled) == bool(true)
        assert max(head.count("_"), tail.count("_")) < 2
    assert train.targets.any(axis=1).mean() == pytest.approx(0.5, abs=0.03)


def test_phrase_types_rule_relations_out(completer, lexicon):
    assert lexicon.phrase_types("pay_rent") & WordClass.VERB
    assert lexicon.phrase_types("zzz") == WordClass.NOUN
    [row] = probabilities(completer, [("tenant", "landlord")])
    assert set(np.array(completer.relations)[row > 0]) == {"IsA", "HasA", "AtLocation", "Causes"}
    assert list(map(completer.accepts, ["pay_rent", "pay_high_rent", "zzz"])) == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize("limit", [None, 2])
def test_a_saved_classifier_predicts_the_same(limit, demo_graph, vectors, lexicon, tmp_path):
    settings = CompletionSettings(max_random_pairs=limit, **QUICK)
    outcome = train_completer(demo_graph, vectors, lexicon, settings, work=tmp_path)
    with store.new_folder(
        tmp_path / "model", store.stamp("completion", vectors=vectors.stamp)
    ) as draft:
        outcome.completer.save(draft)
    pairs = [("tenant", "pay_rent"), ("rent", "high")]
    loaded = Completer.load(tmp_path / "model", vectors, lexicon)
    assert np.array_equal(probabilities(loaded, pairs), probabilities(outcome.completer, pairs))
    assert outcome.metrics["test"]["pairs"] > 100


def test_thresholds_raise_dev_f1_and_a_limit_holds_random_pairs_down(
    demo_graph, vectors, lexicon, tmp_path
):
    def dev(thresholds=False, limit=None):
        training = {"epochs": 2, "thresholds": thresholds}
        settings = CompletionSettings(hidden=8, training=training, max_random_pairs=limit)
        return train_completer(demo_graph, vectors, lexicon, settings, work=tmp_path).metrics["dev"]

    plain, best, limited = dev(), dev(thresholds=True), dev(limit=10)
    assert best["macro_f1"] > plain["macro_f1"]
    assert best["random_pairs"] > 10 >= limited["random_pairs"] > 0


def test_a_limit_is_paid_for_by_the_relation_that_loses_least():
    """Both relations hit a random pair, and only the second has true pairs as unsure as that."""
    gold = np.array([[1, 0, 0], [0, 1, 0], [0, 1, 0]], bool)
    found = np.array([[0.9, 0, 0], [0, 0.6, 0], [0, 0.6, 0]])
    by_chance = np.array([[0.7, 0, 0], [0, 0.7, 0], [0, 0, 0], [0, 0, 0]])
    assert not relation_offsets(gold, found, by_chance, limit=50).any()
    first, second, absent = relation_offsets(gold, found, by_chance, limit=25)
    assert 0.7 < 1 / (1 + np.exp(first)) < 0.9
    assert second == absent == 0


def test_a_graph_without_the_relations_can_use_its_commonest(
    demo_graph, vectors, lexicon, tmp_path
):
    absent = CompletionSettings(relations={"Treats": {}}, **QUICK)
    with pytest.raises(InputError, match="commonest"):
        train_completer(demo_graph, vectors, lexicon, absent, work=tmp_path)
    settings = CompletionSettings(relations=1, **QUICK)
    counts = Counter(relation for _, relation, _ in edges_of(demo_graph) if relation != "RelatedTo")
    outcome = train_completer(demo_graph, vectors, lexicon, settings, work=tmp_path)
    assert outcome.completer.relations == [counts.most_common(1)[0][0]]


class Listed:
    """A predictor with given answers."""

    relations = ("HasA", "IsA")

    def __init__(self, answers):
        self.answers = answers

    def accepts(self, concept):
        return concept.count("_") < 2

    def probabilities(self, pairs):
        return np.array([self.answers.get(pair, (0, 0)) for pair in pairs]).reshape(-1, 2)


def enriched(answers, source, target, paths=(), **settings):
    row = {"id": "1", "paths": list(paths)}
    for unit, counts in (("source", source), ("target", target)):
        row |= {f"{unit}_concepts": list(counts), f"{unit}_counts": list(counts.values())}
    frequencies = Frequencies(100, Counter(common=90, twice=5, rare=1))
    table = enrich(
        pa.Table.from_pylist([row]), Listed(answers), frequencies, EnrichSettings(**settings)
    )
    return table.to_pylist()[0]


def test_ek_is_the_likeliest_edges_above_the_threshold_either_way():
    answers = {
        ("a", "x"): (0.91, 0.95),
        ("x", "b"): (0.99, 0.9),
        ("a", "b"): (1, 1),
        ("x", "x"): (1, 1),
    }
    edges = enriched(answers, {"a": 1, "b": 1}, {"x": 1})["ek"]
    assert [(e["head"], e["relation"], e["tail"]) for e in edges] == [
        ("x", "HasA", "b"),
        ("a", "IsA", "x"),
        ("a", "HasA", "x"),
    ]
    assert enriched(answers, {"a": 1, "b": 1}, {"x": 1}, top_edges=1)["ek"] == edges[:1]
    assert enriched(answers, {"x": 1}, {"x": 1})["ek"] == []


def test_ek_keeps_short_concepts_by_tf_idf():
    source = {"common": 1, "a_long_one": 1, "rare": 1, "twice": 2}
    answers = {(concept, "x"): (1, 0) for concept in source}
    for count, kept in ((1, ["twice"]), (2, ["rare", "twice"])):
        assert [
            e["head"] for e in enriched(answers, source, {"x": 1}, top_concepts=count)["ek"]
        ] == kept


def test_skp_star_replaces_only_related_to_and_marks_it():
    relations = ["RelatedTo", "Antonym", "RelatedTo"]
    path = {"concepts": list("abcd"), "relations": relations, "forward": [True] * 3, "score": 0.5}
    answers = {
        ("a", "b"): (0.92, 0),
        ("b", "a"): (0, 0.96875),
        ("b", "c"): (1, 0),
        ("c", "d"): (0.8, 0),
    }
    assert enriched(answers, {"b": 1}, {"c": 1}, [path])["skp_star"] == [
        path
        | {
            "relations": ["IsA", "Antonym", "RelatedTo"],
            "forward": [False, True, True],
            "predicted": [True, False, False],
            "probabilities": [0.96875, None, None],
        }
    ]


def test_lk_covers_each_content_lemma_once(lexicon):
    pairs = pairs_of(("Tenants are limited, zzz.", "the tenant"), ("It is.", "?"))
    first, second = lexical_knowledge(pairs, lexicon, ConceptSettings())["lk"].to_pylist()
    assert [(e["lemma"], e["synonyms"]) for e in first] == [
        ("tenant", ["renter"]),
        ("limit", ["cap", "restrict"]),
    ]
    assert first[1]["definition"] == ["to", "hold", "below", "a", "set", "level"]
    assert second == []
