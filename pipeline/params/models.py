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

    def folds(self, topics: Sequence[str]) -> Sequence[str | None]:
        """The test topics, among those of the corpus; None stands for the corpus's own split."""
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
        needed |= {"vectors"} if system != "TACAM-BERT" else set()
        needed |= {"topics"} if system == "TACAM-KG" else set()
        for stage in sorted(needed ^ self.inputs.used().keys()):
            if stage in needed:
                raise ValueError(f"this {system} reads {stage}: name one in inputs.{stage}")
            raise ValueError(f"this {system} reads no {stage}: set inputs.{stage} to {NONE}")
        if self.test_topics and "ek" in self.model.knowledge:
            raise ValueError("EK's TF-IDF is fitted on every topic, so it rules out `test_topics`")
        if len(set(self.seeds)) < len(self.seeds):
            raise ValueError("a seed is listed twice")
        return self
