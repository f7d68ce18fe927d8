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
        backups = (Path(f"{PARAMS}.{number}.bak") for number in count(1))
        kept = PARAMS.rename(next(backup for backup in backups if not backup.exists()))
        log.info("Your edited params are kept as %s.", kept)
    PARAMS.write_bytes(PRESETS[name].read_bytes())
    log.info("%s is now the %s preset. Run `make repro`.", PARAMS, name)
