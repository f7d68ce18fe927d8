"""A folder or table of documents as sentences, in a full-text index kept between queries."""

import logging
import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path
from tqdm import tqdm

from kg import store
from kg.errors import InputError
from kg.files import open_text, plain_suffix
from kg.settings import STOP_WORDS
from kg.tables import TABLE_SUFFIXES, column_name, read_sheet
from pipeline.sources import files_under

log = logging.getLogger(__name__)

TEXT_SUFFIXES = (".txt", ".text", ".md", ".rst")
TEXT_COLUMNS = ("text", "document", "content", "body", "sentence")
NAME_COLUMNS = ("id", "url", "title", "name")
# Longer stretches without a full stop are lists, tables or code.
MAX_SENTENCE = 2000
WORD = re.compile(r"[^\W_]+")
# Marks the file as ours: "argk".
APPLICATION = 0x6172676B
SCHEMA = f"""
    PRAGMA application_id = {APPLICATION}; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
    CREATE TABLE origin (stamp TEXT);
    CREATE TABLE documents (id INTEGER PRIMARY KEY, name TEXT);
    CREATE TABLE places (sentence INTEGER, document INTEGER, number INTEGER);
    CREATE VIRTUAL TABLE sentences USING fts5(text, tokenize = 'porter unicode61');
"""


@dataclass(frozen=True)
class Place:
    """A sentence's number in a document, from 1."""

    document: str
    sentence: int


@dataclass(frozen=True)
class Hit:
    text: str
    places: list[Place]


def retrieve(topic: str, index: Path, count: int) -> list[Hit]:
    """The distinct sentences that are best by BM25, best first."""
    words = WORD.findall(topic.lower())
    if not words:
        raise InputError(f"The topic {topic!r} has no word to search for.")
    terms = [word for word in words if word not in STOP_WORDS.split()] or words
    with closing(sqlite3.connect(index)) as db:
        found = db.execute(
            "SELECT rowid, text FROM sentences WHERE sentences MATCH ? ORDER BY rank LIMIT ?",
            (" OR ".join(f'"{term}"' for term in terms), count),
        )
        where = "SELECT name, number FROM places JOIN documents ON id = document WHERE sentence = ?"
        return [Hit(text, [Place(*row) for row in db.execute(where, (at,))]) for at, text in found]


def indexed(documents: Path, index: Path | None, column: str | None) -> Path:
    """The index of the documents, which is built again only if one of them has changed."""
    if not documents.exists():
        raise InputError(f"{documents} does not exist. Give a folder or a table of documents.")
    index = index or user_cache_path("argkg") / f"{store.digest(documents.resolve())}.sqlite"
    files = [file for file in files_under(documents) if file.resolve() != index.resolve()]
    states = [(file.resolve(), file.stat().st_size, file.stat().st_ctime_ns) for file in files]
    origin = store.stamp("index", documents=store.digest(states), column=column).model_dump_json()
    if index.exists() and _origin(index) == origin:
        return index
    known = [f for f in files if plain_suffix(f) in (*TEXT_SUFFIXES, *TABLE_SUFFIXES)]
    if others := sorted(set(files) - set(known)):
        log.warning("%d files, such as %s, are no text or table: left out.", len(others), others[0])
    index.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with store.replacing(index) as draft, closing(sqlite3.connect(draft)) as db, db:
            db.executescript(SCHEMA)
            if not (count := _fill(db, _documents(known, documents, column))):
                raise InputError(f"{documents} holds no sentences. Give .txt files, or a table.")
            db.execute("CREATE INDEX by_sentence ON places (sentence)")
            db.execute("INSERT INTO origin VALUES (?)", (origin,))
    except sqlite3.OperationalError as error:
        raise OSError(f"{index} cannot be written: {error}.") from None
    log.info("%s distinct sentences are indexed in %s.", f"{count:,}", index)
    return index


def _origin(index: Path) -> str:
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(index)) as db:
        if db.execute("PRAGMA application_id").fetchone() == (APPLICATION,):
            return str(db.execute("SELECT stamp FROM origin").fetchone()[0])
    raise InputError(f"{index} exists and is not argkg's index. Choose another name.")


def _documents(files: Sequence[Path], root: Path, column: str | None) -> Iterator[tuple[str, str]]:
    """Each document's name and text."""
    for file in files:
        name = str(file.relative_to(root)) if root.is_dir() else file.name
        if plain_suffix(file) in TEXT_SUFFIXES:
            with open_text(file) as text:
                yield name, text.read().replace("\r\n", "\n")
            continue
        wanted = [column_name(column)] if column else TEXT_COLUMNS
        sheet = read_sheet(file, [wanted])
        texts, titles = (
            [sheet.header.index(n) for n in names if n in sheet.header]
            for names in (wanted, NAME_COLUMNS)
        )
        for line, cells in sheet.rows:
            title = next(filter(None, (cells[at] for at in titles)), f"row {line}")
            yield f"{name}: {title}", cells[texts[0]]


def _fill(db: sqlite3.Connection, documents: Iterator[tuple[str, str]]) -> int:
    """Returns the number of distinct sentences."""
    import sentencex

    known: dict[str, int] = {}
    overlong = 0
    for document, (name, text) in enumerate(tqdm(documents, "index", delay=2, disable=None)):
        parts = (" ".join(part.split()) for part in sentencex.segment("en", text))
        new, places = [], []
        for number, sentence in enumerate(filter(None, parts), 1):
            if len(sentence) > MAX_SENTENCE:
                overlong += 1
                continue
            if sentence not in known:
                known[sentence] = len(known)
                new.append((known[sentence], sentence))
            places.append((known[sentence], document, number))
        db.execute("INSERT INTO documents VALUES (?, ?)", (document, name))
        db.executemany("INSERT INTO sentences (rowid, text) VALUES (?, ?)", new)
        db.executemany("INSERT INTO places VALUES (?, ?, ?)", places)
    if overlong:
        log.warning("%d sentences of over %d characters are left out.", overlong, MAX_SENTENCE)
    return len(known)
