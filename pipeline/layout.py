"""Where a workspace keeps things. `dvc.yaml` names the same places."""

from pathlib import Path

DATA = Path("data")
SOURCES = DATA / "sources"
DOWNLOADS = DATA / "downloads"
CODE = DATA / "code"
WATCHED = DATA / "watched"
CHECKSUMS = Path("checksums.json")
REPORTS = Path("reports")
# The page quotes the corpora, so it lies where git does not look.
PAGE = DATA / "report"

# DVC has no optional dependency. The check stage writes constant files that stand in for them:
# REMOTE for a download's local path, and NONE for an input that an experiment does not read.
REMOTE = DATA / "remote"
NONE = "none"


def output(stage: str, name: str) -> Path:
    """The folder of `stage@name`."""
    return DATA / stage / name


def table(stage: str, name: str) -> Path:
    """The table in the folder of `stage@name`."""
    return output(stage, name) / f"{stage}.parquet"


def run(stage: str, name: str) -> Path:
    """The folder with the scores of a stage that trains."""
    return DATA / "runs" / stage / name
