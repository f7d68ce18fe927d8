"""How soon the commands and the page answer, as whole processes, on small and large inputs."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow as pa
import typer

from benchmarks.measure import process, timed
from kg import store
from pipeline.browse import application
from pipeline.cache import Cache
from pipeline.explain import Explainer

app = typer.Typer(help=__doc__)
ARGKG = Path(sys.executable).with_name("argkg")


def _time(title: str, *words: object) -> None:
    cost = process(ARGKG, *words)
    print(f"{title}: {cost.seconds:.1f} s, {cost.gigabytes:.2f} GB", flush=True)


@app.command()
def model(folder: Path, corpus: Path, rows: int = 0) -> None:
    """On 10 of the corpus's pairs and, with ROWS, on that many."""
    frame = pd.read_parquet(corpus, columns=["source", "target", "label"])
    with TemporaryDirectory() as scratch:
        given, output = Path(scratch, "pairs.csv"), Path(scratch, "out.csv")
        frame.sample(10, random_state=0).to_csv(given, index=False)
        _time("predict, first", "predict", folder, given, "-o", output)
        _time("predict", "predict", folder, given, "-o", output)
        _time("evaluate", "evaluate", folder, given)
        _time("explain", "explain", "--model", folder, "--", frame.source[0], frame.target[0])
        if rows:
            frame.sample(rows, random_state=0).to_csv(given, index=False)
            _time(f"predict {rows:,} rows", "predict", folder, given, "-o", output)


@app.command()
def search(folder: Path, corpus: Path, sentences: int = 1_000_000) -> None:
    """On generated sentences, each of which joins halves of two of the corpus's."""
    halves = [text.rstrip(".").split() for text in pd.read_parquet(corpus).source]
    drawn = np.random.default_rng(0).integers(len(halves), size=(sentences // 20, 20, 2)).tolist()
    texts = [
        " ".join(" ".join(halves[a][:6] + halves[b][-6:]).capitalize() + "." for a, b in document)
        for document in drawn
    ]
    with TemporaryDirectory() as scratch:
        pd.DataFrame({"text": texts}).to_csv(documents := Path(scratch, "texts.csv"), index=False)
        options = documents, "--model", folder, "--index", Path(scratch, "index")
        _time("index and search", "search", "nuclear energy", *options)
        _time("search", "search", "death penalty", *options)


@app.command()
def cache(name: str, graph: Path, copies: int = 10) -> None:
    """On a workspace's cache, and on COPIES of its rows in one table."""
    small = Cache(name)
    _time("show", "show", name, "--concept", "government")
    _time("explain", "explain", "Landlords need income", "Rents should be capped", "--graph", graph)
    with TemporaryDirectory() as scratch:
        file = Path(scratch, "paths.parquet")
        store.write_table(pa.concat_tables([small.table] * copies), file, small.stamp)
        for options in (["--concept", "government"], ["--summary"], ["--diff", file]):
            _time(f"show {options[0]}, {copies * len(small.table):,} pairs", "show", file, *options)
        large = Cache(str(file), graph=graph)
        client = application(large, Explainer(graph=large.graph)).test_client()
        pages = "/", "/?text=energy", "/?concept=tax", "/?relation=Causes&label=attack", "/pair/5"
        for page in (*pages, "/new?source=Zoos+help+animals&target=Cages+are+cruel") * 2:
            with timed() as cost:
                status = client.get(page).status
            print(f"{page}: {status}, {1000 * cost.seconds:.0f} ms")


if __name__ == "__main__":
    app()
