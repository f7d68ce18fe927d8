import json
import os
import signal
from functools import partial

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import DEMO, pairs_of

from kg import store
from kg.errors import InputError
from kg.settings import ConceptSettings, PathSettings
from pipeline.extract import find_paths
from pipeline.params.data import DaskSettings
from pipeline.resume import work_folder
from pipeline.shards import map_table


def mapped(folder, step, table, *, made_from=0, **dask):
    given, output = folder / "in.parquet", folder / "out.parquet"
    pq.write_table(table, given, row_group_size=13)
    origin = store.stamp("paths", settings=made_from)
    map_table(step, given, output, origin, DaskSettings(**dask), beside=output)
    return pq.read_table(output)


@pytest.fixture
def pairs():
    records = json.loads((DEMO / "debates" / "debate_dev.json").read_text())
    return pairs_of(*((record["Arg1"], record["Arg2"]) for record in records))


@pytest.fixture
def step(demo_graph):
    return partial(find_paths, graph=demo_graph, concepts=ConceptSettings(), paths=PathSettings())


@pytest.mark.parametrize(("workers", "shard_size"), [(1, 1000), (2, 1), (4, 7), (2, 26)])
def test_paths_do_not_depend_on_workers_or_shards(tmp_path, pairs, step, workers, shard_size):
    assert mapped(tmp_path, step, pairs, workers=workers, shard_size=shard_size) == step(pairs)


def test_a_cluster_gives_the_same_paths_though_a_worker_is_killed(tmp_path, pairs, step, cluster):
    killed = tmp_path / "killed"

    def dying(table):
        if table["id"][0].as_py() == "32" and not killed.exists():
            killed.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return step(table)

    found = mapped(tmp_path, dying, pairs, scheduler=cluster.scheduler_address, shard_size=8)
    assert int(killed.read_text()) != os.getpid()
    assert found == step(pairs)


@pytest.mark.parametrize(
    ("made_from", "last", "resumed"), [(0, 9, True), (1, 9, False), (0, 99, False)]
)
def test_shards_serve_again_only_for_the_same_work(tmp_path, made_from, last, resumed):
    seen = []

    def record(table, until=None):
        if len(seen) == until:
            raise KeyboardInterrupt
        seen.append(table["n"][0].as_py())
        return table

    with pytest.raises(KeyboardInterrupt):
        mapped(
            tmp_path, partial(record, until=3), pa.table({"n": range(10)}), workers=1, shard_size=2
        )
    assert not (tmp_path / "out.parquet").exists()
    table = pa.table({"n": [*range(9), last]})
    assert mapped(tmp_path, record, table, made_from=made_from, shard_size=2) == table
    assert len(seen) == (5 if resumed else 8)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["in.parquet", "out.parquet"]


def test_work_is_not_reused_after_an_edit_to_code_that_is_not_loaded_yet(tmp_path, monkeypatch):
    monkeypatch.setattr("pipeline.resume.ROOT", tmp_path)
    (tmp_path / "kg").mkdir()
    places = []
    for code in ("a = 1", "a = 1", "a = 2"):
        (tmp_path / "kg/ranker.py").write_text(code)
        with work_folder(tmp_path / "out") as work:
            places.append(work)
    assert places[0] == places[1] != places[2]


def test_two_runs_cannot_share_an_output(tmp_path):
    with work_folder(tmp_path / "out") as work:
        with pytest.raises(InputError, match="Another run"), work_folder(tmp_path / "out", 1):
            pass
        assert work.exists()
