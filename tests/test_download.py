import hashlib
import json
import random
from pathlib import Path

import pytest

from kg.errors import InputError
from pipeline import download as downloads
from pipeline.download import download
from pipeline.sources import fetched
from pipeline.stages import fetch

BODY = random.Random(0).randbytes(3 << 20)
SHA256 = hashlib.sha256(BODY).hexdigest()


@pytest.fixture(autouse=True)
def _setup(server, monkeypatch, tmp_path):
    monkeypatch.setattr(downloads._transfer.retry, "sleep", lambda _: None)
    monkeypatch.chdir(tmp_path)
    server.files["/f.bin"] = BODY


def get(server, *paths, sha256=SHA256):
    digest = download([server.url + path for path in paths], Path("f.bin"), sha256)
    assert [file.name for file in Path().iterdir()] == ["f.bin"]
    assert hashlib.sha256(Path("f.bin").read_bytes()).hexdigest() == digest
    return digest


def test_a_cut_download_resumes(server):
    server.faults["/f.bin"] = ["cut"]
    assert get(server, "/f.bin") == SHA256
    assert int(server.requests[1][1][6:-1]) >= 1 << 20


@pytest.mark.parametrize("faults", [["cut", "whole"], [429, 503], ["cut", 416]])
def test_passing_faults_are_retried(server, faults):
    server.faults["/f.bin"] = faults
    assert get(server, "/f.bin", sha256=None) == SHA256


def test_a_file_that_changed_between_runs_is_not_spliced(server):
    server.faults["/f.bin"] = ["cut", 404]
    with pytest.raises(InputError):
        get(server, "/f.bin", sha256=None)
    server.files["/f.bin"] = BODY[::-1]
    assert get(server, "/f.bin", sha256=None) == hashlib.sha256(BODY[::-1]).hexdigest()


def test_other_addresses_are_tried(server):
    server.files |= {"/page": b"<!DOCTYPE html><p>moved", "/wrong": b"other", "/moved": "/f.bin"}
    assert get(server, "/absent", "/page", "/wrong", "/moved") == SHA256
    assert [path for path, _ in server.requests].count("/absent") == 1


@pytest.mark.parametrize(("body", "message"), [(b"other", "sha256 is"), (b" <html>", "web page")])
def test_a_wrong_file_is_never_kept(server, body, message):
    server.files["/f.bin"] = body
    with pytest.raises(InputError, match=message):
        get(server, "/f.bin")
    assert not Path("f.bin").exists()


def write_source(**source):
    Path("params.yaml").write_text(
        json.dumps({"sources": {"s": {"role": "g", "format": "triples"} | source}})
    )


def test_an_unknown_checksum_is_recorded_and_then_checked(server):
    write_source(path="data/remote", files=[{"urls": [f"{server.url}/f.bin"], "sha256": ""}])
    fetch.run("s")
    fetch.run("s")
    assert len(server.requests) == 1
    assert list(json.loads(Path("checksums.json").read_text()).values()) == [SHA256]
    fetched("g")[0].only_path.unlink()
    with pytest.raises(InputError, match="fetch@s"):
        fetched("g")
    server.files["/f.bin"] = b"changed"
    with pytest.raises(InputError, match=SHA256):
        fetch.run("s")


def test_a_local_copy_is_checked_too():
    Path("f.bin").write_bytes(b"other")
    write_source(path="f.bin", files=[{"name": "f.bin", "sha256": SHA256}])
    with pytest.raises(InputError, match="sha256"):
        fetch.run("s")
