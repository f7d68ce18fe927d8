"""Opening users' files, whatever their compression and encoding."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TextIO, cast

import charset_normalizer
import indexed_bzip2
from isal import igzip, isal_zlib

from kg.errors import InputError

COMPRESSED_SUFFIXES = (".gz", ".bz2", ".bzip2")
MAX_LINE = 8 << 20
# A packed file may unpack to this many times its size, or to the allowance if that is more.
MAX_RATIO, ALLOWANCE = 200, 256 << 20
UP_TO_LAST_LINE_END = re.compile(rb".*[\r\n]", re.DOTALL)
ENCODING_SAMPLE = 64 << 20
GZIP_ERRORS: tuple[Any, ...] = (EOFError, igzip.BadGzipFile, isal_zlib.error)


def plain_suffix(path: Path) -> str:
    """`.tsv` for `Edges.TSV.gz`."""
    name = Path(path.name.lower())
    return Path(name.stem).suffix if name.suffix in COMPRESSED_SUFFIXES else name.suffix


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    """The unpacked bytes of a plain, gzip or bzip2 file. A truncated file is an error.

    So is a line past `MAX_LINE`, except in JSON, where one line may be all there is.
    """
    if not path.is_file():
        raise InputError(f"{path} is not a file. Check the path.")
    with path.open("rb") as stream:
        magic = stream.peek(10)[:10]
        try:
            if magic.startswith(b"\x1f\x8b"):
                with igzip.open(stream) as unpacked:
                    yield _limited(unpacked, path)
            elif magic.startswith(b"BZh") and magic[4:] in (b"1AY&SY", b"\x17rE8P\x90"):
                with _Bzip2(path) as blocks:
                    yield _limited(blocks, path)
            else:
                yield _limited(stream, path)
        except GZIP_ERRORS as error:
            raise InputError(f"{path} is cut short or damaged ({error}). Get it again.") from None


@contextmanager
def open_zip(path: Path, inner: bytes | None = None) -> Iterator[zipfile.ZipFile]:
    """The zip at `path`, or one that it held as `inner`. Members are read, never extracted."""
    try:
        with zipfile.ZipFile(path if inner is None else io.BytesIO(inner)) as archive:
            _require_modest(sum(member.file_size for member in archive.infolist()), path)
            yield archive
    except (zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path} is not a whole zip ({error}). Get it again.") from None


def _require_modest(unpacked: int, path: Path) -> None:
    if unpacked > ALLOWANCE and unpacked > MAX_RATIO * path.stat().st_size:
        raise InputError(
            f"{path} unpacks to over {MAX_RATIO} times its size. If that is right, unpack it first."
        )


def _limited(stream: Any, path: Path) -> BinaryIO:
    return cast(BinaryIO, io.BufferedReader(_Limited(stream, path), 1 << 16))


class _Limited(io.RawIOBase):
    def __init__(self, stream: Any, path: Path) -> None:
        self._stream, self._path, self._read, self._line_start = stream, path, 0, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        count = int(self._stream.readinto(memoryview(buffer)[: MAX_LINE // 8]))
        if last := UP_TO_LAST_LINE_END.match(buffer, 0, count):
            self._line_start = self._read + last.end()
        self._read += count
        if self._read - self._line_start > MAX_LINE and plain_suffix(self._path) != ".json":
            raise InputError(
                f"{self._path}: the line at byte {self._line_start:,} is longer than "
                f"{MAX_LINE >> 20} MB. Check the file and its line ends."
            )
        _require_modest(self._read, self._path)
        return count


class _Bzip2(io.RawIOBase):
    """Parallel bzip2, whose assorted errors on damaged input become gzip's EOFError."""

    def __init__(self, path: Path) -> None:
        self._file = indexed_bzip2.open(str(path), parallelization=os.cpu_count())

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: bytearray) -> int:  # type: ignore[override]
        try:
            return int(self._file.readinto(buffer))
        except (RuntimeError, ValueError) as error:
            raise EOFError("not a whole bzip2 stream") from error

    def close(self) -> None:
        self._file.close()
        super().close()


def encoding_of(path: Path) -> str:
    """UTF-8, UTF-16 or Windows-1252. A file past `ENCODING_SAMPLE` bytes must be UTF-8."""
    with open_bytes(path) as stream:
        sample = stream.read(ENCODING_SAMPLE)
    if len(sample) == ENCODING_SAMPLE:
        return "utf-8-sig"
    matches = charset_normalizer.from_bytes(
        sample, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10, preemptive_behaviour=False
    )
    fitting = {name for match in matches for name in match.could_be_from_charset}
    if not fitting:
        raise InputError(f"{path} is not text. Save it as UTF-8.")
    return "utf-8-sig" if "utf_8" in fitting else matches[0].encoding


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[TextIO]:
    """The file as text, with its line ends as they are."""
    encoding = encoding or encoding_of(path)
    with open_bytes(path) as stream:
        try:
            yield io.TextIOWrapper(stream, encoding=encoding, newline="")
        except UnicodeDecodeError as error:
            raise InputError(f"{path} is not UTF-8 ({error.reason}). Save it as UTF-8.") from None
