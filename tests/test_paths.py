import tempfile
from dataclasses import astuple
from itertools import pairwise
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import edges_of, graph_of_edges, pairs_of

from benchmarks.references import Answer, Igraph, Networkx
from kg.paths.agreement import agreement
from kg.settings import ConceptSettings, PathSettings
from pipeline.extract import find_paths

SHAPES = {
    "sparse": lambda n, seed: nx.gnm_random_graph(n, n, seed),
    "dense": lambda n, seed: nx.gnm_random_graph(n, 3 * n, seed),
    "hubs": lambda n, seed: nx.barabasi_albert_graph(n, 1 + seed % 2, seed),
    "ring": lambda n, seed: nx.watts_strogatz_graph(n, 2 + seed % 3, 0.05, seed),
    "grid": lambda n, seed: nx.convert_node_labels_to_integers(nx.grid_2d_graph(4, n // 4)),
}


def rows_for(graph, pairs, **options):
    return find_paths(
        pairs_of(*pairs), graph, ConceptSettings(), PathSettings(**options)
    ).to_pylist()


def check_against(reference, shape, size, seed, concepts, **options):
    rng = np.random.default_rng(seed)
    edges = [(f"n{a}x", "IsA", f"n{b}x") for a, b in SHAPES[shape](size, seed).edges]
    with tempfile.TemporaryDirectory() as folder:
        graph = graph_of_edges(Path(folder), edges)
        names = graph.names.to_pylist()
        units = [" , ".join(rng.choice(names, rng.integers(*concepts))) for _ in range(8)]
        oracle = reference(graph.folder)
        for row in rows_for(graph, list(pairwise(units)), **options):
            expected = oracle.answer(
                row["source_concepts"], row["target_concepts"], PathSettings(**options)
            )
            assert Answer.of_row(row) == expected


@pytest.mark.parametrize("reference", [Networkx, Igraph])
@given(
    shape=st.sampled_from(sorted(SHAPES)),
    size=st.integers(5, 120),
    seed=st.integers(0, 999),
    max_hops=st.integers(1, 7),
    top_k=st.sampled_from([1, 3, 1000]),
    damping=st.sampled_from([0.5, 0.85]),
)
def test_paths_equal_the_references(reference, shape, size, seed, max_hops, top_k, damping):
    check_against(
        reference, shape, size, seed, (0, 9), max_hops=max_hops, top_k=top_k, damping=damping
    )


@settings(max_examples=5)
@given(shape=st.sampled_from(["sparse", "hubs"]), seed=st.integers(0, 999))
def test_more_concepts_than_bits_in_a_word(shape, seed):
    check_against(Igraph, shape, 1500, seed, (60, 110), top_concepts=40, top_k=50)


def test_ranks_are_cached_for_every_concept(demo_graph):
    [row] = rows_for(demo_graph, [("Landlords want profit.", "Rent prices hurt tenants.")])
    oracle = Networkx(demo_graph.folder)
    source, target = ([oracle.ids[c] for c in row[f"{u}_concepts"]] for u in ("source", "target"))
    oracle.induce(sorted({*source, *target}))
    assert row["source_ranks"] == pytest.approx(
        list(oracle.pagerank(target, source, 0.85)), abs=1e-9
    )
    assert row["target_ranks"] == pytest.approx(
        list(oracle.pagerank(source, target, 0.85)), abs=1e-9
    )


def test_forward_says_which_end_is_the_head(demo_graph):
    pair = "Landlords may want to earn as much as possible.", "Rent prices should be limited."
    [row], edges = rows_for(demo_graph, [pair], top_k=50), edges_of(demo_graph)
    steps = [
        (a, relation, b) if forward else (b, relation, a)
        for path in row["paths"]
        for (a, b), relation, forward in zip(
            pairwise(path["concepts"]), path["relations"], path["forward"], strict=True
        )
    ]
    assert len(steps) > 10
    assert set(steps) <= edges.keys()


def test_random_paths_are_shortest_paths_drawn_by_seed_and_pair(demo_graph):
    pair = "Landlords want profit and money from houses.", "Rent prices hurt tenants in cities."
    [every] = rows_for(demo_graph, [pair], top_concepts=99, top_k=9999)
    [drawn] = rows_for(demo_graph, [pair], ranker="random")
    assert len(drawn["paths"]) == 3
    assert all(path in every["paths"] for path in drawn["paths"])
    assert (
        rows_for(demo_graph, [("tax", "sugar"), pair], ranker="random")[1]["paths"]
        == drawn["paths"]
    )
    assert rows_for(demo_graph, [pair], ranker="random", seed=1)[0]["paths"] != drawn["paths"]


@pytest.mark.parametrize("max_hops", [1, 2, 3, 4])
def test_relevant_paths_are_distinct_simple_walks_between_the_units(demo_graph, debates, max_hops):
    pairs = pairs_of(*pd.read_csv(debates)[["source", "target"]].to_numpy()[::4])
    closest, relevant = (
        find_paths(
            pairs, demo_graph, ConceptSettings(), PathSettings(ranker=name, max_hops=max_hops)
        ).to_pylist()
        for name in ("closeness", "relevance")
    )
    edges = edges_of(demo_graph)
    for row, other in zip(relevant, closest, strict=True):
        assert bool(row["paths"]) >= bool(other["paths"])
        walks = [tuple(path["concepts"]) for path in row["paths"]]
        assert len({min(walk, walk[::-1]) for walk in walks}) == len(walks) <= 3
        assert sorted(row["paths"], key=lambda path: -path["score"]) == row["paths"]
        for walk, path in zip(walks, row["paths"], strict=True):
            assert len(set(walk)) == len(walk) <= max_hops + 1
            assert (walk[0] in row["source_concepts"], walk[-1] in row["target_concepts"]) == (
                True,
                True,
            )
            for a, relation, ahead, b in zip(
                walk, path["relations"], path["forward"], walk[1:], strict=False
            ):
                assert ((a, relation, b) if ahead else (b, relation, a)) in edges
    assert any(row["paths"] for row in relevant)


def test_relevance_passes_a_hub_by(tmp_path):
    edges = [
        (end, "RelatedTo", middle) for end in ("cell", "cure") for middle in ("person", "therapy")
    ]
    edges += [("clinic", "RelatedTo", end) for end in ("cell", "therapy", "person")]
    graph = graph_of_edges(
        tmp_path, edges + [("person", "RelatedTo", f"n{i}") for i in range(5000)]
    )
    found = [
        find_paths(
            pairs_of(("cells", "cures")), graph, ConceptSettings(), PathSettings(ranker=name)
        )
        for name in ("closeness", "relevance")
    ]
    assert ["person" in table["paths"][0].as_py()[0]["concepts"] for table in found] == [
        True,
        False,
    ]


@pytest.mark.parametrize(("topic", "inner"), [("tumour", "surgery"), ("salary", "wage")])
def test_relevance_follows_the_meaning_of_words_that_the_graph_lacks(tmp_path, topic, inner):
    middles = "surgery", "surgeries", "wage", "wages", "banjo"
    graph = graph_of_edges(tmp_path, [(e, "p", m) for e in ("change", "help") for m in middles])
    pairs, settings = pairs_of((f"{topic} change", "help")), PathSettings(ranker="relevance")
    [paths] = find_paths(pairs, graph, ConceptSettings(), settings)["paths"].to_pylist()
    assert paths[0]["concepts"][1].startswith(inner[:-1])
    assert not {"wage", "wages"} <= {path["concepts"][1] for path in paths}


def test_agreement_counts_added_words_in_inner_nodes():
    def row(source, *inner):
        paths = [{"concepts": ["end", name, "money"]} for name in inner]
        return {"source": source, "target": "", "top_source": ["end"], "paths": paths}

    rows = [row("zoo", "small_cages", "zoo_ticket"), row("rent", "cage"), row("tax", "tax")]
    found = agreement(
        pa.Table.from_pylist(rows), ["zoo, cage", "money", "the tax"], ConceptSettings()
    )
    assert astuple(found) == pytest.approx((2, 50, 100 / 3, 50, 1.5))
