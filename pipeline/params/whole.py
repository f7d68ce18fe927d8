"""All of `params.yaml`, and whether its entries fit together."""

from collections.abc import Collection, Iterator
from typing import Self, get_args

from pydantic import model_validator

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
    CorpusEntry,
    CorpusFormat,
    DaskSettings,
    EnrichEntry,
    KnowledgeEntry,
    Name,
    Source,
    TopicsEntry,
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
    transe: dict[Name, TransESettings]
    topics: dict[Name, TopicsEntry]
    knowledge: dict[Name, KnowledgeEntry]
    concepts: ConceptSettings
    paths: PathSettings
    completion: dict[Name, CompletionEntry]
    enrich: dict[Name, EnrichEntry]
    lexical: tuple[Name, ...]
    experiments: dict[Name, Experiment]
    dask: DaskSettings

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
        for name in self.vectors:
            yield "vectors", name, self.playing("vectors")
        for name, corpus in self.corpora.items():
            yield f"corpora.{name}.source", corpus.source, self.playing("corpus")
        for name in self.transe:
            yield "transe", name, self.graphs
        for name, topics in self.topics.items():
            yield "topics", name, self.corpora
            yield f"topics.{name}.graph", topics.graph, self.transe
            yield f"topics.{name}.vectors", topics.vectors, self.vectors
        for name, knowledge in self.knowledge.items():
            yield f"knowledge.{name}.corpus", knowledge.corpus, self.corpora
            yield f"knowledge.{name}.graph", knowledge.graph, self.graphs
        for name, completion in self.completion.items():
            yield f"completion.{name}.graph", completion.graph, self.graphs
            yield f"completion.{name}.vectors", completion.vectors, self.vectors
        for name, enrich in self.enrich.items():
            yield "enrich", name, self.knowledge
            yield f"enrich.{name}.completion", enrich.completion, self.completion
            if name in self.knowledge:
                yield f"enrich.{name}.corpus", enrich.corpus, [self.knowledge[name].corpus]
        for name in self.lexical:
            yield "lexical", name, self.corpora
        for name, experiment in self.experiments.items():
            own = experiment.corpus
            yield f"experiments.{name}.corpus", own, self.corpora
            usable: dict[str, Collection[str]] = {
                "vectors": self.vectors,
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
        if NONE in {*self.sources, *self.corpora, *self.knowledge}:
            yield f"{NONE!r} stands for no input, and cannot name an entry"
