"""A fetched source: a small record of where its files lie and what they hold."""

from pathlib import Path

from kg import store
from kg.errors import InputError
from kg.settings import Settings
from pipeline.layout import SOURCES

# A source of these formats is a whole folder or a name, not a number of files.
WHOLE_FORMATS = ("wordnet", "spacy", "encoder")


class Part(Settings):
    path: Path
    sha256: str


class Fetched(Settings):
    name: str
    format: str
    parts: tuple[Part, ...]
    model: str = ""
    member: str = ""

    @property
    def origin(self) -> dict[str, object]:
        """What identifies the source, wherever it lies."""
        files = {part.path.name: part.sha256 for part in self.parts}
        return self.model_dump(exclude={"parts"}, exclude_defaults=True) | {"files": files}

    @property
    def only_path(self) -> Path:
        if len(self.parts) != 1:
            raise InputError(f"The source {self.name} must be one file, not {len(self.parts)}.")
        return self.parts[0].path


def record_of(role: str, name: str) -> Path:
    return SOURCES / role / f"{name}.json"


def fetched(role: str, name: str = "*") -> list[Fetched]:
    """The sources that play a role, by name."""
    records = sorted((SOURCES / role).glob(f"{name}.json"))
    found = [Fetched.model_validate_json(record.read_bytes()) for record in records]
    for source in found:
        if gone := next((part.path for part in source.parts if not part.path.exists()), None):
            raise InputError(f"{gone} is gone. Run `dvc repro -f -s fetch@{source.name}`.")
    return found


def files_under(path: Path) -> list[Path]:
    """A file, or all the visible files below a folder."""
    if not path.is_dir():
        return [path]
    files = (file for file in sorted(path.rglob("*")) if file.is_file())
    return [
        f for f in files if not any(p.startswith((".", "__")) for p in f.relative_to(path).parts)
    ]


def part_of(path: Path) -> Part:
    if not path.exists():
        raise InputError(f"{path} does not exist. Check the path.")
    return Part(path=path, sha256=store.sha256(*files_under(path)))
