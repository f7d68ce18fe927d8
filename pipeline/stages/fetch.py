"""Download a source, or find it on disk, and record its files' checksums."""

import hashlib
import json

from kg import store
from kg.errors import InputError
from pipeline.download import download
from pipeline.layout import CHECKSUMS, DOWNLOADS
from pipeline.params import section
from pipeline.params.data import File, Source
from pipeline.sources import WHOLE_FORMATS, Fetched, Part, files_under, part_of, record_of


def run(name: str) -> None:
    source = section(Source, "sources", name)
    parts = list(map(_downloaded, source.files)) if source.remote else _local(name, source)
    record = Fetched(
        name=name,
        format=source.format,
        parts=tuple(parts),
        model=source.model,
        member=source.member,
    )
    store.write_json(record, record_of(source.role, name))


def _downloaded(file: File) -> Part:
    """Without a sha256 in the params, that of the first download is recorded, and then holds."""
    address = file.urls[0]
    recorded = json.loads(CHECKSUMS.read_bytes()) if CHECKSUMS.exists() else {}
    expected = (file.sha256 or recorded.get(address, "")).lower()
    path = DOWNLOADS / hashlib.sha256(address.encode()).hexdigest()[:12] / file.file_name
    digest = store.sha256(path) if path.exists() else None
    if digest is None or (expected and digest != expected):
        digest = download(file.urls, path, expected)
    if not expected:
        store.write_json(recorded | {address: digest}, CHECKSUMS)
    return Part(path=path, sha256=digest)


def _local(name: str, source: Source) -> list[Part]:
    whole = source.format in WHOLE_FORMATS
    parts = list(map(part_of, [source.path] if whole else files_under(source.path)))
    expected = {file.file_name: file.sha256.lower() for file in source.files if file.sha256}
    for part in parts:
        if expected.get(part.path.name, part.sha256) != part.sha256:
            raise InputError(
                f"{part.path} has the sha256 {part.sha256}, not the one in sources.{name}.files. "
                "Get the file again or, if it is meant to differ, empty that sha256."
            )
    return parts
