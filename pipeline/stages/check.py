"""Refuse bad params before anything long starts, and write the placeholders."""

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
