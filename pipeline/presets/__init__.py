"""The shipped params files."""

import logging
from itertools import count
from pathlib import Path

from kg.errors import InputError
from pipeline.params import PARAMS

log = logging.getLogger(__name__)

PRESETS = {file.stem: file for file in Path(__file__).parent.glob("*.yaml")}


def switch(name: str) -> None:
    if not Path("dvc.yaml").exists():
        raise InputError("There is no dvc.yaml here. Run this in the project's folder.")
    if PARAMS.exists() and PARAMS.read_bytes() not in map(Path.read_bytes, PRESETS.values()):
        keep_aside(PARAMS)
    PARAMS.write_bytes(PRESETS[name].read_bytes())
    log.info("%s is now the %s preset. Run `dvc repro`.", PARAMS, name)


def keep_aside(file: Path) -> None:
    backups = (Path(f"{file}.{number}.bak") for number in count(1))
    log.info(
        "Your %s is kept as %s.", file, file.rename(next(b for b in backups if not b.exists()))
    )
