"""Refuse bad params before anything long starts, and write the placeholders."""

import os
from pathlib import Path

from kg import own, store
from models.settings import SYSTEMS
from pipeline import layout
from pipeline.params import section
from pipeline.params.available import require_available
from pipeline.params.models import Inputs
from pipeline.params.whole import Params
from pipeline.sources import record_of


def run() -> None:
    params = section(Params)
    require_available(params)

    # A graph joins all the records in its role's folder, so those of dropped sources must go.
    listed = {record_of(source.role, name) for name, source in params.sources.items()}
    for record in set(layout.SOURCES.glob("*/*.json")) - listed:
        record.unlink()
    absent = [layout.output(stage, layout.NONE) for stage in (*Inputs.model_fields, "runs")]
    for placeholder in (layout.DATA / "checked", layout.REMOTE, *absent):
        placeholder.parent.mkdir(parents=True, exist_ok=True)
        placeholder.write_text("A constant for DVC to depend on.\n")
    _watch_own_code(params)


def _watch_own_code(params: Params) -> None:
    """DVC cannot depend on a file that a param names. It does notice a change behind a link."""
    systems = {*SYSTEMS, *(experiment.model.system for experiment in params.experiments.values())}
    methods = {f"train/{system}": system for system in systems} | {
        f"paths/{name}": entry.path_settings(params.paths).ranker
        for name, entry in params.knowledge.items()
    }
    for place, name in methods.items():
        store.write_json(own.code(name), layout.CODE / place)
    store.write_json({}, layout.WATCHED / "none")
    for file in {file for name in methods.values() for file in own.files(name)}:
        link = layout.WATCHED / "-".join(file.relative_to(Path.cwd()).parts)
        link.unlink(missing_ok=True)
        link.symlink_to(os.path.relpath(file, link.parent.resolve()))
