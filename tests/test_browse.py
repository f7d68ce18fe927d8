"""`argkg browse` in Chromium."""

import os
import re
import shutil
import subprocess

import networkx as nx
import pytest
from playwright.sync_api import sync_playwright
from support import BIN, INPUTS

from pipeline import drawing
from pipeline.browse import application
from pipeline.cache import Cache
from pipeline.explain import Explainer

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture
def cache(argkg, demo_graph):
    argkg("paths", INPUTS / "pairs.csv", "--graph", demo_graph.folder, "-o", "out.parquet")
    return "out.parquet"


@pytest.fixture
def page(cache, ark_model):
    if not (chromium := os.environ.get("CHROMIUM") or shutil.which("chromium")):
        pytest.skip("there is no chromium on PATH, and CHROMIUM names none")
    command = [BIN / "argkg", "browse", cache, "--model", ark_model, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[0]
            assert address.startswith("http://127.0.0.1:")
            with sync_playwright() as playwright:
                page = playwright.chromium.launch(executable_path=chromium, args=QUIET).new_page()
                requests = []
                page.on("request", lambda request: requests.append(request.url))
                page.goto(address)
                yield page
            assert all(url.startswith(address) for url in requests)
        finally:
            server.terminate()


def test_search_open_and_type_a_pair(page):
    assert page.inner_text("#count") == "6 pairs"
    assert '<b>Landlords</b> & "tenants"' in page.inner_text("table")
    assert not page.query_selector("table b")

    page.get_by_label("Text").fill("NEEDS income")
    page.get_by_role("button", name="Search").click()
    page.get_by_text("2 pairs").wait_for()
    page.get_by_role("link", name="001").click()
    page.wait_for_selector("svg")
    assert {"source", "target"} <= {
        node.get_attribute("class").split()[1] for node in page.query_selector_all(".node")
    }
    assert page.query_selector(".edge.path")

    page.get_by_label("Source").fill("<i>Zoos</i> protect animals")
    page.get_by_label("Target", exact=True).fill("Cages cause suffering")
    page.get_by_role("button", name="Explain").click()
    page.get_by_text("Prediction:").wait_for()
    assert "<i>Zoos</i>" in page.inner_text(".units")
    assert "Attention" in page.inner_text("table")


def test_the_page_refuses_other_hosts_and_survives_odd_requests(cache, demo_graph):
    client = application(Cache(cache), Explainer(graph=demo_graph)).test_client()
    assert client.get("/", headers={"Host": "other.invalid"}).status_code == 400
    statuses = {"/?start=x&text=%00": 200, "/?start=99": 200, "/new": 200, "/pair/6": 404}
    statuses |= {"/?label=a": 400, "/?model=../x": 404, f"/new?source={'a' * 30_000}": 400}
    assert {path: client.get(path).status_code for path in statuses} == statuses


def test_an_edge_bends_round_a_node_in_its_way(monkeypatch):
    network = nx.MultiDiGraph()
    for role in ("source", "both", "target"):
        network.add_node(role, role=role)
    network.add_edge("source", "target", kind="path", relation="Causes")
    monkeypatch.setattr(drawing, "core_subgraph", lambda *_: network)
    svg = drawing.picture({}, None)
    level = int(re.search(r'"node both" transform="translate\(\S+ (\d+)', svg)[1])
    start, control, end = map(int, re.search(r'"M\d+ (\d+)Q\d+ (\d+) \d+ (\d+)"', svg).groups())
    assert abs((start + 2 * control + end) / 4 - level) > 14
