"""Opening a WordNet database with NLTK, from any folder or zip."""

import warnings
import zipfile
from pathlib import Path, PurePosixPath
from typing import Any

from kg.errors import InputError

MARKER = "data.noun"


def open_wordnet(path: Path) -> Any:
    """NLTK's `WordNetCorpusReader` for the folder or zip that holds `data.noun` at any depth."""
    import nltk.data
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class Reader(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """NLTK would load its own downloaded copy, to map other languages onto this one."""

    path = path.resolve()
    members = []
    if path.is_dir():
        members = [PurePosixPath(file.relative_to(path)) for file in sorted(path.rglob(MARKER))]
    elif zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            members = [m for m in map(PurePosixPath, archive.namelist()) if m.name == MARKER]
    if not members:
        raise InputError(f"{path} is not WordNet: give a folder or zip that holds {MARKER}.")
    inside = members[0].parent
    # NLTK opens nothing outside the places on this list.
    nltk.data.path.append(str(path if path.is_dir() else path.parent))
    if path.is_dir():
        root = nltk.data.FileSystemPathPointer(str(path / inside))
    else:
        root = nltk.data.ZipFilePathPointer(str(path), f"{inside}/" if inside.name else "")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        return Reader(root, None)
