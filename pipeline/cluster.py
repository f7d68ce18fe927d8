"""Running tasks on a dask.distributed cluster. A task writes its result to shared storage."""

from collections.abc import Callable, Sequence

from tqdm import tqdm

from kg.errors import InputError


def run_on_cluster(tasks: Sequence[Callable[[], None]], scheduler: str, title: str) -> None:
    """The scheduler runs a lost worker's tasks again, so each must be safe to repeat."""
    from distributed import Client, as_completed

    try:
        client = Client(scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}: {error}") from None
    with client:
        done = as_completed([client.submit(task, pure=False) for task in tasks], loop=client.loop)
        for future in tqdm(done, title, len(tasks), disable=None):
            future.result()
