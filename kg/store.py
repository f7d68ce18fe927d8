"""How everything is stored: whole or not at all, and stamped with its format and origin."""

import glob
import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock
from pydantic import BaseModel, ConfigDict
from pydantic_core import to_json

from kg.errors import InputError

FORMAT_VERSION = 1
STAMP_FILE = "argkg.json"
STAMP_KEY = b"argkg"


class Stamp(BaseModel):
    """What a stored table or folder is. `made_from` holds its settings and its inputs' stamps."""

    model_config = ConfigDict(frozen=True)

    kind: str
    made_from: dict[str, Any]
    format_version: int = FORMAT_VERSION


def stamp(kind: str, **made_from: Any) -> Stamp:
    return Stamp(kind=kind, made_from=json.loads(to_json(made_from)))


def read_stamp(path: Path, *kinds: str) -> Stamp:
    """The stamp of a table or folder, which must be of one of `kinds` if any is given."""
    wanted = " or ".join(kinds) or "stored"
    if not path.exists():
        raise InputError(f"{path} does not exist. Give the path of argkg's {wanted} output.")
    try:
        if path.is_dir():
            found = Stamp.model_validate_json((path / STAMP_FILE).read_bytes())
        else:
            found = Stamp.model_validate_json((pq.read_schema(path).metadata or {})[STAMP_KEY])
    except FileNotFoundError, KeyError, ValueError:
        raise InputError(f"{path} is not argkg's {wanted} output, or is damaged.") from None
    if kinds and found.kind not in kinds:
        raise InputError(f"{path} holds {found.kind} output, where {wanted} output is needed.")
    if found.format_version > FORMAT_VERSION:
        raise InputError(f"{path} has format version {found.format_version}. Upgrade argkg.")
    return found


def is_ours(path: Path, kind: str) -> bool:
    try:
        return bool(read_stamp(path, kind))
    except InputError:
        return False


def require_replaceable(path: Path, kind: str) -> None:
    """Only nothing, an empty folder, or our own output of the same kind is ever replaced."""
    empty = not path.exists() or (path.is_dir() and not any(path.iterdir()))
    if not (empty or is_ours(path, kind)):
        raise InputError(f"{path} exists and is not argkg's {kind} output. Choose another place.")


def require_other(output: Path, given: Path) -> None:
    if output.exists() and given.exists() and output.samefile(given):
        raise InputError(f"{output} is the input. Choose another name.")


def stamps_within(origin: Any, kind: str) -> Iterator[Stamp]:
    """The stamps of a kind at any depth of a stamp's `made_from`, the shallowest first."""
    level = [origin]
    while level := [child for part in level if isinstance(part, dict) for child in part.values()]:
        stamps = (part for part in level if isinstance(part, dict) and "made_from" in part)
        yield from (Stamp(**part) for part in stamps if part.get("kind") == kind)


def stamped(schema: pa.Schema, origin: Stamp) -> pa.Schema:
    return schema.with_metadata({STAMP_KEY: origin.model_dump_json()})


@contextmanager
def scratch_folder(beside: Path) -> Iterator[Path]:
    """A hidden folder for the length of the block. Those that a killed run left there go first."""
    beside.parent.mkdir(parents=True, exist_ok=True)
    prefix = f".{beside.name}.draft-"
    for marker in beside.parent.glob(f"{glob.escape(prefix)}*/locked"):
        # A folder in use refuses the lock, and its maker may be removing it at this very moment.
        with suppress(OSError), FileLock(marker.with_name("lock"), blocking=False):
            if (old := marker.with_name("old")).exists() and not beside.exists():
                old.rename(beside)
            shutil.rmtree(marker.parent)
    with (
        tempfile.TemporaryDirectory(
            prefix=prefix, dir=beside.parent, ignore_cleanup_errors=True
        ) as name,
        FileLock(Path(name, "lock")),
    ):
        Path(name, "locked").touch()
        yield Path(name)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft path beside `path`, moved into place only if the block ends well."""
    path = path.resolve()
    with scratch_folder(path) as scratch:
        draft = scratch / "new"
        yield draft
        if draft.is_dir() and path.is_dir():
            path.rename(scratch / "old")
        draft.replace(path)


@contextmanager
def new_folder(path: Path, origin: Stamp) -> Iterator[Path]:
    """An empty draft of a stamped folder. Only a folder of the same kind is ever replaced."""
    require_replaceable(path, origin.kind)
    with replacing(path) as draft:
        draft.mkdir()
        yield draft
        (draft / STAMP_FILE).write_text(origin.model_dump_json(indent=2), encoding="utf-8")
        # What a user has put into the folder outlives its rebuilding.
        for kept in path.iterdir() if path.is_dir() else ():
            if not (draft / kept.name).exists():
                copy = shutil.copytree if kept.is_dir() else shutil.copy2
                copy(kept, draft / kept.name)


def write_table(
    table: pa.Table, path: Path, origin: Stamp, *, group_rows: int | None = None
) -> None:
    with replacing(path) as draft:
        table = table.replace_schema_metadata(stamped(table.schema, origin).metadata)
        pq.write_table(table, draft, group_rows, compression="zstd")


def read_table(path: Path, *kinds: str, columns: list[str] | None = None) -> pa.Table:
    read_stamp(path, *kinds)
    return pq.ParquetFile(path).read(columns)


def write_json(value: Any, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_bytes(to_json(value, indent=2) + b"\n")


def digest(value: Any) -> str:
    """A short name for anything that can be written as JSON."""
    return hashlib.sha256(to_json(value)).hexdigest()[:16]


def sha256(*files: Path) -> str:
    """The digest of the files' bytes, end to end."""
    digest = hashlib.sha256()
    for file in files:
        with file.open("rb") as stream:
            hashlib.file_digest(stream, lambda: digest)
    return digest.hexdigest()
