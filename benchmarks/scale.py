"""`argkg paths` as a whole process: as the pairs grow, and as a cluster does."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import typer
from distributed import LocalCluster

from benchmarks.measure import Cost, process
from kg import store

app = typer.Typer(help=__doc__)


def _paths(pairs: pa.Table, graph: Path, *options: str) -> tuple[Cost, str]:
    """The cost, and a digest of the table that came out."""
    with TemporaryDirectory() as folder:
        given, output = Path(folder, "pairs.parquet"), Path(folder, "paths.parquet")
        pq.write_table(pairs, given)
        cost = process("argkg", "paths", given, "--graph", graph, "-o", output, *options)
        return cost, store.sha256(output)


@app.command()
def growth(graph: Path, corpus: Path, times: int = 10) -> None:
    """One pair, the corpus, and TIMES as many pairs, made by giving its sources other targets."""
    pairs, rng = pq.read_table(corpus, columns=["source", "target"]), np.random.default_rng(0)
    shuffled = (pairs["target"].take(rng.permutation(len(pairs))) for _ in range(times))
    many = pa.concat_tables(pairs.set_column(1, "target", targets) for targets in shuffled)
    _paths(pairs[:1], graph)
    for table in (pairs[:1], pairs, many):
        cost, _ = _paths(table, graph)
        print(f"{len(table):,} pairs: {cost.seconds:.1f} s, {cost.gigabytes:.2f} GB", flush=True)


@app.command()
def cluster(graph: Path, corpus: Path) -> None:
    """One and then two single-threaded worker processes, on loopback."""
    pairs, seconds, digests = pq.read_table(corpus, columns=["source", "target"]), [], set()
    for workers in (1, 2):
        loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
        with LocalCluster(n_workers=workers, threads_per_worker=1, **loopback) as started:
            scheduler = "--scheduler", started.scheduler_address
            _paths(pairs[:1024], graph, *scheduler)  # Each worker imports the code once.
            cost, digest = _paths(pairs, graph, *scheduler)
        seconds.append(cost.seconds)
        digests.add(digest)
        print(f"{workers} workers: {cost.seconds:.1f} s", flush=True)
    if len(digests) > 1:
        raise SystemExit("The outputs differ")
    print(f"2 workers are {seconds[0] / seconds[1]:.2f} times as fast")


if __name__ == "__main__":
    app()
