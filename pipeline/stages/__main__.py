"""`python -m pipeline.stages STAGE [NAME]`, as `dvc.yaml` calls it."""

import sys
from importlib import import_module

from pipeline.console import reporting

with reporting():
    import_module(f"pipeline.stages.{sys.argv[1]}").run(*sys.argv[2:])
