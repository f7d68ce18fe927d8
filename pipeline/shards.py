"""Running a step over a table in resumable shards, through Dask."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import dask
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from threadpoolctl import threadpool_limits
from tqdm.dask import TqdmCallback

from kg import store
from pipeline.cluster import run_on_cluster
from pipeline.params.data import DaskSettings
from pipeline.resume import work_folder

Step = Callable[[pa.Table], pa.Table]


def map_table(
    step: Step,
    given: Path,
    output: Path,
    origin: store.Stamp,
    settings: DaskSettings,
    *,
    beside: Path,
) -> None:
    """Write `step` of the table at `given` to `output`. The step treats each row by itself.

    Finished shards wait next to `beside`, and serve again while `origin` and `given` are the same.
    """
    rows = pq.read_metadata(given).num_rows
    with work_folder(beside, origin, given) as work:
        spans = [
            (at, min(at + settings.shard_size, rows)) for at in range(0, rows, settings.shard_size)
        ]
        shards = {work / f"{start}-{stop}.arrow": (start, stop) for start, stop in spans}
        tasks = [
            partial(_run, step, given.resolve(), *span, shard)
            for shard, span in shards.items()
            if not shard.exists()
        ]
        _compute(tasks, settings, origin.kind)
        _merge(list(shards), output, origin)


def _compute(tasks: Sequence[Callable[[], None]], settings: DaskSettings, title: str) -> None:
    if settings.scheduler:
        run_on_cluster(tasks, settings.scheduler, title)
        return
    delayed = [dask.delayed(task)() for task in tasks]
    # The shards already fill the cores, so NumPy's own threads would only spin.
    with TqdmCallback(desc=title, unit="shard", disable=None), threadpool_limits(1, "blas"):
        dask.compute(*delayed, scheduler="threads", num_workers=settings.workers)


def _run(step: Step, given: Path, start: int, stop: int, shard: Path) -> None:
    file = pq.ParquetFile(given)
    sizes = [file.metadata.row_group(group).num_rows for group in range(file.num_row_groups)]
    starts = np.cumsum([0, *sizes])
    first, last = starts.searchsorted([start, stop - 1], side="right") - 1
    rows = file.read_row_groups(range(first, last + 1), use_threads=False)
    result = step(rows.slice(start - starts[first], stop - start))
    with store.replacing(shard) as draft, pa.ipc.new_file(draft, result.schema) as writer:
        writer.write_table(result)


def _merge(shards: list[Path], output: Path, origin: store.Stamp) -> None:
    with pa.ipc.open_file(shards[0]) as reader:
        schema = store.stamped(reader.schema, origin)
    with (
        store.replacing(output) as draft,
        pq.ParquetWriter(draft, schema, compression="zstd") as writer,
    ):
        for shard in shards:
            with pa.ipc.open_file(shard) as reader:
                writer.write_table(reader.read_all())
