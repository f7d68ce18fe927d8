"""Text into words and lemmas."""

import logging
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import pyarrow as pa
import simplemma

from kg.errors import InputError
from kg.settings import ConceptSettings

log = logging.getLogger(__name__)

ENGLISH_SHARE = 0.6
# spaCy's vocabulary grows as it reads, so threads take turns.
_SPACY = threading.Lock()
HYPHENS = str.maketrans(dict.fromkeys("-\u2010\u2011", " "))


@dataclass(frozen=True, slots=True)
class Word:
    """Both forms are case-folded."""

    surface: str
    lemma: str
    stop: bool


def tokenise(texts: Iterable[str]) -> list[list[str]]:
    """The tokens that the models read, punctuation included."""
    tokenizer = _language("simplemma").tokenizer
    return [[token.text for token in tokenizer(" ".join(text.split()))] for text in texts]


def token_columns(pairs: pa.Table) -> dict[str, pa.Array]:
    return {
        f"{unit}_tokens": pa.array(tokenise(pairs[unit].to_pylist()), pa.list_(pa.string()))
        for unit in ("source", "target")
    }


def point_out_other_languages(texts: Sequence[str], name: object) -> None:
    sample = " ".join(text[:300] for text in texts[:: 1 + len(texts) // 200])
    if sample and (share := simplemma.in_target_language(sample, "en")) < ENGLISH_SHARE:
        log.warning(
            "Only %.0f%% of the words in %s are English, the one language that argkg reads.",
            100 * share,
            name,
        )


def phrases(texts: Iterable[str], settings: ConceptSettings) -> Iterator[list[list[Word]]]:
    """Each text as its runs of words between punctuation marks. Hyphens count as spaces."""
    stop_words = {word.casefold() for word in settings.stop_words}
    plain = (" ".join(text.translate(HYPHENS).split()) for text in texts)
    with _SPACY:
        docs = list(_language(settings.lemmatiser).pipe(plain))
    for doc in docs:
        runs: list[list[Word]] = [[]]
        for token in doc:
            if token.is_punct:
                runs.append([])
                continue
            lemma = _lemma(token.text) if settings.lemmatiser == "simplemma" else token.lemma_
            surface = token.text.casefold()
            runs[-1].append(Word(surface, lemma.casefold(), surface in stop_words))
        yield runs


@cache
def _lemma(word: str) -> str:
    return simplemma.lemmatize(word, lang="en")


@cache
def _language(lemmatiser: str) -> Any:
    # Seconds to import, and not needed by a process that only hands work to a cluster.
    import spacy

    if lemmatiser == "simplemma":
        return spacy.blank("en")
    try:
        language = spacy.load(lemmatiser, exclude=["parser", "ner"])
    except OSError:
        raise InputError(
            f"The lemmatiser {lemmatiser!r} is neither 'simplemma' nor an installed spaCy model. "
            "Install it with `python -m spacy download`, or give its folder."
        ) from None
    if not {"lemmatizer", "trainable_lemmatizer"} & set(language.pipe_names):
        raise InputError(f"The spaCy model {lemmatiser!r} has no lemmatizer. Choose one that has.")
    return language
