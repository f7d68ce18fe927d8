"""`argkg graph` as a whole process, beside merely unpacking the dump and beside other readers."""

import bz2
import gzip
import json
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import rdflib
import typer

from benchmarks.measure import compare, process, timed
from kg.formats import ntriples
from kg.graph import Graph

app = typer.Typer(help=__doc__)


def _build(dump: Path, graph: Path) -> float:
    cost = process("argkg", "graph", dump, "-o", graph)
    print(f"argkg graph peaked at {cost.gigabytes:.2f} GB")
    return cost.seconds


@app.command()
def conceptnet(dump: Path, graph: Path) -> None:
    ours, unpacking = _build(dump, graph), process("gzip", "-dc", dump)
    edges: dict[tuple[str, str, str], float] = {}
    with timed() as loop, gzip.open(dump, "rt", encoding="utf-8") as lines:
        for line in lines:
            _, relation, head, tail, info = line.split("\t")
            if head.startswith("/c/en/") and tail.startswith("/c/en/"):
                edge = head.split("/")[3], relation[3:], tail.split("/")[3]
                if edge[0] != edge[2]:
                    edges[edge] = max(json.loads(info)["weight"], edges.get(edge, 0))
    built = Graph(graph)
    heads, relations, tails = built.triples.T
    columns = (
        built.names.take(heads),
        pa.array(built.relations).take(relations),
        built.names.take(tails),
    )
    if set(zip(*(column.to_pylist() for column in columns), strict=True)) != edges.keys():
        raise SystemExit("The line loop found other edges")
    peers = {"gzip -dc": unpacking.seconds, "Python line loop": loop.seconds}
    compare("ConceptNet dump to graph", "s", ours, peers)


@app.command()
def dbpedia(dump: Path, graph: Path, sample: int = 300_000) -> None:
    """rdflib holds every triple in memory, so that comparison is on the first SAMPLE lines."""
    ours = _build(dump, graph)
    compare(
        "DBpedia dump to graph", "s", ours, {"bzip2 -dc": process("bzip2", "-dc", dump).seconds}
    )
    with TemporaryDirectory() as folder, bz2.open(dump) as lines:
        top = Path(folder, "top.nt")
        top.write_bytes(b"".join(islice(lines, sample)))
        with timed() as reading:
            edges = pa.Table.from_batches(ntriples.read(top))
        with timed() as theirs:
            parsed = rdflib.Graph().parse(top, format="nt")
    expected = {tuple(str(term).rpartition("/")[2] for term in triple) for triple in parsed}
    if set(zip(*(column.to_pylist() for column in edges.columns[:3]), strict=True)) != expected:
        raise SystemExit("rdflib found other triples")
    compare("Parsing N-Triples", "s", reading.seconds, {"rdflib": theirs.seconds})


if __name__ == "__main__":
    app()
