import os
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings
from support import DEMO, INPUTS, graph_of, vectors_of

from kg.lexicon import Lexicon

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
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("encoder")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *vectors.words]
    BertTokenizer({piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(pieces), num_hidden_layers=1, **sizes)).save_pretrained(
        folder
    )
    return str(folder)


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
