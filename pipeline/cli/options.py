"""Options that several commands share."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

Output = Annotated[Path, Option("--output", "-o", help="Where to write.")]
Table = Annotated[Path, Argument(help="CSV, TSV, Excel, JSON, JSON Lines or Parquet.")]
ModelFolder = Annotated[Path, Argument(help="A model folder.")]
CacheName = Annotated[
    str | None, Argument(help="A .parquet of paths, or a name under `knowledge` in params.yaml.")
]
MovedGraph = Annotated[Path | None, Option(help="Its graph's folder, if that has moved.")]
Ranker = Annotated[
    str | None, Option(help="closeness (the default), relevance, random or module:object.")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Column = Annotated[str | None, Option(help="The file's own name for that column.")]


def given(**options: Any) -> dict[str, Any]:
    """The options that were given; the others keep their settings' defaults."""
    return {name: value for name, value in options.items() if value is not None}


def report(value: object, lines: Iterable[str], as_json: bool) -> None:
    print(json.dumps(value) if as_json else "\n".join(lines))
