"""The entries of `params.yaml` that describe data."""

from pathlib import Path, PurePosixPath
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from kg.settings import EnrichSettings, GraphFormat, PathSettings, Settings
from pipeline.layout import REMOTE

Name = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_-]*$")]
CorpusFormat = Literal["debatepedia", "essays", "explagraphs", "ukp", "table"]
Column = Literal["id", "source", "target", "sentence", "topic", "label", "split"]
VectorFormat = Literal["glove", "word2vec", "spacy", "encoder", "elmo"]


class File(Settings):
    """`urls` are alternatives, tried in order."""

    name: Annotated[str, Field(pattern=r"^(|[^/\\.][^/\\]*)$")] = ""
    urls: tuple[Annotated[str, Field(pattern=r"^https?://\S+/[^/\s]+$")], ...] = ()
    sha256: Annotated[str, Field(pattern=r"^([0-9a-fA-F]{64})?$")] | None = None

    @property
    def file_name(self) -> str:
        return self.name or PurePosixPath(urlsplit(self.urls[0]).path).name

    @model_validator(mode="after")
    def _named(self) -> Self:
        if not (self.name or self.urls):
            raise ValueError("a file needs `urls` or a `name`")
        return self


class Source(Settings):
    role: Name  # a graph's name, or corpus, vectors or lexicon
    format: GraphFormat | CorpusFormat | VectorFormat
    path: Path
    licence: str = ""
    files: tuple[File, ...] = ()
    model: str = ""  # an encoder's or a spaCy model's name
    member: str = ""  # the vectors' file inside a zip
    ask: str = ""  # where the owner hands it out

    @property
    def remote(self) -> bool:
        return self.path == REMOTE

    @model_validator(mode="after")
    def _reachable(self) -> Self:
        if self.model and not (self.remote and self.format in ("encoder", "spacy")):
            raise ValueError(
                f"`model` goes with the formats encoder and spacy, and `path: {REMOTE}`"
            )
        if self.remote and not (self.model or (self.files and all(f.urls for f in self.files))):
            raise ValueError(f"with `path: {REMOTE}`, give `files` with their `urls`")
        return self


class CorpusEntry(Settings):
    source: Name
    task: Literal["pairs", "stance"]
    labels: tuple[str, ...] = ()
    # Our column's name, and the table's own for it.
    columns: dict[Column, str] = Field(default_factory=dict)
    seed: NonNegativeInt = 0


class TransferEntry(Settings):
    """A corpus of one's train and dev rows, and another's test rows."""

    train: Name
    test: Name


class KnowledgeEntry(Settings):
    corpus: Name
    graph: Name
    # The keys in which this entry differs from the section `paths`.
    paths: PathSettings = PathSettings()

    def path_settings(self, shared: PathSettings) -> PathSettings:
        return shared.model_copy(update=self.paths.model_dump(exclude_unset=True))


class AgreementEntry(Settings):
    corpus: Name
    split: Literal["train", "dev", "test"] = "dev"


class FeaturesEntry(Settings):
    source: Name
    corpus: Name
    vectors: Name


class EnrichEntry(EnrichSettings):
    corpus: Name
    completion: Name


class TopicsEntry(Settings):
    graph: Name
    vectors: Name


class DaskSettings(Settings):
    scheduler: str | None = None  # a dask.distributed address; empty for threads on this machine
    workers: PositiveInt | None = None  # threads on this machine; empty for one a core
    shard_size: PositiveInt = 256
