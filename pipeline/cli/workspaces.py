"""Commands for a workspace and its experiments."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from pipeline.cli.options import Output

Preset = Literal["demo", "open", "paper"]


def init(
    folder: Annotated[Path, Argument(help="A new folder; or a workspace, after an upgrade.")],
    preset: Annotated[Preset | None, Option(help="demo if left out.")] = None,
) -> None:
    """Make a workspace in which `dvc repro` runs."""
    from pipeline.workspace import init

    init(folder, preset)


def compare(
    experiment: Annotated[str, Argument(help="A trained experiment of params.yaml.")],
    baseline: Annotated[str, Argument(help="Another, tested on the same rows.")],
) -> None:
    """Print one experiment's gain in test F1 over another, by a paired bootstrap."""
    from dataclasses import asdict

    from pipeline.report.results import trained

    ours, theirs = trained(experiment, baseline)
    print(json.dumps(asdict(ours.gain_over(theirs)), indent=2))


def scores(
    experiments: Annotated[list[str] | None, Argument(help="All trained ones if left out.")] = None,
    output: Output = Path("results/scores.csv"),
) -> None:
    """Record experiments' scores beside the published ones. The file's other rows stay."""
    from pipeline.report.scores import write_scores

    typer.echo(f"{write_scores(experiments or (), output)} rows in {output}", err=True)


def preset(name: Preset) -> None:
    """Make params.yaml a preset. An edited params.yaml is kept beside it."""
    from pipeline.presets import switch

    switch(name)
