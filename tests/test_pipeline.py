"""`dvc repro`, as a user runs it. The demo's tests share one workspace and run in order."""

import bz2
import copy
import gzip
import io
import json
import re
import shutil
import zipfile
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import pytest
from imports import ROOT
from ruamel.yaml import YAML
from support import DEMO, Workspace, glove_text, run

from argkg import load_model
from kg import store
from pipeline.browse import application
from pipeline.cache import Cache
from pipeline.explain import Explainer

PATHS_ONWARDS = {"paths@debates", "enrich@debates", "train@ark"}


def metrics(workspace):
    shown = json.loads(workspace.run("dvc", "metrics", "show", "--json"))
    return shown[""]["data"]["reports/metrics.json"]["data"]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("demo"), "demo")
    workspace.for_ark = workspace.repro("train@ark")
    workspace.repro()
    return workspace


def test_ark_alone_fetches_no_dbpedia(demo):
    fetched = {stage for stage in demo.for_ark if stage.startswith("fetch")}
    assert fetched == {"fetch@conceptnet", "fetch@wordnet", "fetch@debates", "fetch@minilm"}


def test_the_demo_beats_chance(demo):
    found = {name: e["test"]["macro_f1"] for name, e in metrics(demo)["experiments"].items()}
    assert found.pop("ark") > 58
    assert len(found) == 3
    assert min(found.values()) > 50


def test_every_table_opens_with_pandas_and_says_what_it_was_made_from(demo):
    files = list(demo.folder.glob("data/**/*.parquet"))
    assert len(files) > 20
    assert all(len(pd.read_parquet(file)) and store.read_stamp(file).made_from for file in files)
    rules = pd.read_parquet(demo.folder / "data/topics/sentences/topics.parquet").rule
    assert set(rules) == {"name", "word", "nearest"}


@pytest.mark.parametrize("name", ["ark", "tacam-we", "tacam-kg", "tacam-bert"])
def test_a_model_reads_plain_text_as_it_read_the_caches(demo, name, tmp_path):
    stored = pd.read_parquet(demo.folder / f"data/runs/train/{name}/predictions.parquet")
    corpus = "debates" if name == "ark" else "sentences"
    rows = pd.read_parquet(demo.folder / f"data/corpus/{corpus}/corpus.parquet").iloc[stored.row]
    shutil.copytree(demo.folder / "data/train" / name, tmp_path / "moved")
    load_model(tmp_path / "moved").export(tmp_path / "exported")
    model = load_model(tmp_path / "exported")
    assert all(
        path.is_relative_to(model.folder) for paths in model.parts.values() for path in paths
    )
    found = [
        list(p.probabilities.values())
        for p in model.predict(zip(rows.source, rows.target, strict=True))
    ]
    assert np.array(found) == pytest.approx(stored.filter(regex="^p_").to_numpy(), abs=1e-4)


def test_the_page_finds_a_models_mistakes_and_draws_predicted_edges(demo, monkeypatch):
    monkeypatch.chdir(demo.folder)
    cache, stored = Cache(None), pd.read_parquet("data/runs/train/ark/predictions.parquet")
    client = application(cache, Explainer(graph=cache.graph)).test_client()
    wrong = stored[(stored.label != stored.prediction) & (stored.label == "attack")]
    assert f">{len(wrong)} pairs<" in client.get("/?mistakes=on&label=attack&model=ark").text
    place = next(at for at, edges in enumerate(cache.table["ek"].to_pylist()) if edges)
    assert 'class="edge predicted"' in client.get(f"/pair/{place}").text


def test_the_report_is_a_page_and_tables_that_git_ignores(demo):
    page = (demo.folder / "data/report/index.html").read_text()
    assert all(text in page for text in ("ARK+CWN", "entities: sentences", "Dev F1"))
    assert "Published" not in page
    assert demo.run("git", "check-ignore", "data/report/experiments.csv")


def test_the_relation_classifier_is_among_the_recorded_scores(demo, tmp_path):
    demo.run("argkg", "scores", "-o", tmp_path / "scores.csv")
    row = pd.read_csv(tmp_path / "scores.csv").set_index("setting").loc["completion"]
    found = metrics(demo)["completion"][row.system]
    expected = [found[split]["macro_f1"] for split in ("test", "dev")]
    assert [row.macro_f1, row.dev_f1] == pytest.approx(expected, abs=0.01)


def test_show_prints_all_the_knowledge(demo):
    labels = {
        line.split()[0] for line in demo.run("argkg", "show", "--text", "rent").splitlines() if line
    }
    assert {"path", "EK", "LK"} < labels


def test_plots(demo):
    demo.run("dvc", "plots", "show")
    page = (demo.folder / "dvc_plots" / "index.html").read_text()
    assert all(name in page for name in ("train-ark", "transe-entities", "confusion/tacam-kg"))


def test_a_second_repro_runs_nothing(demo):
    assert demo.repro() == set()


def test_a_second_clone_pulls_and_trains_with_no_source_or_graph(demo, tmp_path):
    demo.run("dvc", "remote", "add", "--default", "shared", tmp_path / "remote")
    demo.run("dvc", "push")
    demo.run("git", "add", ".")
    demo.run("git", "commit", "-m", "Preprocess")
    demo.run("git", "clone", ".", tmp_path / "clone")
    clone = copy.copy(demo)
    clone.folder = tmp_path / "clone"
    shutil.rmtree(clone.folder / "pipeline/demo")
    clone.run("dvc", "pull")
    with clone.params() as params:
        params["experiments"]["ark"]["training"]["epochs"] = 1
        params["experiments"]["tacam-kg"]["training"]["epochs"] = 1
    ran = clone.repro("--single-item", "train", "report")
    assert ran == {"train@ark", "train@tacam-kg", "report"}
    assert not {"graph", "sources"} & {folder.name for folder in (clone.folder / "data").iterdir()}


def test_a_misspelt_param_stops_everything(demo):
    with demo.params() as params:
        params["experiments"]["ark"]["training"]["epocs"] = 3
        params["graphs"]["entities"]["drop_relations"] = ["subject"]
    result = run("dvc", "repro", cwd=demo.folder)
    with demo.params() as params:
        del params["experiments"]["ark"]["training"]["epocs"]
        params["graphs"]["entities"]["drop_relations"] = []
        params["experiments"]["ark"]["training"]["epochs"] = 1
        params["completion"]["commonsense"]["training"]["epochs"] = 1
    assert "experiments.ark.training.epocs is not a param" in result.stderr
    assert result.stdout.count("Running stage") == 1
    assert demo.repro() == {
        "check",
        "completion@commonsense",
        "enrich@debates",
        "train@ark",
        "report",
    }


def test_a_new_top_k_leaves_subgraphs_alone(demo):
    with demo.params() as params:
        params["paths"]["top_k"] = 2
        params["dask"]["shard_size"] = 100
    assert demo.repro() - {"report"} == {"check", *PATHS_ONWARDS}


def test_an_edited_kernel_reruns_paths(demo):
    kernel = demo.folder / "kg/paths/centrality.py"
    kernel.write_text(kernel.read_text() + "\n# edited\n")
    assert demo.repro() == {"paths@debates"}


def test_editing_an_own_ranker_or_model_reruns_what_follows(demo):
    guide = (ROOT / "docs/own-methods.md").read_text()
    ranker, model = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)
    (demo.folder / "my_ranker.py").write_text(f"import weights\n{ranker}")
    (demo.folder / "weights.py").write_text("")
    (demo.folder / "my_model.py").write_text(model)
    with demo.params() as params:
        before = copy.deepcopy(params)
        for block in re.findall(r"```yaml\n(.*?)```", guide, re.DOTALL):
            for name, entries in YAML().load(block).items():
                params[name].update(entries)
    assert {"paths@mine", "train@mine"} < demo.repro("train@mine", "paths")
    (demo.folder / "weights.py").write_text("# edited")
    assert demo.repro("train@mine", "paths") == {"check", "paths@mine"}
    assert "prediction" in demo.run("argkg", "explain", "a", "b", "--model", "data/train/mine")
    (demo.folder / "my_model.py").write_text(f"{model}\n# edited")
    assert demo.repro("train@mine", "paths") == {"check", "train@mine"}
    with demo.params() as params:
        params.update(before)
    demo.repro("check")


def test_editing_an_encoder_folder_concerns_its_own_experiment_alone(demo):
    def records():
        return {f.name: f.read_text() for f in (demo.folder / "data/code/train").iterdir()}

    (demo.folder / "encoder").mkdir()
    (demo.folder / "encoder/config.json").write_text("{}")
    with demo.params() as params:
        params["experiments"]["mine"] = {
            "corpus": "sentences",
            "inputs": dict.fromkeys(["vectors", "paths", "enrich", "lexical", "topics"], "none"),
            "model": {"system": "TACAM-BERT", "encoder": "encoder"},
        }
    demo.repro("check")
    before = records()
    (demo.folder / "encoder/config.json").write_text("{ }")
    assert demo.repro("check") == {"check"}
    assert [name for name, text in records().items() if text != before[name]] == ["mine"]
    with demo.params() as params:
        del params["experiments"]["mine"]
    demo.repro("check")


def test_a_new_commonsense_graph_leaves_transe_and_tacam_alone(demo):
    def sources():
        return set(pd.read_parquet(demo.folder / "data/graph/commonsense/edges.parquet").source)

    (demo.folder / "own.csv").write_text("head,relation,tail\nrent cap,Causes,waiting list\n")
    with demo.params() as params:
        params["sources"]["own"] = {"role": "commonsense", "format": "triples", "path": "own.csv"}
    before = {
        "graph@commonsense",
        "concepts@debates",
        "subgraphs@debates",
        "completion@commonsense",
    }
    assert demo.repro() == {"check", "fetch@own", "report", *before, *PATHS_ONWARDS}
    assert sources() == {"conceptnet", "own"}

    (demo.folder / "own.csv").write_text("head,relation,tail\nrent cap,Causes,queue\n")
    assert demo.repro("graph@commonsense") == {"fetch@own", "graph@commonsense"}
    with demo.params() as params:
        del params["sources"]["own"]
    assert demo.repro("graph@commonsense") == {"check", "graph@commonsense"}
    assert sources() == {"conceptnet"}


def test_exp_run_sets_a_param_and_keeps_the_scores(demo):
    with demo.params() as params:
        params["experiments"] = {"tacam-we": params["experiments"]["tacam-we"]}
        params.update(knowledge={}, completion={}, enrich={}, lexical=[])
    demo.run("git", "add", ".")
    demo.run("git", "commit", "-m", "Start")
    demo.run("dvc", "exp", "run", "-n", "two", "-S", "experiments.tacam-we.seeds=[1,2]")
    assert list(metrics(demo)["experiments"]) == ["tacam-we"]
    assert metrics(demo)["experiments"]["tacam-we"]["test"]["std"] > 0
    assert "experiments.tacam-we.test.std" in demo.run("dvc", "exp", "show", "--csv")
    [commit] = demo.run(
        "git", "for-each-ref", "--format=%(objectname)", "refs/exps/*/*/two"
    ).split()
    kept = demo.run("git", "ls-tree", "-r", "--name-only", commit).split()
    assert "reports/metrics.json" in kept
    assert not [name for name in kept if name.startswith("data/")]


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def official_files(words):
    """The demo's data under the official names and packing."""
    categories = (DEMO / "dbpedia/categories.ttl").read_bytes().splitlines(keepends=True)
    dbpedia = {
        "mappingbased_objects": (DEMO / "dbpedia/objects.ttl").read_bytes(),
        "article_categories": b"".join(line for line in categories if b"#broader" not in line),
        "skos_categories": b"".join(line for line in categories if b"#broader" in line),
        "transitive_redirects": (DEMO / "dbpedia/redirects.ttl").read_bytes(),
    }
    rng = np.random.default_rng(0)
    glove = {d: glove_text({w: rng.normal(size=d).round(3) for w in words}) for d in (50, 300)}
    return {
        "conceptnet-assertions-5.7.0.csv.gz": gzip.compress((DEMO / "conceptnet.csv").read_bytes()),
        **{f"{name}_en.ttl.bz2": bz2.compress(data) for name, data in dbpedia.items()},
        "wordnet.zip": zipped(
            {f"wordnet/{f.name}": f.read_bytes() for f in (DEMO / "wordnet").iterdir()}
        ),
        "glove.6B.zip": zipped({f"glove.6B.{d}d.txt": text for d, text in glove.items()}),
        "dev.tsv": b"Rent caps are good\tLandlords profit\tcounter\t(landlords; desires; money)\n",
        **{file.name: file.read_bytes() for file in (DEMO / "debates").iterdir()},
    }


def test_the_open_preset_runs_against_a_loopback_server(tmp_path, server, vectors, tiny_encoder):
    workspace, files = Workspace(tmp_path, "open"), official_files(vectors.words)
    with workspace.params() as params:
        for file in (file for source in params["sources"].values() for file in source["files"]):
            paths = [urlsplit(url).path for url in file["urls"]]
            file.update(urls=[server.url + path for path in paths], sha256="")
            server.files[paths[0]] = files[paths[0].rpartition("/")[2]]
        params["completion"]["commonsense"]["hidden"] = 8
        for experiment in params["experiments"].values():
            experiment["model"]["hidden"] = 8
            if "encoder" in experiment["model"]:
                experiment["model"]["encoder"] = tiny_encoder
    workspace.repro()
    assert (
        len(server.requests)
        == len(files)
        == len(json.loads((tmp_path / "checksums.json").read_text()))
    )
    assert list(metrics(workspace)["experiments"]) == list(params["experiments"])
    assert metrics(workspace)["agreement"]["explagraphs-relevance"]["pairs"] == 1
    assert len(pd.read_parquet(tmp_path / "data/graph/entities/edges.parquet")) == 404
    assert np.load(tmp_path / "data/vectors/glove/vectors.npy").shape[1] == 300
    shutil.rmtree(tmp_path / "data/downloads")
    assert workspace.repro() == set()
