"""The entries of `params.yaml` that describe training."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, model_validator

from kg.errors import InputError, choices
from kg.settings import Settings
from models.settings import CompletionSettings, Knowledge, ModelSettings, TrainingSettings
from pipeline.layout import NONE
from pipeline.params.data import Name

# The stage whose output holds each kind of knowledge.
STAGE_OF: dict[Knowledge, str] = {"skp": "paths", "skp*": "enrich", "ek": "enrich", "lk": "lexical"}
# A test topic, the number of one of k folds, or None for the corpus's own split.
Fold = str | int | None


class CompletionEntry(CompletionSettings):
    graph: Name
    vectors: Name


class Inputs(Settings):
    """DVC has no optional dependency, so an input that is not read is given as `none`."""

    vectors: Name
    paths: Name
    enrich: Name
    lexical: Name
    topics: Name

    def used(self) -> dict[str, str]:
        return {stage: name for stage, name in self if name != NONE}


class Experiment(Settings):
    corpus: Name
    inputs: Inputs
    model: ModelSettings
    training: TrainingSettings = TrainingSettings()
    seeds: Annotated[tuple[NonNegativeInt, ...], Field(min_length=1)] = (0,)
    # Cross-topic: for each of these, test on it and train on the others.
    test_topics: Literal["all"] | tuple[str, ...] = ()

    # Cross-validation over whole targets, in place of the corpus's own split.
    k_folds: Annotated[int, Field(ge=3)] | None = None
    # Train on this share of the training rows, the same for every system and seed.
    train_share: Annotated[float, Field(gt=0, le=1)] = 1.0
    # Argument or not: pro and con count as one.
    two_classes: bool = False
    # TACAM §5.5, with the terms of its Table 3 or with each topic's terms as given.
    topic_dependent: bool | dict[str, Annotated[tuple[str, ...], Field(min_length=1)]] = False

    def folds(self, topics: Sequence[str]) -> Sequence[Fold]:
        """`topics` are those of the corpus."""
        if self.k_folds:
            return range(1, self.k_folds + 1)
        if self.test_topics == "all":
            return topics
        for topic in self.test_topics:
            if topic not in topics:
                raise InputError(
                    f"test_topics: the corpus has no {topic!r}; {choices(topic, topics)}"
                )
        return self.test_topics or [None]

    @model_validator(mode="after")
    def _names_what_it_reads(self) -> Self:
        system = self.model.system
        needed = {STAGE_OF[kind] for kind in self.model.knowledge}
        needed |= {"vectors"} if self.model.reads_vectors else set()
        needed |= {"topics"} if system == "TACAM-KG" else set()
        needed |= self.inputs.used().keys() & {"vectors", "topics"} if self.model.own else set()
        for stage in sorted(needed ^ self.inputs.used().keys()):
            if stage in needed:
                raise ValueError(f"this {system} reads {stage}: name one in inputs.{stage}")
            raise ValueError(f"this {system} reads no {stage}: set inputs.{stage} to {NONE}")
        if (self.test_topics or self.k_folds) and "ek" in self.model.knowledge:
            raise ValueError(
                "EK's TF-IDF is fitted on the corpus's own training split, so it rules out "
                "`test_topics` and `k_folds`"
            )
        if self.test_topics and self.k_folds:
            raise ValueError("choose `test_topics` or `k_folds`")
        if self.topic_dependent and needed - {"vectors"}:
            raise ValueError("no knowledge or entity is cached for the terms of `topic_dependent`")
        for name, values in (("seed", self.seeds), ("test topic", self.test_topics)):
            if values != "all" and len(set(values)) < len(values):
                raise ValueError(f"a {name} is listed twice")
        return self
