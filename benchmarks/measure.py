"""Timing, and the file in which each benchmark keeps its latest figures."""

import json
import os
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from kg import store

FIGURES = Path("build/benchmarks.json")


@dataclass
class Cost:
    seconds: float = 0.0
    gigabytes: float = 0.0


@contextmanager
def timed() -> Iterator[Cost]:
    cost, start = Cost(), time.perf_counter()
    yield cost
    cost.seconds = time.perf_counter() - start


def process(*command: object, cwd: Path | None = None) -> Cost:
    """A whole process's time and peak memory, mapped files included. Its output goes nowhere."""
    with timed() as cost:
        child = subprocess.Popen(list(map(str, command)), cwd=cwd, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise SystemExit(f"{command} failed")
    cost.gigabytes = usage.ru_maxrss / 1e6
    return cost


def compare(work: str, unit: str, ours: float, peers: Mapping[str, float]) -> None:
    """Print and keep how many times as long each peer takes."""
    print(f"{work}: argkg {ours:.4g} {unit}", flush=True)
    for name, theirs in peers.items():
        print(f"  {name}: {theirs:.4g} {unit}, {theirs / ours:.2f} times as long", flush=True)
    kept = json.loads(FIGURES.read_bytes()) if FIGURES.exists() else {}
    store.write_json(
        kept | {work: {name: theirs / ours for name, theirs in peers.items()}}, FIGURES
    )
