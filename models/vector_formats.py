"""Word vectors as they are published, into the stored form."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa

from kg import store
from kg.errors import InputError
from kg.files import open_bytes, open_zip, plain_suffix

Table = tuple[list[str], np.ndarray]


def format_of(location: str) -> str:
    """The format of vectors that are given by a path or a name alone."""
    path = Path(location)
    if path.is_file() or plain_suffix(path) in (".txt", ".vec", ".bin", ".zip"):
        return "word2vec" if plain_suffix(path) == ".bin" else "glove"
    return "spacy" if (path / "config.cfg").exists() or "_core_" in path.name else "encoder"


def store_vectors(
    location: str, format: str, folder: Path, origin: store.Stamp, *, member: str = ""
) -> None:
    """`location` is a file, a spaCy model or an encoder; `member` is a file inside a zip."""
    with store.new_folder(folder, origin) as draft:
        if format in ("glove", "word2vec"):
            with _open(Path(location), member) as stream:
                words, matrix = (_glove if format == "glove" else _word2vec)(stream, location)
        else:
            words, matrix = (_spacy if format == "spacy" else _encoder)(location)
        if not words or not np.isfinite(matrix).all():
            raise InputError(f"{location} holds no vectors, or some that are not finite numbers.")
        store.write_table(pa.table({"word": words}), draft / "words.parquet", origin)
        np.save(draft / "vectors.npy", matrix.astype(np.float32, copy=False))


@contextmanager
def _open(path: Path, member: str) -> Iterator[IO[bytes]]:
    if path.suffix.lower() != ".zip":
        with open_bytes(path) as stream:
            yield stream
        return
    with open_zip(path) as archive:
        names = archive.namelist()
        if member not in names and (member or len(names) != 1):
            raise InputError(f"Set the `member` of {path} to one of: {', '.join(names)}")
        with archive.open(member or names[0]) as stream:
            yield stream


def _glove(stream: IO[bytes], name: str) -> Table:
    """A word and its numbers on each line. The word may hold spaces; a line of sizes may lead."""
    lines: Iterator[tuple[int, bytes]]
    lines = ((number, line.rstrip()) for number, line in enumerate(stream, 1) if line.strip())
    number, first = next(lines, (1, b""))
    fields = first.removeprefix(b"\xef\xbb\xbf").split()
    if len(fields) == 2 and all(map(bytes.isdigit, fields)):
        dim = int(fields[1])
    else:
        dim, lines = len(fields) - 1, chain([(number, first)], lines)
    words, numbers = [], bytearray()
    for number, line in lines:
        try:
            word, *values = line.rsplit(None, dim)
            if len(values) != dim or dim < 1:
                raise ValueError
            numbers += np.array(values, np.float32).tobytes()
            words.append(word.decode("utf-8-sig"))
        except ValueError:
            raise InputError(
                f"{name}, line {number}: expected a word in UTF-8 and {max(dim, 1)} numbers, "
                "parted by spaces. Check the file and its format."
            ) from None
    return words, np.frombuffer(numbers, np.float32).reshape(len(words), dim)


def _word2vec(stream: IO[bytes], name: str) -> Table:
    """A line of sizes; then each word, a space and its float32 values."""
    try:
        count, dim = map(int, stream.readline(100).split())
        words, matrix = [], np.empty((count, dim), np.float32)
        for row in matrix:
            word = bytearray()
            while (byte := stream.read(1)) not in (b" ", b""):
                word += byte
            words.append(word.lstrip(b"\n").decode(errors="replace"))
            row[:] = np.frombuffer(stream.read(4 * dim), "<f4", dim)
        if stream.read(16).strip():
            raise ValueError
    except ValueError, MemoryError:
        raise InputError(
            f"{name} is not a whole word2vec binary. For vectors as text, use the format 'glove'."
        ) from None
    return words, matrix


def _spacy(model: str) -> Table:
    import spacy

    try:
        vocabulary = spacy.load(model, enable=[]).vocab
    except OSError:
        raise InputError(f"{model} is not an installed spaCy model or its folder.") from None
    rows = vocabulary.vectors.key2row
    return [vocabulary.strings[key] for key in rows], vocabulary.vectors.data[list(rows.values())]


def _encoder(name: str) -> Table:
    """Each whole word of an encoder's vocabulary, encoded alone; centred, at GloVe's scale."""
    import torch

    from models.encoders import load_encoder

    tokenizer, encoder = load_encoder(name)
    pieces = sorted(tokenizer.get_vocab().items(), key=lambda item: item[1])
    texts = (tokenizer.convert_tokens_to_string([piece]).strip() for piece, _ in pieces)
    words = list(dict.fromkeys(text for text in texts if text.isalnum() or len(text) == 1))
    blocks = []
    with torch.inference_mode():
        for start in range(0, len(words), 512):
            batch = tokenizer(words[start : start + 512], padding=True, return_tensors="pt")
            mask = batch["attention_mask"][..., None]
            blocks.append((encoder(**batch).last_hidden_state * mask).sum(1) / mask.sum(1))
    matrix = torch.cat(blocks).numpy()
    matrix -= matrix.mean(axis=0)
    return words, matrix * (0.35 / matrix.std())
