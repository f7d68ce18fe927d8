import os
import sys
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import settings
from support import DEMO, INPUTS, graph_of, vectors_of

from kg.lexicon import Lexicon
from pipeline.cli import main
from pipeline.training import Fresh, Labelling, train

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real():
    if not os.environ.get("ARGKG_DATA"):
        pytest.skip("ARGKG_DATA does not name the folder of real data")
    return Path(os.environ["ARGKG_DATA"]).resolve()


@pytest.fixture(scope="session")
def awkward_graph(tmp_path_factory):
    return graph_of(tmp_path_factory.mktemp("awkward"), INPUTS / "conceptnet.csv")


@pytest.fixture(scope="session")
def demo_graph(tmp_path_factory):
    return graph_of(tmp_path_factory.mktemp("demo"), DEMO / "conceptnet.csv")


@pytest.fixture(scope="session")
def lexicon():
    return Lexicon(DEMO / "wordnet")


@pytest.fixture(scope="session")
def vectors(tmp_path_factory, demo_graph):
    """Random vectors for the demo graph's words."""
    words = sorted({word for name in demo_graph.names.to_pylist() for word in name.split("_")})
    rng = np.random.default_rng(0)
    return vectors_of(tmp_path_factory.mktemp("vectors"), {w: rng.normal(size=16) for w in words})


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory, vectors):
    import torch
    from transformers import BertConfig, BertForSequenceClassification, BertTokenizer

    folder = tmp_path_factory.mktemp("encoder")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *vectors.words]
    BertTokenizer({piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    sizes["initializer_range"] = 0.2
    verdicts = dict(enumerate(["contradiction", "entailment", "neutral"]))
    config = BertConfig(vocab_size=len(pieces), num_hidden_layers=1, id2label=verdicts, **sizes)
    torch.manual_seed(0)
    BertForSequenceClassification(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def argkg(tmp_path, monkeypatch, capsys):
    """The command, run in an empty folder. It gives what was printed or, on failure, the error."""

    def argkg(*words, status=0):
        monkeypatch.setattr(sys, "argv", ["argkg", *map(str, words)])
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = capsys.readouterr()
        assert stopped.value.code == status, err
        return err if status else out

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr("pipeline.documents.user_cache_path", (tmp_path / ".cache").joinpath)
    return argkg


@pytest.fixture(scope="session")
def debates(tmp_path_factory):
    """The demo's pairs as a user's file."""
    frames = (
        pd.read_json(file).assign(split=file.stem.split("_")[1])
        for file in sorted((DEMO / "debates").iterdir())
    )
    frame = pd.concat(frames).rename(columns={"Arg1": "source", "Arg2": "target", "rel": "label"})
    file = tmp_path_factory.mktemp("debates") / "debates.csv"
    frame[["source", "target", "label", "split"]].to_csv(file, index=False)
    return file


@pytest.fixture(scope="session")
def ark_model(tmp_path_factory, debates, demo_graph, vectors):
    fresh = Fresh("ARK", demo_graph.folder, DEMO / "wordnet", str(vectors.folder))
    folder = tmp_path_factory.mktemp("ark") / "model"
    train(debates, folder, fresh, Labelling(), training={"epochs": 2})
    return folder


@pytest.fixture
def cluster():
    """A real scheduler and two worker processes, on loopback."""
    from distributed import LocalCluster

    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster:
        yield cluster


class Files(BaseHTTPRequestHandler):
    """Serves `server.files`. Each request to a path first uses up one of `server.faults[path]`."""

    def do_GET(self):
        server = self.server
        server.requests.append((self.path, self.headers.get("Range")))
        fault = server.faults[self.path].pop(0) if server.faults[self.path] else None
        if isinstance(fault, int) or self.path not in server.files:
            return self.send_error(fault or 404)
        body = server.files[self.path]
        if isinstance(body, str):
            self.send_response(302)
            self.send_header("Location", body)
            return self.end_headers()
        tag = f'"{hash(body)}"'
        ranged = "Range" in self.headers and self.headers.get("If-Range", tag) == tag
        start = int(self.headers["Range"][6:-1]) if ranged and fault != "whole" else 0
        self.send_response(206 if start else 200)
        self.send_header("ETag", tag)
        self.send_header("Content-Length", len(body) - start)
        self.end_headers()
        self.wfile.write(body[start : len(body) // 2 if fault == "cut" else None])
        return None

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Files) as server:
        server.files, server.faults, server.requests = {}, defaultdict(list), []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
