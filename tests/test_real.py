"""Checks on real graphs and corpora, which are not part of the project."""

from collections import Counter

import pytest
from support import edges_of, graph_of

from benchmarks.references import Answer, Igraph
from kg.lexicon import Lexicon
from kg.settings import ConceptSettings, PathSettings
from pipeline.corpora.table import read_corpus
from pipeline.extract import find_paths
from pipeline.params.data import CorpusEntry

pytestmark = pytest.mark.real


@pytest.fixture(scope="module")
def debatepedia(real):
    files = sorted((real / "debatepedia").glob("*.json"))
    return read_corpus(files, "debatepedia", CorpusEntry(source="s", task="pairs"))


def test_debatepedia(debatepedia):
    counts = Counter(
        zip(debatepedia["split"].to_pylist(), debatepedia["label"].to_pylist(), strict=True)
    )
    found = [
        counts[split, label]
        for split in ("train", "dev", "test")
        for label in ("support", "attack")
    ]
    assert found == [3236, 3250, 1075, 1088, 1127, 1035]


def test_paths_of_real_pairs_equal_igraphs(real, debatepedia, tmp_path):
    graph = graph_of(tmp_path, real / "conceptnet/english-part.csv.gz")
    pairs = debatepedia.take(list(range(0, len(debatepedia), 180)))
    oracle, settings = Igraph(graph.folder), PathSettings()
    for row in find_paths(pairs, graph, ConceptSettings(), settings).to_pylist():
        assert Answer.of_row(row) == oracle.answer(
            row["source_concepts"], row["target_concepts"], settings
        )


def test_untouched_conceptnet_lines(real, tmp_path):
    file = real / "conceptnet/upstream-sample.csv"
    lines = [line.split("\t") for line in file.read_text().splitlines()]
    english = [f for f in lines if f[2].startswith("/c/en/") and f[3].startswith("/c/en/")]
    expected = {(f[2].split("/")[3], f[1][3:], f[3].split("/")[3]) for f in english}
    assert len(english) == 96
    assert edges_of(graph_of(tmp_path, file)).keys() == {e for e in expected if e[0] != e[2]}


def test_dbpedia_dump_samples(real, tmp_path, caplog):
    graph = graph_of(tmp_path, *sorted((real / "dbpedia/dump-samples").iterdir()))
    assert ("British_Airways", "hubAirport", "Heathrow_Airport") in edges_of(graph)
    assert graph.names[graph.find(["cityberlin"])["cityberlin"]].as_py() == "Berlin"
    assert "left out" not in caplog.text


def test_the_most_frequent_sense_is_taken_over_all_word_classes(real):
    lexicon = Lexicon(real / "wordnet/wordnet.zip")
    assert "beryllium" not in lexicon.sense("be").synonyms
    assert "pays rent" in lexicon.sense("tenant").definition
