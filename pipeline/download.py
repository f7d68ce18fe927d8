"""Downloads that resume, retry, try other addresses and check what arrived."""

import logging
from collections.abc import Sequence
from http import HTTPStatus
from pathlib import Path

import requests
import urllib3
from tenacity import retry, retry_if_exception, stop_after_attempt, wait_exponential
from tqdm import tqdm

from kg import store
from kg.errors import InputError

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 60
CHUNK_BYTES = 1 << 20
PASSING_STATUSES = (408, 416, 429, 500, 502, 503, 504)
FAILURES = (requests.RequestException, urllib3.exceptions.HTTPError)


def download(urls: Sequence[str], target: Path, sha256: str | None) -> str:
    """Put the file of the first address that works at `target`, and return its sha256."""
    target.parent.mkdir(parents=True, exist_ok=True)
    problems = []
    for place, url in enumerate(urls):
        part = target.with_name(f".{target.name}.{place}.part")
        try:
            _transfer(url, part, checked=bool(sha256))
        except FAILURES as error:
            problems.append(f"{url}: {error}")
            continue
        with part.open("rb") as stream:
            top = stream.read(256).lstrip().lower()
        digest = store.sha256(part)
        if top.startswith((b"<!doctype html", b"<html")):
            problems.append(f"{url}: it sent a web page, not the file")
        elif sha256 and digest != sha256:
            problems.append(f"{url}: its sha256 is {digest}, not {sha256}")
        else:
            part.replace(target)
            for leftover in target.parent.glob(".*.part*"):
                leftover.unlink()
            return digest
        part.unlink()
    raise InputError(
        "\n".join([f"{target.name} could not be downloaded.", *problems])
        + "\nTry again, add another address to its `urls`, or set the source's `path` to a copy."
    )


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return error.response.status_code in PASSING_STATUSES
    return isinstance(error, FAILURES)


@retry(
    retry=retry_if_exception(_may_pass),
    stop=stop_after_attempt(6),
    wait=wait_exponential(),
    before_sleep=lambda state: log.warning(
        "%s: attempt %d failed", state.args[0], state.attempt_number
    ),
    reraise=True,
)
def _transfer(url: str, part: Path, *, checked: bool) -> None:
    """Complete `part`. It is resumed only if the server or a checksum can tell a changed file."""
    tag_file = part.with_name(f"{part.name}.tag")
    tag = tag_file.read_text() if tag_file.exists() else ""
    have = part.stat().st_size if part.exists() and (tag or checked) else 0
    headers = {"Accept-Encoding": "identity"}
    if have:
        headers |= {"Range": f"bytes={have}-"} | ({"If-Range": tag} if tag else {})
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
        if response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            part.unlink(missing_ok=True)
        response.raise_for_status()
        if response.status_code != HTTPStatus.PARTIAL_CONTENT:
            have = 0
        size = response.headers.get("Content-Length")
        total = have + int(size) if size else None
        with (
            part.open("ab" if have else "wb") as stream,
            tqdm(
                desc=url.rpartition("/")[2], initial=have, total=total, unit="B", unit_scale=True
            ) as bar,
        ):
            tag_file.write_text(
                response.headers.get("ETag", response.headers.get("Last-Modified", ""))
            )
            for chunk in response.raw.stream(CHUNK_BYTES, decode_content=False):
                bar.update(stream.write(chunk))
