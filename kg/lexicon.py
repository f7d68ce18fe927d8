"""What WordNet says of a word: its most frequent sense, and its word classes."""

from dataclasses import dataclass
from enum import IntFlag
from functools import cache
from pathlib import Path

from kg.wordnet import open_wordnet


class WordClass(IntFlag):
    NOUN = 1
    VERB = 2
    ADJECTIVE = 4
    ADVERB = 8


TAGS = {"n": WordClass.NOUN, "v": WordClass.VERB, "a": WordClass.ADJECTIVE, "r": WordClass.ADVERB}


@dataclass(frozen=True)
class Sense:
    synonyms: list[str]
    definition: str


class Lexicon:
    def __init__(self, path: Path) -> None:
        self._wordnet = open_wordnet(path)
        self._classes = cache(self._word_classes)

    def sense(self, lemma: str) -> Sense | None:
        """The sense tagged most often, over all word classes; of equals, the first listed."""
        entries = self._wordnet.lemmas(lemma)
        if not entries:
            return None
        synset = max(entries, key=lambda entry: entry.count()).synset()
        synonyms = [name for name in synset.lemma_names() if name.lower() != lemma]
        return Sense(synonyms, synset.definition())

    def phrase_types(self, concept: str) -> WordClass:
        """What a concept can be read as. A word that the lexicon lacks is taken for a name.

        A phrase is verbal if it starts with a verb; otherwise it is of its last word's class.
        """
        words = concept.lower().split("_")
        first, last = (self._classes(word) or WordClass.NOUN for word in (words[0], words[-1]))
        if len(words) == 1:
            return first
        types = self._classes("_".join(words)) | first & WordClass.VERB
        if first & WordClass.ADVERB:
            types |= last & WordClass.VERB
        if first != WordClass.VERB:
            types |= last & (WordClass.NOUN | WordClass.ADJECTIVE)
        return types

    def _word_classes(self, word: str) -> WordClass:
        return WordClass(sum(flag for tag, flag in TAGS.items() if self._wordnet.morphy(word, tag)))
