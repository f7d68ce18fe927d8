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

from kg.hub import SMALL_ENCODER
from kg.settings import Settings, Share, built_in_or_own

SYSTEMS = (
    *("Random", "SVM", "BiLSTM", "KOB2019", "Bi-ATT", "ARK", "ARK-NLI"),
    *("BiCLSTM", "TACAM-WE", "TACAM-KG", "CAM-BERT", "TACAM-BERT", "TACAM-NLI"),
)
LARGE_ENCODER = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
# What `argkg train` builds a system on, and how much of an encoder it trains if not all.
USUAL_ENCODERS = {
    **dict.fromkeys(["ARK-NLI", "TACAM-NLI"], LARGE_ENCODER),
    **dict.fromkeys(["CAM-BERT", "TACAM-BERT"], SMALL_ENCODER),
}
USUAL_TOP_LAYERS = {LARGE_ENCODER: 6}

Task = Literal["pairs", "stance"]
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
    thresholds: bool = False  # shift each label's score to where dev macro-F1 is highest
    precision: Literal["auto", "fp32"] = "auto"


class ModelSettings(Settings):
    system: Annotated[str, built_in_or_own(*SYSTEMS)]
    hidden: PositiveInt = 100
    dropout: Dropout = 0.2
    max_words: PositiveInt = 60
    aggregation: Literal["add", "hadamard", "concat"] = "concat"  # TACAM-WE and TACAM-KG
    encoder: str | None = None  # the systems that end in BERT or NLI
    top_layers: PositiveInt | None = None  # of the encoder: train these and no others
    knowledge: tuple[Knowledge, ...] = ()  # ARK, SVM, KOB2019 and those that end in NLI
    l2: NonNegativeFloat = 0.01  # ARK and its neural baselines
    shuffle_entities: bool = False  # TACAM-KG's control
    hypothesis: Annotated[str, Field(pattern=r"\{topic\}")] = "{topic} is good."  # TACAM-NLI

    @property
    def own(self) -> bool:
        return self.system not in SYSTEMS

    @property
    def reads_tokens(self) -> bool:
        return self.own or self.reads_vectors

    @property
    def reads_vectors(self) -> bool:
        """A user's own model reads them if it is given any."""
        return not (self.own or self.encoder or self.system == "Random")

    @model_validator(mode="after")
    def _fits_the_system(self) -> Self:
        if self.own:
            return self
        if self.system.endswith(("BERT", "NLI")) != bool(self.encoder):
            raise ValueError(
                "the systems that end in BERT or NLI, and no other system, need `encoder`"
            )
        if self.top_layers and not self.encoder:
            raise ValueError(f"{self.system} has no encoder, and so no `top_layers`")
        if self.knowledge and self.system not in ("ARK", "SVM", "KOB2019", "ARK-NLI", "TACAM-NLI"):
            raise ValueError(f"{self.system} takes no `knowledge`, and so no graph or lexicon")
        if self.system == "KOB2019" and self.knowledge not in (("skp",), ("skp*",)):
            raise ValueError("KOB2019 counts the relations on paths: give it `knowledge: [skp]`")
        if self.shuffle_entities and self.system != "TACAM-KG":
            raise ValueError("only TACAM-KG takes `shuffle_entities`")
        return self


def usual_training(model: ModelSettings) -> TrainingSettings:
    """What `argkg train` uses where it is told nothing else."""
    if not model.encoder:
        return TrainingSettings()
    rate = 1e-4 if model.encoder == SMALL_ENCODER else 4e-5
    return TrainingSettings(epochs=3, batch_size=16, learning_rate=rate, warmup=0.1, clip=1)


class Card(Settings):
    """`model.json`: what a classifier's network is built from."""

    settings: ModelSettings
    labels: tuple[str, ...]
    task: Task = "pairs"
    entity_dim: int = 0
    feature_dim: int = 0  # of contextual features; without them units are read as word vectors
    temperature: PositiveFloat = 1.0
    offsets: tuple[float, ...] = (0.0,)  # added to the logits: one for all labels, or one for each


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
    # In percent: each relation's threshold is set on dev so that no more random pairs get one.
    max_random_pairs: Annotated[float, Field(gt=0, le=100)] | None = None
    training: TrainingSettings = TrainingSettings(batch_size=256, patience=3, learning_rate=2e-3)
