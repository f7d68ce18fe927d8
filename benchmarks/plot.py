"""Draw the latest figures of all benchmarks."""

import json
from pathlib import Path

import typer
from matplotlib.figure import Figure

from benchmarks.measure import FIGURES


def main(output: Path = Path("docs/performance.png")) -> None:
    ratios = {
        f"{work}: {peer}": ratio
        for work, peers in json.loads(FIGURES.read_bytes()).items()
        for peer, ratio in peers.items()
    }
    figure = Figure(figsize=(9, 1 + 0.27 * len(ratios)), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(
        list(ratios), [ratio - 1 for ratio in ratios.values()], left=1, color="#3b6ea5"
    )
    axes.bar_label(
        bars, [f"{r:,.0f}" if r >= 10 else f"{r:.1f}" for r in ratios.values()], padding=3
    )
    axes.set(
        xscale="log", xlabel="The peer's time over argkg's", xlim=(0.8, 3 * max(ratios.values()))
    )
    axes.invert_yaxis()
    axes.margins(y=0.01)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(output, dpi=110)


if __name__ == "__main__":
    typer.run(main)
