import bz2
import gzip
import pickle

import pandas as pd
import pytest
from support import DEMO, INPUTS, edges_of, graph_of, graph_of_edges

from kg import store
from kg.errors import InputError
from kg.graph import Graph

RESOURCE = "<http://dbpedia.org/resource/{}>"
LINE = RESOURCE + " <http://dbpedia.org/ontology/{}> " + RESOURCE + " .\n"


def found(graph, key):
    return graph.names[graph.find([key])[key]].as_py()


def test_awkward_conceptnet(awkward_graph):
    assert len(awkward_graph) == 13
    assert edges_of(awkward_graph) == {
        ("nan", "Synonym", "grandmother"): 2,
        ("null", "RelatedTo", "none"): 1,
        ("graph", "IsA", "diagram"): 1,
        ("graph", "RelatedTo", "diagram"): 5,
        ("tenant", "CapableOf", "pay_rent"): 1.5,
        ("tenant", "Antonym", "landlord"): 1,
        ("café", "RelatedTo", "coffee"): 1,
        ("007", "dbpedia/genre", "spy_fiction"): 1,
    }
    assert {"nan", "null", "007"} < set(
        pd.read_parquet(awkward_graph.folder / "nodes.parquet").name
    )


def test_awkward_dbpedia(tmp_path):
    graph = graph_of(tmp_path, INPUTS / "dbpedia.ttl")
    assert set(edges_of(graph)) == {
        ("Salt_&_Straw", "location", "Washington,_D.C."),
        ("AC/DC", "genre", "Hard_rock"),
        ('"Heroes"', "genre", "Hard_rock"),
        ("Café", "product", "Coffee"),
        ("Café", "location", "Washington,_D.C."),
        ("Capital_punishment", "subject", "Category:Penology"),
        ("Hanging", "type", "Capital_punishment"),
        ('The_"Quoted"_Title', "genre", "Hard_rock"),
    }
    assert "Death_penalty" not in graph.names.to_pylist()
    assert found(graph, "death_penalty") == "Capital_punishment"


def test_redirects_chain_across_files_and_circles_end(tmp_path):
    redirects = [("A", "B"), ("B", "C"), ("X", "Y"), ("Y", "Z"), ("Z", "X"), ("P", "Q"), ("Q", "P")]
    (tmp_path / "e.nt").write_text("".join(LINE.format(n, "p", "D") for n in "AXP"))
    (tmp_path / "r.nt").write_text(
        "".join(LINE.format(a, "wikiPageRedirects", b) for a, b in redirects)
    )
    graph = graph_of(tmp_path, tmp_path / "e.nt", tmp_path / "r.nt")
    assert {head for head, _, _ in edges_of(graph)} == {"C", "X", "P"}
    assert found(graph, "a") == found(graph, "b") == "C"


def test_n_triples_in_other_legal_forms(tmp_path):
    lines = [
        "\ufeff<http://x.org/a>\t<http://x.org/ns#p>  <http://x.org/b/>. # a comment\r",
        "  _:one <http://x.org/p> _:two.",
        '<http://x.org/a> <http://x.org/p> "1"^^<http://x.org/int> .',
        "",
        "<http://x.org/\\uD83D\\uDE00><http://x.org/p><urn:c>.",
    ]
    (tmp_path / "e.nt").write_bytes("\n".join(lines).encode())
    edges = edges_of(graph_of(tmp_path, tmp_path / "e.nt"))
    assert edges.keys() == {("a", "p", "b"), ("_:one", "p", "_:two"), ("😀", "p", "urn:c")}


def test_links_to_other_sites_stay_apart(tmp_path):
    line = "<http://dbpedia.org/resource/{0}> <http://x.org/home> <http://{0}.org/index.html> .\n"
    (tmp_path / "e.nt").write_text(line.format("a") + line.format("b"))
    assert len(graph_of(tmp_path, tmp_path / "e.nt")) == 4


@pytest.mark.parametrize("name", ["conceptnet.csv", "dbpedia.ttl"])
@pytest.mark.parametrize(("suffix", "pack"), [(".gz", gzip.compress), (".bz2", bz2.compress)])
def test_packed_dumps_read_whole_or_not_at_all(tmp_path, name, suffix, pack):
    file, data = tmp_path / (name + suffix), (INPUTS / name).read_bytes()
    packed = pack(data[:500]) + pack(data[500:])
    file.write_bytes(packed)
    assert len(edges_of(graph_of(tmp_path, file))) == 8
    for lost in (3, 12, 60, len(packed) - 40):
        file.write_bytes(packed[:-lost])
        with pytest.raises(InputError, match="cut short"):
            graph_of(tmp_path, file)
    assert len(edges_of(Graph(tmp_path / "graph"))) == 8


@pytest.mark.parametrize("name", ["conceptnet.csv", "dbpedia.ttl"])
def test_a_few_malformed_lines_are_shown_and_many_stop(tmp_path, caplog, name):
    file = tmp_path / name
    file.write_bytes((INPUTS / name).read_bytes() + b"rubbish\n")
    assert len(edges_of(graph_of(tmp_path, file))) == 8
    assert "'rubbish'" in caplog.text
    file.write_bytes((INPUTS / name).read_bytes() + b"rubbish\n" * 20)
    with pytest.raises(InputError, match=r"20 of 3\d lines"):
        graph_of(tmp_path, file)


def test_joined_sources_keep_the_heaviest_edge_and_its_source(tmp_path):
    own = tmp_path / "own.csv"
    own.write_text(
        "Subject;Predicate;Object;Weight\ntenant;CapableOf;pay rent;2,5\nflat;IsA;flat;1\n"
    )
    graph = graph_of(tmp_path, INPUTS / "conceptnet.csv", own, drop_relations=["Antonym"])
    assert edges_of(graph)["tenant", "CapableOf", "pay_rent"] == 2.5
    assert not {"flat", "landlord"} & set(graph.names.to_pylist())
    sources = pd.read_parquet(graph.folder / "edges.parquet").source
    assert sources.value_counts().to_dict() == {"conceptnet.csv": 6, "own.csv": 1}


def test_a_table_without_a_header_keeps_its_first_row_and_its_zeros(tmp_path):
    (tmp_path / "t.tsv").write_text("007\t_hypernym\t010\n7\t_hypernym\tNA\n")
    assert set(edges_of(graph_of(tmp_path, tmp_path / "t.tsv"))) == {
        ("007", "_hypernym", "010"),
        ("7", "_hypernym", "NA"),
    }


@pytest.mark.parametrize("header", ["node1,label,node2", "H,R,T", "src,edge,dst"])
def test_other_names_for_the_columns_are_no_edge(tmp_path, header):
    (tmp_path / "t.csv").write_text(f"{header}\nhead,IsA,part\n")
    assert set(edges_of(graph_of(tmp_path, tmp_path / "t.csv"))) == {("head", "IsA", "part")}


@pytest.mark.parametrize(
    "text",
    [
        "head,link,tail\na,b,c\n",
        "start,Relation,end\na,b,c\n",
        "a,b,c\nsubject,type,object\nd,e,f\n",
    ],
)
def test_a_doubtful_header_is_neither_an_edge_nor_a_cause_of_lost_rows(tmp_path, text):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(InputError, match="line 1: cannot tell"):
        graph_of(tmp_path, tmp_path / "t.csv")


def test_a_header_of_unknown_names_is_not_taken_for_an_edge(tmp_path):
    rows = "".join(f"a{i},{'pq'[i % 2]},b{i}\n" for i in range(12))
    (tmp_path / "t.csv").write_text(f"Start,Link,End\n{rows}")
    with pytest.raises(InputError, match="whether Start, Link, End is a triple or a header"):
        graph_of(tmp_path, tmp_path / "t.csv")
    for top in ("head,relation,tail\nStart,Link,End", "Start,Link,b3", "Start,p,End"):
        (tmp_path / "t.csv").write_text(f"{top}\n{rows}")
        assert len(edges_of(graph_of(tmp_path, tmp_path / "t.csv"))) == 13


@pytest.mark.parametrize("name", ["conceptnet.csv", "dbpedia.ttl"])
@pytest.mark.parametrize("end", [b"\r", b"\r\n"])
def test_other_line_ends(tmp_path, name, end):
    (tmp_path / name).write_bytes((INPUTS / name).read_bytes().replace(b"\n", end))
    assert len(edges_of(graph_of(tmp_path, tmp_path / name))) == 8


def test_a_misspelt_relation_to_drop_is_named(tmp_path):
    with pytest.raises(InputError, match="did you mean 'Antonym'"):
        graph_of(tmp_path, INPUTS / "conceptnet.csv", drop_relations=["antonym"])


def test_wordnet_as_a_graph(tmp_path):
    edges = edges_of(graph_of(tmp_path, DEMO / "wordnet"))
    assert ("tenant", "Synonym", "renter") in edges
    assert {"IsA", "Antonym"} < {relation for _, relation, _ in edges}


def test_a_shared_key_goes_to_the_node_with_most_edges(tmp_path):
    edges = [("Rent-Cap", "p", "a"), ("Rent-Cap", "q", "a"), ("rent_cap", "p", "b")]
    assert found(graph_of_edges(tmp_path, edges), "rent_cap") == "Rent-Cap"


@pytest.mark.parametrize(
    ("edges", "there", "back"),
    [
        ([("a", "RelatedTo", "b", 9), ("b", "IsA", "a", 1)], ("IsA", False), ("IsA", True)),
        ([("a", "HasA", "b", 1), ("a", "IsA", "b", 2)], ("IsA", True), ("IsA", False)),
        ([("a", "IsA", "b", 1), ("b", "HasA", "a", 1)], ("HasA", False), ("HasA", True)),
        ([("a", "IsA", "b", 1), ("b", "IsA", "a", 1)], ("IsA", True), ("IsA", True)),
    ],
)
def test_which_parallel_edge_is_shown(tmp_path, edges, there, back):
    graph = graph_of_edges(tmp_path, edges)
    a, b = (graph.find([name])[name] for name in "ab")
    assert (graph.step(a, b), graph.step(b, a)) == (there, back)


def test_a_graph_does_not_depend_on_how_many_edges_fit_in_memory(tmp_path, monkeypatch):
    files = DEMO / "conceptnet.csv", DEMO / "wordnet", *(DEMO / "dbpedia").iterdir()
    whole = graph_of(tmp_path / "whole", *files)
    monkeypatch.setattr("kg.spill.BLOCK_ROWS", 40)
    pieces = graph_of(tmp_path / "pieces", *files)
    assert len(list(pieces.folder.iterdir())) == 10
    assert edges_of(pieces) == edges_of(whole)
    for file in whole.folder.glob("*.npy"):
        assert file.read_bytes() == (pieces.folder / file.name).read_bytes()


def test_a_graph_is_pickled_as_its_path(demo_graph):
    data = pickle.dumps(demo_graph)
    assert len(data) < 500
    assert pickle.loads(data).names == demo_graph.names


def test_a_folder_that_is_no_graph_is_not_replaced(tmp_path):
    (tmp_path / "graph").mkdir()
    (tmp_path / "graph" / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="Choose another place"):
        graph_of(tmp_path, INPUTS / "conceptnet.csv")
    assert (tmp_path / "graph" / "notes.txt").read_text() == "mine"


def test_rebuilding_keeps_what_a_user_put_into_the_folder(tmp_path):
    (graph_of(tmp_path, INPUTS / "conceptnet.csv").folder / "notes.txt").write_text("mine")
    assert (graph_of(tmp_path, INPUTS / "dbpedia.ttl").folder / "notes.txt").read_text() == "mine"


def test_a_newer_format_is_refused(tmp_path):
    folder = graph_of(tmp_path, INPUTS / "conceptnet.csv").folder
    newer = store.Stamp(kind="graph", made_from={}, format_version=store.FORMAT_VERSION + 1)
    store.write_json(newer, folder / store.STAMP_FILE)
    with pytest.raises(InputError, match="Upgrade"):
        Graph(folder)
