"""Generated stand-ins of full size, in the official formats. They hold no real knowledge.

python -m benchmarks.generate conceptnet REAL_PART.csv.gz OUT.csv.gz
python -m benchmarks.generate dbpedia OUT.ttl.bz2 [--triples N] [--entities N]
"""

import bz2
import tempfile
import zlib
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import typer

from kg.build import build_graph
from kg.dumps import Dump
from kg.settings import GraphSettings

app = typer.Typer(help=__doc__)

BLOCK = 200_000
SYLLABLES = pa.array(
    [c + v for c in "bdfghklmnprstvz" for v in ("a", "e", "i", "o", "u", "an", "er")]
)
LANGUAGES = pa.array(["fr", "de", "it", "es", "ru", "pt", "ja", "nl", "zh", "la", "fi", "enm"])
THIN_RELATIONS = pa.array(
    ["RelatedTo"] * 6 + ["FormOf", "DerivedFrom", "HasContext", "IsA", "Synonym"]
)
INFO = (
    '{"dataset": "/d/generated", "license": "cc:by-sa/4.0", "sources": [{"contributor": '
    '"/s/resource/generated/en", "process": "/s/process/generated/2"}], "weight": 1.0}\n'
)


def _join(*parts: pa.Array | str) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")


def _words(numbers: np.ndarray) -> pa.Array:
    """A different made-up word for each number."""
    base = len(SYLLABLES)
    scattered = numbers.astype(np.int64) * 48_271_003 % base**4
    return _join(*(SYLLABLES.take(scattered // base**place % base) for place in range(4)))


def _skewed(rng: np.random.Generator, size: int, count: int, power: float) -> np.ndarray:
    return (size * rng.random(count) ** power).astype(np.int64)


def _write(
    path: Path,
    block: Callable[[int], pa.Array],
    starts: Iterable[int],
    pack: Callable[[bytes], bytes],
) -> None:
    def packed(start: int) -> bytes:
        lines = block(start)
        return pack(lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py()].to_pybytes())

    with ThreadPoolExecutor(2) as pool, path.open("wb") as file:
        file.writelines(pool.map(packed, starts))


@app.command()
def conceptnet(
    part: Path,
    output: Path,
    lines: int = 34_074_917,
    edges: int = 3_423_004,
    nodes: int = 1_200_000,
) -> None:
    """The real part, grown by edges that prefer busy nodes, among lines of other languages."""
    with tempfile.TemporaryDirectory() as folder:
        real = build_graph([Dump("", part, "conceptnet", "")], Path(folder, "g"), GraphSettings())
        names = pa.concat_arrays([real.names, _words(np.arange(nodes - len(real)))])
        relations = pa.concat_arrays([pa.array(real.relations), THIN_RELATIONS])
        rng, more = np.random.default_rng(0), edges - len(real.triples)
        ends = real.triples[:, [0, 2]].ravel()
        heads = np.concatenate([np.arange(len(real), nodes), rng.integers(nodes, size=more)])[:more]
        pools = [rng.choice(ends, more), _skewed(rng, nodes, more, 2), _skewed(rng, 300, more, 2)]
        tails = np.choose(rng.choice(3, more, p=[0.55, 0.35, 0.1]), pools)
        kinds = rng.integers(len(real.relations), len(relations), more)
        english = np.concatenate([real.triples, np.column_stack([heads, kinds, tails])])

    def block(start: int) -> pa.Array:
        stop, rng = min(start + BLOCK, lines), np.random.default_rng(start)
        own = english[start * edges // lines : stop * edges // lines]
        count = stop - start - len(own)
        language = LANGUAGES.take(np.sort(rng.integers(len(LANGUAGES), size=count)))
        foreign = _join("/c/", language, "/", _words(rng.integers(1 << 24, size=count) // 4), "/n")
        head = pa.concat_arrays([_join("/c/en/", names.take(own[:, 0])), foreign])
        tail = _join("/c/en/", names.take(np.append(own[:, 2], _skewed(rng, nodes, count, 3))))
        relation = _join(
            "/r/", relations.take(np.append(own[:, 1], np.full(count, len(relations) - 1)))
        )
        uri = _join("/a/[", relation, "/,", head, "/,", tail, "/]")
        return pc.binary_join_element_wise(uri, relation, head, tail, INFO, "\t")

    _write(output, block, range(0, lines, BLOCK), partial(zlib.compress, level=6, wbits=31))


@app.command()
def dbpedia(output: Path, triples: int = 30_000_000, entities: int = 3_700_000) -> None:
    """Triples grouped by subject, with skewed objects and 600 relations."""

    def resources(numbers: np.ndarray) -> pa.Array:
        name = _join(pc.utf8_capitalize(_words(numbers)), "_", _words(numbers % 9973))
        return _join("<http://dbpedia.org/resource/", name, ">")

    def block(start: int) -> pa.Array:
        places, rng = np.arange(start, min(start + BLOCK, triples)), np.random.default_rng(start)
        relation = _join(
            "<http://dbpedia.org/ontology/", _words(_skewed(rng, 600, len(places), 4)), ">"
        )
        head, tail = places * entities // triples, _skewed(rng, entities, len(places), 3)
        return pc.binary_join_element_wise(resources(head), relation, resources(tail), ".\n", " ")

    _write(output, block, range(0, triples, BLOCK), bz2.compress)


if __name__ == "__main__":
    app()
