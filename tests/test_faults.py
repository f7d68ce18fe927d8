"""Kills, full disks, limits and garbled files."""

import gzip
import resource
import shutil
import signal
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from importlib import import_module
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML
from support import DEMO, INPUTS, glove_text, graph_of_edges, pairs_of

from kg import files, store
from kg.errors import InputError
from kg.formats import READERS
from kg.lexicon import Lexicon
from kg.settings import ConceptSettings, PathSettings
from models.vector_formats import store_vectors
from pipeline.corpora.readers import read_table
from pipeline.corpora.table import pairs_table
from pipeline.extract import find_paths
from pipeline.presets import PRESETS

# Runs a stage, counts the calls of one function, and dies by SIGKILL at the given call.
DYING = """
import importlib, os, signal, sys
stage, name, module, function, last = sys.argv[1:]
module = importlib.import_module(module)
original, calls = getattr(module, function), []
def counted(*args, **options):
    calls.append(print("call", flush=True))
    if len(calls) == int(last):
        os.kill(os.getpid(), signal.SIGKILL)
    return original(*args, **options)
setattr(module, function, counted)
importlib.import_module(f"pipeline.stages.{stage}").run(name)
"""


@pytest.fixture
def workspace(tmp_path, monkeypatch, vectors, server):
    monkeypatch.chdir(tmp_path)
    Path("pipeline").symlink_to(DEMO.parent)
    rows = vectors.take(np.arange(len(vectors.words)))
    words = glove_text(dict(zip(vectors.words, rows, strict=True)))
    server.files["/words.txt"] = words.encode() + b"\n" * (3 << 20)
    params = YAML(typ="safe").load(PRESETS["demo"])
    download = {"path": "data/remote", "files": [{"urls": [f"{server.url}/words.txt"]}]}
    params["sources"]["minilm"] = {"role": "vectors", "format": "glove", **download}
    params["transe"]["entities"]["epochs"] = 4
    params["experiments"]["tacam-we"]["training"]["epochs"] = 4
    params["dask"] |= {"workers": 1, "shard_size": 120}
    YAML().dump(params, Path("params.yaml"))


def run_stages(stages):
    for stage, name in (each.split("@") for each in stages.split()):
        import_module(f"pipeline.stages.{stage}").run(name)


def stored():
    return {file: file.read_bytes() for file in Path("data").rglob("*") if file.is_file()}


@pytest.mark.parametrize(
    ("before", "stage", "function", "dies_at", "calls_after"),
    [
        ("fetch@conceptnet", "graph@commonsense", "kg.build._write_edges", 1, 1),
        ("fetch@dbpedia", "graph@entities", "kg.dumps._tables", 3, 1),
        (
            "fetch@conceptnet graph@commonsense fetch@debates corpus@debates "
            "concepts@debates subgraphs@debates",
            "paths@debates",
            "pipeline.shards._run",
            3,
            2,
        ),
        ("fetch@dbpedia graph@entities", "transe@entities", "kg.transe.train_epoch", 3, 2),
        (
            "fetch@minilm vectors@minilm fetch@sentences corpus@sentences",
            "train@tacam-we",
            "models.trainer._save",
            3,
            2,
        ),
    ],
)
@pytest.mark.usefixtures("workspace")
def test_a_killed_stage_resumes_and_ends_as_an_unbroken_one(
    before, stage, function, dies_at, calls_after
):
    def attempt(last):
        words = [*stage.split("@"), *function.rsplit(".", 1), str(last)]
        return subprocess.run([sys.executable, "-c", DYING, *words], capture_output=True, text=True)

    run_stages(before)
    assert attempt(dies_at).returncode == -signal.SIGKILL
    assert not Path("data", *stage.split("@")).exists()
    assert attempt(0).stdout.count("call") == calls_after
    resumed = stored()
    run_stages(stage)
    assert stored() == resumed
    assert not list(Path("data").rglob(".*"))


@pytest.mark.usefixtures("workspace")
def test_a_killed_download_resumes(server):
    script = DYING.replace(
        "module = importlib.import_module(module)", "from tqdm import tqdm as module"
    )
    words = ["fetch", "minilm", "", "update", "2"]
    assert subprocess.run([sys.executable, "-c", script, *words]).returncode == -signal.SIGKILL
    run_stages("fetch@minilm")
    assert server.requests[-1][1] == f"bytes={2 << 20}-"
    [file] = Path("data/downloads").glob("*/*")
    assert file.read_bytes() == server.files["/words.txt"]


@contextmanager
def room_for(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize(
    "command",
    [
        "graph DUMP -o out",
        "paths FILE --graph GRAPH -o out.parquet",
        "embed GRAPH -o out --epochs 1",
        "predict MODEL FILE -o out.csv",
        "train FILE -o out --from MODEL --epochs 1",
    ],
)
def test_a_write_that_finds_no_room_spares_the_last_result(
    argkg, command, debates, demo_graph, ark_model
):
    given = {
        "DUMP": DEMO / "conceptnet.csv",
        "FILE": debates,
        "GRAPH": demo_graph.folder,
        "MODEL": ark_model,
    }
    words = [given.get(word, word) for word in command.split()]

    def result():
        found = (file for out in Path().glob("out*") for file in (out, *out.rglob("*")))
        return {file: file.read_bytes() for file in found if file.is_file()}

    argkg(*words)
    before = result()
    with room_for(4096):
        error = argkg(*words, status=2)
    assert error.splitlines()[-1].startswith("error: ")
    assert result() == before


def test_a_draft_in_use_is_left_alone(tmp_path):
    with store.replacing(tmp_path / "out") as first:
        first.write_text("first")
        store.write_json("second", tmp_path / "out")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["first"]


@pytest.mark.parametrize("suffix", ["csv", "ttl", "jsonl"])
def test_an_endless_line_is_refused(argkg, suffix):
    Path(f"long.{suffix}.gz").write_bytes(gzip.compress(b"a,b,c\n" + b"x" * (10 << 20), 1))
    assert "line at byte 6 is longer than 8 MB" in argkg(
        "graph", f"long.{suffix}.gz", "-o", "g", status=2
    )


def test_what_unpacks_to_too_much_is_refused(argkg, monkeypatch, demo_graph):
    monkeypatch.setattr(files, "ALLOWANCE", 1 << 20)
    data = b"<http://x/a> <http://x/p> <http://x/b> .\n" * 100_000
    Path("many.ttl.gz").write_bytes(gzip.compress(data))
    with zipfile.ZipFile("many.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("../data.noun", data)
    Path("many.xlsx").write_bytes(Path("many.zip").read_bytes())
    for name in ("many.ttl.gz", "many.zip", "many.xlsx"):
        assert "unpacks to over 200 times" in argkg("graph", name, "-o", "g", status=2)


def test_an_archive_writes_nothing_outside(tmp_path):
    (tmp_path / "in").mkdir()
    with zipfile.ZipFile(tmp_path / "in/v.zip", "w") as archive:
        archive.writestr("../escaped.txt", "a 1 2\n")
    store_vectors(str(tmp_path / "in/v.zip"), "glove", tmp_path / "in/v", store.stamp("vectors"))
    assert not list(tmp_path.rglob("escaped*"))


def test_too_long_a_text_is_refused_with_its_line(argkg, demo_graph):
    Path("p.csv").write_text(f"source,target\na,b\n{'rent ' * 40_000},b\n")
    error = argkg("paths", "p.csv", "--graph", demo_graph.folder, "-o", "o.parquet", status=2)
    assert "line 3: a text has 200,000 characters" in error


def test_too_many_concepts_or_candidates_are_refused_with_the_pair(tmp_path):
    # Three layers of 180 give 5.8 million shortest paths.
    layers = [["start"], *([f"{name}{i}" for i in range(180)] for name in "abc"), ["end"]]
    edges = [(a, "p", b) for one, other in pairwise(layers) for a in one for b in other]
    graph = graph_of_edges(tmp_path, edges + [(f"w{i}", "p", "hub") for i in range(1600)])
    many = " ".join(f"w{i}" for i in range(1600))
    for pair, message in (
        (("start", "end"), "pair 1: .* candidate"),
        ((many, "hub"), "pair 1 has 1,601"),
    ):
        with pytest.raises(InputError, match=message):
            find_paths(pairs_of(("a0", "b0"), pair), graph, ConceptSettings(), PathSettings())


def test_another_language_and_a_graph_that_matches_nothing_are_pointed_out(
    argkg, debates, demo_graph, caplog
):
    command = "--graph", demo_graph.folder, "-o", "o.parquet"
    argkg("paths", debates, *command)
    assert not [record for record in caplog.records if record.levelname == "WARNING"]
    Path("p.csv").write_text(
        "source,target\nVermieter brauchen ihre Einnahmen,Mieten sollten gedeckelt werden\n"
    )
    argkg("paths", "p.csv", *command)
    assert all(words in caplog.text for words in ("are English", "almost none of the text"))


PIECES = [
    *(bytes([b]) for b in b'\t\r\n",;<>\\%.[]{}:/ \0\xff'),
    b"\\ud800",
    b"1e999",
    b"\xef\xbb\xbf",
]
SAMPLES = {
    "conceptnet.csv": lambda file: list(READERS["conceptnet"](file)),
    "dbpedia.ttl": lambda file: list(READERS["ntriples"](file)),
    "pairs.csv": lambda file: pairs_table(list(read_table(file, "pairs", {}))),
    "sentences.tsv": lambda file: pairs_table(list(read_table(file, "stance", {}))),
    "pairs.jsonl": lambda file: pairs_table(list(read_table(file, "pairs", {}))),
    "triples.tsv": lambda file: list(READERS["triples"](file)),
    "glove": lambda file: store_vectors(
        str(file), "glove", file.with_name("v"), store.stamp("vectors")
    ),
    "word2vec": lambda file: store_vectors(
        str(file), "word2vec", file.with_name("v"), store.stamp("vectors")
    ),
}
WRITTEN = {
    "pairs.jsonl": b'{"source": "a b", "target": "c", "id": 1}\n{"source": "d", "target": "e"}\n',
    "triples.tsv": b"head\trelation\ttail\tweight\na\tIsA\tb\t1.5\nc\tIsA\td\t2\n",
    "glove": b"a 0.5 1\nb 2 -3e-1\n",
    "word2vec": b"2 1\na \0\0\x80?\nb \0\0\0@\n",
}


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    edits=st.lists(
        st.tuples(st.floats(0, 1), st.integers(0, 6), st.sampled_from([b"", *PIECES])), max_size=4
    )
)
def test_a_garbled_file_is_read_or_refused_by_name(tmp_path, name, edits):
    data = WRITTEN.get(name) or (INPUTS / name).read_bytes()
    for share, removed, piece in edits:
        at = int(share * len(data))
        data = data[:at] + piece + data[at + removed :]
    (tmp_path / name).write_bytes(data)
    problem = None
    try:
        SAMPLES[name](tmp_path / name)
    except InputError as error:
        problem = str(error)
    assert problem is None or (edits and name in problem)


def test_a_lexicon_opens_though_its_files_are_linked_or_writable_by_a_group(tmp_path):
    shutil.copytree(DEMO / "wordnet", tmp_path / "wordnet")
    for file in (tmp_path / "wordnet").iterdir():
        file.chmod(0o664)
        (tmp_path / file.name).hardlink_to(file)
    assert Lexicon(tmp_path / "wordnet").sense("tenant").definition
