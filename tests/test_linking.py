import pytest
from support import INPUTS, graph_of, graph_of_edges, vectors_of

from kg.entities import map_topics
from kg.errors import InputError
from kg.linking import link
from kg.settings import ConceptSettings

NAMES = "rent pay pay_rent pay_the_rent brick_and_mortar the much arms_race rent_cap be in_rent a_b"


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    return graph_of_edges(tmp_path_factory.mktemp("g"), [(n, "p", "hub") for n in NAMES.split()])


def concepts(text, graph, **settings):
    found = link([text], graph, ConceptSettings(**settings))[0].concepts
    return [graph.names[node].as_py() for node in found.elements()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Paying the rents", ["pay", "pay_the_rent", "pay_rent", "rent"]),
        ("brick-and-mortar", ["brick_and_mortar"]),
        ("Rent-caps", ["rent", "rent_cap"]),
        ("pay, rent", ["pay", "rent"]),
        ("pay\n  rent", ["pay", "pay_rent", "rent"]),
        ("an arms race", ["arms_race"]),
        ("It is as much in rent", ["much", "rent"]),
        ("rent and rent", ["rent", "rent"]),
        ("pay it to the rent", ["pay", "rent"]),
        ("", []),
    ],
)
def test_concepts(graph, text, expected):
    assert concepts(text, graph) == expected


def test_stop_words_are_a_setting_and_meet_the_surface_form(graph):
    assert concepts("the rents rent", graph, stop_words=["Rent"]) == ["the", "rent"]


def test_an_unknown_lemmatiser_is_named(graph):
    with pytest.raises(InputError, match="no_such_model"):
        concepts("rent", graph, lemmatiser="no_such_model")


def test_a_spacy_model_can_lemmatise(graph, tmp_path):
    import spacy
    from spacy.lookups import Lookups

    language, lookups = spacy.blank("en"), Lookups()
    lookups.add_table("lemma_lookup", {"dues": "rent"})
    language.add_pipe("lemmatizer", config={"mode": "lookup"}).initialize(lookups=lookups)
    language.to_disk(tmp_path)
    assert concepts("dues", graph, lemmatiser=str(tmp_path)) == ["rent"]


def test_topics_find_entities_by_name_then_word_then_nearest_word(tmp_path):
    graph = graph_of(tmp_path, INPUTS / "dbpedia.ttl")
    space = {"tea": [1, 0.1], "chai": [1, 0.11], "coffee": [1, 0.5], "hanging": [0, 9]}
    topics = ["Death  penalty", "hanging tea, zzz"]
    found = [
        [(m.text, m.rule, m.node is not None and graph.names[m.node].as_py()) for m in matches]
        for matches in map_topics(topics, graph, vectors_of(tmp_path, space))
    ]
    assert found == [
        [("Death  penalty", "name", "Capital_punishment")],
        [("hanging", "word", "Hanging"), ("tea", "nearest", "Coffee"), ("zzz", "none", False)],
    ]
