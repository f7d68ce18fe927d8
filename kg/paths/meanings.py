"""A vector for any word: the sum of a small encoder's vectors for its pieces. No layer is run."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain

import numpy as np
from safetensors import safe_open
from scipy import sparse
from tokenizers import Tokenizer

from kg.hub import SMALL_ENCODER, hub_file

# The pieces before this one are markers, unused places and single characters.
FIRST_WORD = 2000


@cache
def _tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_file(hub_file(SMALL_ENCODER, "tokenizer.json"))
    tokenizer.no_padding()
    return tokenizer


@cache
def _table() -> np.ndarray:
    with safe_open(hub_file(SMALL_ENCODER, "model.safetensors"), "np") as file:
        table = file.get_tensor("embeddings.word_embeddings.weight")
    return table - table[FIRST_WORD:].mean(axis=0)


@lru_cache(maxsize=1 << 19)
def _pieces(word: str) -> list[int]:
    return _tokenizer().encode(word, add_special_tokens=False).ids


def meanings(words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """(words, dim): their vectors; and (words,): how many pieces each has."""
    pieces, table = list(map(_pieces, words)), _table()
    counts = np.fromiter(map(len, pieces), np.int32)
    flat = np.fromiter(chain.from_iterable(pieces), np.int32)
    rows = np.ones(len(flat), np.float32), flat, np.append(0, counts.cumsum()).astype(np.int32)
    return sparse.csr_array(rows, (len(words), len(table))) @ table, counts


def lengths(vectors: np.ndarray) -> np.ndarray:
    """Never 0, so that they can divide."""
    return np.sqrt(np.einsum("...i,...i", vectors, vectors)) + 1e-9
