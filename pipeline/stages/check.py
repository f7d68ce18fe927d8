"""Refuse bad params before anything long starts, and write the placeholders."""

from kg.errors import InputError
from pipeline import layout
from pipeline.params import PARAMS, section
from pipeline.params.models import Inputs
from pipeline.params.whole import Params
from pipeline.sources import files_under, record_of


def run() -> None:
    params = section(Params)
    missing = [
        f"{name} is handed out by its owners. Ask at {source.ask} and put it at {source.path}."
        if source.ask
        else f"{PARAMS}: sources.{name}.path: there is no file at {source.path}."
        for name, source in params.sources.items()
        if not (source.remote or (source.path.exists() and files_under(source.path)))
    ]
    if missing:
        raise InputError("\n".join(missing))

    # A graph joins all the records in its role's folder, so those of dropped sources must go.
    listed = {record_of(source.role, name) for name, source in params.sources.items()}
    for record in set(layout.SOURCES.glob("*/*.json")) - listed:
        record.unlink()
    absent = [layout.output(stage, layout.NONE) for stage in (*Inputs.model_fields, "runs")]
    for placeholder in (layout.DATA / "checked", layout.REMOTE, *absent):
        placeholder.parent.mkdir(parents=True, exist_ok=True)
        placeholder.write_text("A constant for DVC to depend on.\n")
