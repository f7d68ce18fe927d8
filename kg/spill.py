"""Arrays that are larger than memory, handled a block at a time."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import numpy as np

BLOCK_ROWS = 1 << 21


class Buckets:
    """Records that wait on disk, under `folder`, in numbered buckets."""

    def __init__(self, folder: Path, dtype: np.dtype) -> None:
        self._folder, self._dtype = TemporaryDirectory(dir=folder), dtype
        self.count = 0

    def add(self, records: np.ndarray, buckets: np.ndarray | None = None) -> None:
        """With no `buckets`, the records join the last bucket until it holds a block."""
        if buckets is None:
            self._append(self.count // BLOCK_ROWS, records)
        else:
            order = buckets.astype(np.uint16).argsort(kind="stable")
            parts = np.split(records.take(order), np.bincount(buckets).cumsum()[:-1])
            for bucket, part in enumerate(parts):
                self._append(bucket, part)
        self.count += len(records)

    def drain(self) -> Iterator[np.ndarray]:
        """Each bucket that is not empty, in order of number. Its disk space is freed as it goes."""
        with self._folder as folder:
            for file in sorted(Path(folder).iterdir()):
                records = np.fromfile(file, self._dtype)
                file.unlink()
                yield records

    def _append(self, bucket: int, records: np.ndarray) -> None:
        if len(records):
            with Path(self._folder.name, f"{bucket:05}").open("ab") as file:
                file.write(records.tobytes())


class ArrayWriter:
    """A `.npy` file of int32 that is written in pieces. NumPy leaves room to correct its length."""

    def __init__(self, path: Path, *row_shape: int) -> None:
        self._file, self._row_shape, self._rows = path.open("wb"), row_shape, 0

    def __enter__(self) -> Self:
        self._write_header()
        return self

    def __exit__(self, *_: object) -> None:
        with self._file:
            self._write_header()

    def write(self, rows: np.ndarray) -> None:
        self._file.write(rows.astype("<i4", copy=False).tobytes())
        self._rows += len(rows)

    def _write_header(self) -> None:
        self._file.seek(0)
        header = {"descr": "<i4", "fortran_order": False, "shape": (self._rows, *self._row_shape)}
        np.lib.format.write_array_header_1_0(self._file, header)
