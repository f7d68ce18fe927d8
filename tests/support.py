"""Small objects built by hand, and ways to run argkg as a user does."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
from imports import PACKAGES, ROOT
from ruamel.yaml import YAML

from kg import store
from kg.build import build_graph
from kg.dumps import Dump
from kg.formats import format_of
from kg.settings import GraphSettings
from models.vector_formats import store_vectors
from models.vectors import Vectors
from pipeline.sources import part_of

INPUTS = ROOT / "tests" / "inputs"
DEMO = ROOT / "pipeline" / "demo"
BIN = Path(sys.executable).parent


def graph_of(folder, *files, **settings):
    dumps = [Dump(file.name, file, format_of(file), part_of(file).sha256) for file in files]
    return build_graph(dumps, folder / "graph", GraphSettings(**settings))


def graph_of_edges(folder, edges):
    """`edges` are (head, relation, tail), with a weight or without."""
    rows = ("\t".join(map(str, (*edge, 1)[:4])) for edge in edges)
    file = folder / "edges.tsv"
    file.write_text("\n".join(["head\trelation\ttail\tweight", *rows]), encoding="utf-8")
    return graph_of(folder, file)


def edges_of(graph):
    """Each (head, relation, tail) by name, with its weight."""
    names = graph.names.to_pylist()
    rows = store.read_table(graph.folder / "edges.parquet").to_pylist()
    return {(names[r["head"]], r["relation"], names[r["tail"]]): r["weight"] for r in rows}


def glove_text(vectors):
    return "".join(f"{word} {' '.join(map(str, values))}\n" for word, values in vectors.items())


def vectors_of(folder, vectors):
    file = folder / "vectors.txt"
    file.write_text(glove_text(vectors), encoding="utf-8")
    store_vectors(
        str(file), "glove", folder / "vectors", store.stamp("vectors", sha256=store.sha256(file))
    )
    return Vectors(folder / "vectors")


def pairs_of(*pairs):
    sources, targets = zip(*pairs, strict=True)
    return pa.table({"id": list(map(str, range(len(pairs)))), "source": sources, "target": targets})


def run(*command, cwd=None):
    env = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    return subprocess.run(list(map(str, command)), cwd=cwd, env=env, capture_output=True, text=True)


class Workspace:
    """A copy of the project in which DVC runs."""

    def __init__(self, folder, preset):
        self.folder = folder
        for package in PACKAGES:
            shutil.copytree(ROOT / package, folder / package)
        (folder / ".dvc").mkdir()
        for name in ("dvc.yaml", ".dvcignore", ".gitignore", ".dvc/config", ".dvc/.gitignore"):
            shutil.copy(ROOT / name, folder / name)
        shutil.copy(ROOT / "pipeline" / "presets" / f"{preset}.yaml", folder / "params.yaml")
        self.run("git", "init")
        self.run("git", "config", "user.name", "test")
        self.run("git", "config", "user.email", "test@example.invalid")

    def run(self, *command):
        result = run(*command, cwd=self.folder)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def repro(self, *targets):
        """The stages that ran."""
        output = self.run("dvc", "repro", "--no-run-cache", *targets)
        return set(re.findall(r"Running stage '(.+?)'", output))

    @contextmanager
    def params(self):
        yaml = YAML()
        params = yaml.load(self.folder / "params.yaml")
        yield params
        yaml.dump(params, self.folder / "params.yaml")
