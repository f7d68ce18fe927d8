"""Settings of the models and their training. Light to import."""

from typing import Annotated, Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from kg.settings import Settings, Share

System = Literal["ARK", "TACAM-WE", "TACAM-KG", "TACAM-BERT"]
Knowledge = Literal["skp", "skp*", "ek", "lk"]
PhraseType = Literal["noun", "verb", "adjective", "either", "any"]
Dropout = Annotated[float, Field(ge=0, lt=1)]


class TrainingSettings(Settings):
    epochs: PositiveInt = 30
    patience: PositiveInt = 10
    batch_size: PositiveInt = 32
    learning_rate: PositiveFloat = 1e-3
    warmup: Share | None = None  # with it the rate rises for this share of the steps, then falls
    clip: PositiveFloat = 5.0
    class_weights: bool = True
    precision: Literal["auto", "fp32"] = "auto"


class ModelSettings(Settings):
    system: System
    hidden: PositiveInt = 100
    dropout: Dropout = 0.2
    max_words: PositiveInt = 60
    aggregation: Literal["add", "hadamard", "concat"] = "concat"  # TACAM-WE and TACAM-KG
    encoder: str | None = None  # TACAM-BERT
    knowledge: tuple[Knowledge, ...] = ()  # ARK
    l2: NonNegativeFloat = 0.01  # ARK

    @model_validator(mode="after")
    def _fits_the_system(self) -> Self:
        if (self.system == "TACAM-BERT") != bool(self.encoder):
            raise ValueError("TACAM-BERT, and no other system, needs `encoder`")
        if self.knowledge and self.system != "ARK":
            raise ValueError("only ARK takes `knowledge`")
        return self


class RelationRule(Settings):
    """The phrase types that a relation joins, and the graph's relations that count as it."""

    head: PhraseType = "any"
    tail: PhraseType = "any"
    merges: tuple[str, ...] = ()


RELATIONS = {
    **dict.fromkeys(["IsA", "HasA", "AtLocation"], RelationRule(head="noun", tail="noun")),
    **dict.fromkeys(
        ["UsedFor", "CapableOf", "Desires", "ReceivesAction", "CausesDesire"],
        RelationRule(head="noun", tail="verb"),
    ),
    "HasProperty": RelationRule(head="noun", tail="adjective"),
    **dict.fromkeys(["HasPrerequisite", "MotivatedByGoal"], RelationRule(head="verb", tail="verb")),
    "HasSubevent": RelationRule(head="verb", tail="either", merges=("HasFirstSubevent",)),
    "Causes": RelationRule(head="either", tail="either"),
}


class CompletionSettings(Settings):
    # A number stands for that many of the graph's commonest relations, between any phrases.
    relations: Annotated[dict[str, RelationRule], Field(min_length=1)] | PositiveInt = RELATIONS
    max_words: PositiveInt = 2
    hidden: PositiveInt = 256
    dropout: Dropout = 0.2
    seed: NonNegativeInt = 0
    training: TrainingSettings = TrainingSettings(batch_size=256, patience=3, learning_rate=2e-3)
