"""The edge stream that every reader yields."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import pyarrow as pa

from kg.errors import InputError

log = logging.getLogger(__name__)

SCHEMA = pa.schema(
    {"head": pa.string(), "relation": pa.string(), "tail": pa.string(), "weight": pa.float32()}
)
Edge = tuple[str, str, str, float]
# An edge of this relation makes its head another name for its tail.
REDIRECT = "wikiPageRedirects"
BATCH_ROWS = 1 << 16
BLOCK_BYTES = 8 << 20


def batched(edges: Iterable[Edge]) -> Iterator[pa.RecordBatch]:
    stream = iter(edges)
    while rows := list(islice(stream, BATCH_ROWS)):
        yield pa.record_batch(list(zip(*rows, strict=True)), schema=SCHEMA)


@dataclass
class Damage:
    """A dump's malformed lines. A few are reported; many stop the run."""

    path: Path
    format: str
    lines: int = 0
    malformed: int = 0
    example: str = ""

    def add(self, count: int, example: str) -> None:
        self.malformed += count
        self.example = self.example or example[:200]

    def judge(self) -> None:
        if not self.malformed:
            return
        found = (
            f"{self.path}: {self.malformed:,} of {self.lines:,} lines are not {self.format}, "
            f"such as {self.example!r}."
        )
        if self.malformed > min(max(10, self.lines // 100), self.lines // 2):
            raise InputError(f"{found} Check the file and its format.")
        log.warning("%s They are left out.", found)
