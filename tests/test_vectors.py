import gzip
import zipfile

import numpy as np
import pytest

from kg import store
from kg.errors import InputError
from models.vector_formats import store_vectors
from models.vectors import Vectors

TEXT = b"rent 1 2\n. . . 3 4\nUS 5 6\n"
BINARY = b"3 2\n" + b"".join(
    word + b" " + np.array(values, "<f4").tobytes() + b"\n"
    for word, values in {b"rent": [1, 2], b"cap": [3, 4], b"US": [5, 6]}.items()
)


def stored(folder, location, format, member=""):
    store_vectors(str(location), format, folder / "out", store.stamp("vectors"), member=member)
    return Vectors(folder / "out")


def check(vectors):
    rows = np.array(vectors.rows(["Rent", "US", "unknown"]))
    assert vectors.take(rows).tolist() == [[1, 2], [5, 6], [0, 0]]


@pytest.mark.parametrize(
    ("format", "data"),
    [
        ("glove", TEXT),
        ("glove", b"3 2\r\n" + TEXT.replace(b"\n", b" \r\n")),
        ("glove", b"\xef\xbb\xbf" + TEXT),
        ("word2vec", gzip.compress(BINARY)),
    ],
)
def test_files(tmp_path, format, data):
    (tmp_path / "v").write_bytes(data)
    check(stored(tmp_path, tmp_path / "v", format))


def test_a_member_of_a_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "v.zip", "w") as archive:
        archive.writestr("1d.txt", "rent 1\n")
        archive.writestr("2d.txt", TEXT)
    check(stored(tmp_path, tmp_path / "v.zip", "glove", "2d.txt"))
    with pytest.raises(InputError, match=r"1d\.txt, 2d\.txt"):
        stored(tmp_path, tmp_path / "v.zip", "glove")


def test_a_spacy_model(tmp_path):
    import spacy

    language = spacy.blank("en")
    for word, values in {"rent": [1, 2], "US": [5, 6]}.items():
        language.vocab.set_vector(word, np.array(values, "f"))
    language.to_disk(tmp_path / "model")
    check(stored(tmp_path, tmp_path / "model", "spacy"))


def test_an_encoder_gives_a_vector_for_each_whole_word(tmp_path, tiny_encoder, vectors):
    made = stored(tmp_path, tiny_encoder, "encoder")
    assert set(made.words) == {word for word in vectors.words if word.isalnum()}
    assert len(np.unique(made.take(np.arange(50)), axis=0)) == 50


@pytest.mark.parametrize(
    ("format", "data", "message"),
    [
        ("glove", TEXT + b"cap 1\n", "line 4"),
        ("glove", b"a nan\n", "finite"),
        ("word2vec", BINARY[:-5], "whole"),
    ],
)
def test_mistakes_are_named(tmp_path, format, data, message):
    (tmp_path / "v").write_bytes(data)
    with pytest.raises(InputError, match=message):
        stored(tmp_path, tmp_path / "v", format)
