"""Finding what a cache or a model was made from, by its stamp and never by its name."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kg import store
from kg.errors import InputError
from kg.graph import Graph
from pipeline import layout
from pipeline.sources import Fetched, part_of


@dataclass(frozen=True)
class Shelf:
    """`places` are workspaces, models that hold their inputs as a workspace does, or outputs.

    A `graph` that the user has named must be the right one.
    """

    places: tuple[Path, ...]
    owner: str
    graph: Path | None = None

    def find(self, wanted: store.Stamp) -> Path:
        """The output with that stamp: a folder, or a stage's table."""
        kind, named = wanted.kind, self.graph if wanted.kind == "graph" else None
        if named and _identity(store.read_stamp(named, kind)) != _identity(wanted):
            raise InputError(f"{self.owner} needs {described(wanted)}, and {named} is another.")
        for path in [named] if named else self._outputs(kind):
            if store.is_ours(path, kind) and _identity(store.read_stamp(path)) == _identity(wanted):
                return path
        cure = "Give its folder with --graph" if kind == "graph" else "Run in its workspace"
        raise InputError(f"{self.owner} needs {described(wanted)}, which is not here. {cure}.")

    def open_graph(self, origin: Mapping[str, Any]) -> Graph:
        """The graph behind a table of paths or of topics."""
        return Graph(self.find(next(store.stamps_within(origin, "graph"))))

    def lexicon(self, origin: Mapping[str, Any]) -> Path:
        for place in self.places:
            records = sorted((place / layout.SOURCES / "lexicon").glob("*.json"))
            fetched = (Fetched.model_validate_json(record.read_bytes()) for record in records)
            copies = (place / layout.DATA / "lexicon").glob("*/*")
            for path in (*(place / source.only_path for source in fetched), *copies):
                if path.exists() and part_of(path).sha256 in origin["files"].values():
                    return path
        raise InputError(
            f"{self.owner} needs the lexicon {', '.join(origin['files'])}, which is not here. "
            "Run in its workspace."
        )

    def _outputs(self, kind: str) -> Iterator[Path]:
        for place in self.places:
            yield place
            for folder in sorted((place / layout.DATA / kind).glob("[!.]*")):
                yield from (folder, folder / f"{kind}.parquet")


def around(path: Path, *, also: Iterable[str] = (), graph: Path | None = None) -> Shelf:
    """The shelf of a stored model or table: itself, its workspace, and the working folder."""
    workspaces = (p.parent for p in path.resolve().parents if p.name == layout.DATA.name)
    return Shelf((path, *workspaces, Path(), *map(Path, also)), str(path), graph)


def described(stamp: store.Stamp) -> str:
    made_from = stamp.made_from
    if stamp.kind == "graph":
        files = ", ".join(f"{f['file']} (sha256 {f['sha256'][:12]})" for f in made_from["files"])
        dropped = ", ".join(made_from["settings"]["drop_relations"])
        return f"the graph made from {files}" + f" without {dropped}" * bool(dropped)
    if stamp.kind == "vectors":
        return f"the word vectors made from {made_from['source']['name']}"
    return f"the {stamp.kind} output that it was trained with"


def _identity(stamp: store.Stamp) -> object:
    """A graph is the same whatever its sources were called."""
    if stamp.kind != "graph":
        return stamp.made_from
    return sorted(file["sha256"] for file in stamp.made_from["files"]), stamp.made_from["settings"]
