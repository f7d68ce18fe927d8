"""Opening users' files, whatever their compression and encoding."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TextIO, cast

import charset_normalizer
import indexed_bzip2
from isal import igzip, isal_zlib

from kg.errors import InputError

COMPRESSED_SUFFIXES = (".gz", ".bz2", ".bzip2")
ENCODING_SAMPLE = 64 << 20
GZIP_ERRORS: tuple[Any, ...] = (EOFError, igzip.BadGzipFile, isal_zlib.error)


def plain_suffix(path: Path) -> str:
    """`.tsv` for `Edges.TSV.gz`."""
    name = Path(path.name.lower())
    return Path(name.stem).suffix if name.suffix in COMPRESSED_SUFFIXES else name.suffix


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    """The unpacked bytes of a plain, gzip or bzip2 file. A truncated file is an error."""
    if not path.is_file():
        raise InputError(f"{path} is not a file. Check the path.")
    with path.open("rb") as stream:
        magic = stream.peek(10)[:10]
        try:
            if magic.startswith(b"\x1f\x8b"):
                with igzip.open(stream) as unpacked:
                    yield cast(BinaryIO, unpacked)
            elif magic.startswith(b"BZh") and magic[4:] in (b"1AY&SY", b"\x17rE8P\x90"):
                with _Bzip2(path) as blocks:
                    yield cast(BinaryIO, io.BufferedReader(blocks))
            else:
                yield stream
        except GZIP_ERRORS as error:
            raise InputError(f"{path} is cut short or damaged ({error}). Get it again.") from None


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
