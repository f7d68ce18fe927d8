"""Opening a WordNet database with NLTK, from any folder or zip."""

import shutil
import tempfile
import warnings
import weakref
import zipfile
from pathlib import Path, PurePosixPath
from typing import Any

from kg.errors import InputError
from kg.files import open_zip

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
        with open_zip(path) as archive:
            members = [m for m in map(PurePosixPath, archive.namelist()) if m.name == MARKER]
    if not members:
        raise InputError(f"{path} is not WordNet: give a folder or zip that holds {MARKER}.")
    inside = members[0].parent
    # NLTK reads only files that are their owner's alone, and a checkout's or a package's seldom
    # are. So it gets a private copy, in a folder on its list of places.
    private = tempfile.TemporaryDirectory(prefix="argkg-wordnet-")
    nltk.data.path.append(private.name)
    for file in (path / inside).iterdir() if path.is_dir() else [path]:
        if file.is_file():
            Path(private.name, file.name).touch(mode=0o600)
            shutil.copyfile(file, Path(private.name, file.name))
    if path.is_dir():
        root = nltk.data.FileSystemPathPointer(private.name)
    else:
        copy = str(Path(private.name, path.name))
        root = nltk.data.ZipFilePathPointer(copy, f"{inside}/" if inside.name else "")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        reader = Reader(root, None)
    weakref.finalize(reader, private.cleanup)
    return reader
