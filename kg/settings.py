"""The numbers of the method, with their defaults. Light to import."""

import re
from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
)

# How a user's own ranker or model is named: `module:object`.
OWN = r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)*:[A-Za-z_]\w*"

Share = Annotated[float, Field(gt=0, lt=1)]
GraphFormat = Literal["conceptnet", "ntriples", "triples", "wordnet"]

STOP_WORDS = """
    a an the this that these those some any each every such
    i me my you your he him his she her it its we us our they them their
    who whom whose which what when where why how there here
    am is are was were be been being do does did have has had having
    can could may might must shall should will would ca wo
    and or but nor if because as than so then while whether also not no
    of to in on at by for with from into onto about upon
    's 're 've 'll 'd 'm n't ’s ’re ’ve ’ll ’d ’m n’t
"""  # noqa: RUF001


def built_in_or_own(*names: str) -> AfterValidator:
    def check(name: str) -> str:
        if name not in names and not re.fullmatch(OWN, name):
            raise ValueError(f"give {' or '.join(map(repr, names))}, or your own as module:object")
        return name

    return AfterValidator(check)


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class GraphSettings(Settings):
    drop_relations: tuple[str, ...] = ()


class ConceptSettings(Settings):
    lemmatiser: str = "simplemma"  # or a spaCy model's name or folder
    max_words: PositiveInt = 4
    stop_words: tuple[str, ...] = tuple(STOP_WORDS.split())


class PathSettings(Settings):
    ranker: Annotated[str, built_in_or_own("closeness", "random", "relevance")] = "closeness"
    damping: Share = 0.85
    top_concepts: PositiveInt = 5
    max_hops: Annotated[int, Field(ge=1, le=8)] = 4
    top_k: PositiveInt = 3
    seed: NonNegativeInt = 0


class EnrichSettings(Settings):
    top_concepts: PositiveInt = 10
    top_edges: PositiveInt = 10
    threshold: Share = 0.9


class TransESettings(Settings):
    dim: PositiveInt = 100
    epochs: PositiveInt = 20
    batch_size: PositiveInt = 8192
    negatives: PositiveInt = 64
    learning_rate: PositiveFloat = 0.3
    decay: NonNegativeFloat = 0
    margin: NonNegativeFloat = 0
    norm: Literal[1, 2] = 2
    squared: bool = False
    held_out: NonNegativeInt = 1000
    seed: NonNegativeInt = 0
