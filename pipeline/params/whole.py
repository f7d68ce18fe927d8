"""All of `params.yaml`, and whether its entries fit together."""

from collections.abc import Collection, Iterator
from typing import Self, get_args

from pydantic import Field, model_validator

from kg.errors import choices
from kg.settings import (
    ConceptSettings,
    GraphFormat,
    GraphSettings,
    PathSettings,
    Settings,
    TransESettings,
)
from pipeline.layout import NONE
from pipeline.params.data import (
    AgreementEntry,
    CorpusEntry,
    CorpusFormat,
    DaskSettings,
    EnrichEntry,
    FeaturesEntry,
    KnowledgeEntry,
    Name,
    Source,
    TopicsEntry,
    TransferEntry,
    VectorFormat,
)
from pipeline.params.models import CompletionEntry, Experiment

ROLE_FORMATS = {
    "corpus": get_args(CorpusFormat),
    "vectors": get_args(VectorFormat),
    "lexicon": ("wordnet",),
}


class Params(Settings):
    sources: dict[Name, Source]
    graphs: dict[Name, GraphSettings]
    vectors: tuple[Name, ...]
    corpora: dict[Name, CorpusEntry]
    transfer: dict[Name, TransferEntry] = Field(default_factory=dict)
    features: dict[Name, FeaturesEntry] = Field(default_factory=dict)
    transe: dict[Name, TransESettings]
    topics: dict[Name, TopicsEntry]
    knowledge: dict[Name, KnowledgeEntry]
    concepts: ConceptSettings
    paths: PathSettings
    agreement: dict[Name, AgreementEntry] = Field(default_factory=dict)
    completion: dict[Name, CompletionEntry]
    enrich: dict[Name, EnrichEntry]
    lexical: tuple[Name, ...]
    experiments: dict[Name, Experiment]
    dask: DaskSettings

    @property
    def tasks(self) -> dict[str, str]:
        """The task of each corpus, and of each transfer between two."""
        tasks: dict[str, str] = {name: corpus.task for name, corpus in self.corpora.items()}
        return {name: tasks.get(entry.train, "") for name, entry in self.transfer.items()} | tasks

    def playing(self, role: str) -> list[str]:
        return [name for name, source in self.sources.items() if source.role == role]

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        problems = [
            f"{place}: there is no {given!r} to use here; {choices(given, known)}"
            for place, given, known in self._references()
            if given not in known
        ] or list(self._mismatches())
        if problems:
            raise ValueError("\n".join(problems))
        return self

    def _references(self) -> Iterator[tuple[str, str, Collection[str]]]:
        """Each place that names an entry, the name, and the names that would do."""
        for name, source in self.sources.items():
            yield f"sources.{name}.role", source.role, [*self.graphs, *ROLE_FORMATS]
        formats = {name: self.sources[name].format for name in self.playing("vectors")}
        for name in self.vectors:
            yield "vectors", name, [key for key in formats if formats[key] != "elmo"]
        for name, features in self.features.items():
            contextual = [key for key in formats if formats[key] in ("elmo", "encoder")]
            yield f"features.{name}.source", features.source, contextual
            yield f"features.{name}.corpus", features.corpus, self.tasks
            yield f"features.{name}.vectors", features.vectors, self.vectors
        for name, corpus in self.corpora.items():
            yield f"corpora.{name}.source", corpus.source, self.playing("corpus")
        for name, transfer in self.transfer.items():
            yield f"transfer.{name}.train", transfer.train, self.corpora
            alike = [key for key in self.corpora if self.tasks[key] == self.tasks[name]]
            yield f"transfer.{name}.test", transfer.test, alike
        for name in self.transe:
            yield "transe", name, self.graphs
        for name, topics in self.topics.items():
            yield "topics", name, self.tasks
            yield f"topics.{name}.graph", topics.graph, self.transe
            yield f"topics.{name}.vectors", topics.vectors, self.vectors
        for name, knowledge in self.knowledge.items():
            yield f"knowledge.{name}.corpus", knowledge.corpus, self.tasks
            yield f"knowledge.{name}.graph", knowledge.graph, self.graphs
        for name, entry in self.agreement.items():
            yield "agreement", name, self.knowledge
            if name in self.knowledge:
                yield f"agreement.{name}.corpus", entry.corpus, [self.knowledge[name].corpus]
        for name, completion in self.completion.items():
            yield f"completion.{name}.graph", completion.graph, self.graphs
            yield f"completion.{name}.vectors", completion.vectors, self.vectors
        for name, enrich in self.enrich.items():
            yield "enrich", name, self.knowledge
            yield f"enrich.{name}.completion", enrich.completion, self.completion
            if name in self.knowledge:
                yield f"enrich.{name}.corpus", enrich.corpus, [self.knowledge[name].corpus]
        for name in self.lexical:
            yield "lexical", name, self.tasks
        for name, experiment in self.experiments.items():
            own = experiment.corpus
            yield f"experiments.{name}.corpus", own, self.tasks
            usable: dict[str, Collection[str]] = {
                "vectors": [*self.vectors, *self.features],
                "paths": [key for key, entry in self.knowledge.items() if entry.corpus == own],
                "enrich": [key for key, entry in self.enrich.items() if entry.corpus == own],
                "lexical": {own} & set(self.lexical),
                "topics": {own} & set(self.topics),
            }
            for stage, given in experiment.inputs.used().items():
                yield f"experiments.{name}.inputs.{stage}", given, usable[stage]

    def _mismatches(self) -> Iterator[str]:
        for name, source in self.sources.items():
            formats = ROLE_FORMATS.get(source.role, get_args(GraphFormat))
            if source.format not in formats:
                yield f"sources.{name}.format: the role {source.role} takes {', '.join(formats)}"
        for name in self.graphs:
            if name in ROLE_FORMATS or not self.playing(name):
                yield f"graphs.{name}: a graph needs a name of its own, and a source with that role"
        if (self.lexical or self.completion) and len(self.playing("lexicon")) != 1:
            yield "sources: `lexical` and `completion` need one source with the role lexicon"
        for name in self.transfer.keys() & self.corpora.keys():
            yield f"transfer.{name}: `corpora` has that name too. Choose another"
        for name in self.features.keys() & set(self.vectors):
            yield f"features.{name}: `vectors` has that name too. Choose another"
        for name, experiment in self.experiments.items():
            stance = self.tasks[experiment.corpus] == "stance"
            if not stance and (experiment.two_classes or experiment.topic_dependent):
                yield f"experiments.{name}: two_classes and topic_dependent need a stance corpus"
        if NONE in {*self.sources, *self.tasks, *self.knowledge, *self.features}:
            yield f"{NONE!r} stands for no input, and cannot name an entry"
