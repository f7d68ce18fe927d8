"""Folders for shards and checkpoints, which outlive a run that is cut off and nothing else."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from kg import store
from kg.errors import InputError
from kg.packages import PACKAGES

ROOT = Path(__file__).parents[1]


@contextmanager
def work_folder(output: Path, *inputs: object) -> Iterator[Path]:
    """A folder beside `output` that holds only work done on the same inputs by the same code.

    An input that is a path counts by its bytes. The folder is removed once the block ends well.
    """
    # Not only the modules loaded so far: a ranker or a model may be imported at its first use.
    code = store.sha256(*(f for name in PACKAGES for f in sorted((ROOT / name).rglob("*.py"))))
    identity = [code, *(store.sha256(i) if isinstance(i, Path) else i for i in inputs)]
    output = output.resolve()
    base = output.with_name(f".{output.name}.work")
    work = base / store.digest(identity)
    base.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(base / "lock").acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another run is writing {output}. Wait for it, or stop it.") from None
    with lock:
        for stale in base.iterdir():
            if stale.is_dir() and stale != work:
                shutil.rmtree(stale)
        work.mkdir(exist_ok=True)
        try:
            yield work
        except BaseException:
            if not any(work.iterdir()):
                shutil.rmtree(base)
            raise
        shutil.rmtree(base)
