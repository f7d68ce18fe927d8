"""Each corpus format, as rows of text."""

import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from kg.errors import InputError
from kg.files import open_zip
from kg.tables import Sheet, column_name, read_sheet
from models.settings import Task
from pipeline.params.data import CorpusEntry

LAST_TRAINING_ESSAY = 288
MAX_UNIT = 20_000
UNIT_COLUMNS = {"pairs": ("source", "target"), "stance": ("sentence", "topic")}
DEBATEPEDIA_COLUMNS = {"source": "Arg1", "target": "Arg2", "label": "rel"}
UKP_COLUMNS = {"label": "annotation", "split": "set"}


@dataclass(frozen=True, slots=True)
class Row:
    """A row as it is written. `place` names its file and line; None is a column that is absent."""

    place: str
    source: str
    target: str
    id: str | None = None
    label: str | None = None
    split: str | None = None
    group: str | None = None  # the rows that belong together, where the target does not say so
    explanation: str | None = None

    def __post_init__(self) -> None:
        if (length := max(len(self.source), len(self.target))) > MAX_UNIT:
            raise InputError(
                f"{self.place}: a text has {length:,} characters, and the limit is {MAX_UNIT:,}. "
                "Split it into sentences or paragraphs."
            )

    @property
    def whole(self) -> bool:
        return bool(self.source.strip() and self.target.strip())


def read_rows(paths: Sequence[Path], format: str, entry: CorpusEntry) -> list[Row]:
    match format:
        case "debatepedia":
            rows = list(read_debatepedia(paths))
        case "ukp":
            rows = list(read_ukp(paths))
        case "explagraphs":
            rows = list(read_explagraphs(paths))
        case "essays":
            rows = [row for path in paths for row in read_essays(path)]
        case _:
            columns = {str(ours): theirs for ours, theirs in entry.columns.items()}
            rows = [row for path in paths for row in read_table(path, entry.task, columns)]
    if not rows:
        raise InputError(f"There are no {format} rows in {', '.join(map(str, paths))}.")
    return rows


def read_table(path: Path, task: str, columns: Mapping[str, str]) -> Iterator[Row]:
    return (row for row, _ in open_table(path, task, columns)[1])


def open_table(
    path: Path, task: str, columns: Mapping[str, str]
) -> tuple[Sheet, Iterator[tuple[Row, list[str]]]]:
    """A user's table, and each row with all its cells. `columns` gives its own names for ours."""
    ours = (*UNIT_COLUMNS[task], "id", "label", "split")
    names = [column_name(columns.get(name, name)) for name in ours]
    required = dict.fromkeys([*names[:2], *map(column_name, columns.values())])
    sheet = read_sheet(path, [[name] for name in required])
    places = [sheet.header.index(name) if name in sheet.header else None for name in names]

    def rows() -> Iterator[tuple[Row, list[str]]]:
        for line, cells in sheet.rows:
            source, target, *rest = (None if at is None else str(cells[at]) for at in places)
            yield Row(f"{sheet.place} {line}", source or "", target or "", *rest), cells

    return sheet, rows()


def task_of(path: Path, columns: Mapping[str, str], usual: Task | None) -> Task:
    """The task whose two columns the table has; where it has those of both, the `usual` one."""
    tasks: list[Task] = ["stance", "pairs"] if usual == "stance" else ["pairs", "stance"]
    names = {
        task: [column_name(columns.get(name, name)) for name in UNIT_COLUMNS[task]]
        for task in tasks
    }
    tasks.sort(key=lambda task: not columns.keys() & UNIT_COLUMNS[task])
    header = read_sheet(path, list(zip(*(names[task] for task in tasks), strict=True))).header
    return next((task for task in tasks if set(names[task]) <= set(header)), tasks[0])


def read_debatepedia(paths: Sequence[Path]) -> Iterator[Row]:
    for path in paths:
        split = _split_of(path)
        for row in read_table(path, "pairs", DEBATEPEDIA_COLUMNS):
            yield replace(row, source=row.source.strip(), target=row.target.strip(), split=split)


def read_explagraphs(paths: Sequence[Path]) -> Iterator[Row]:
    """The argument is the source and the belief the target. An explanation is its concepts."""
    for path in paths:
        split, names = _split_of(path), ("belief", "argument", "stance", "graph")
        sheet = read_sheet(path, [[name] for name in names], headerless=names)
        for line, (belief, argument, stance, graph, *_) in sheet.rows:
            ends = (end for edge in re.findall(r"\((.*?)\)", graph) for end in edge.split(";")[::2])
            place, explanation = f"{sheet.place} {line}", ", ".join(ends)
            yield Row(place, argument, belief, f"{split}:{line}", stance, split, None, explanation)


def _split_of(path: Path) -> str:
    if not (split := re.search("train|dev|test", path.name.lower())):
        raise InputError(f"{path}: a file of this format has train, dev or test in its name.")
    return split[0]


def read_ukp(paths: Sequence[Path]) -> Iterator[Row]:
    for path in (path for path in paths if path.suffix.lower() == ".tsv"):
        rows = list(read_table(path, "stance", UKP_COLUMNS))
        if all(row.source.strip() in ("", "-") for row in rows):
            raise InputError(
                f"{path} has no sentences: the owners' download leaves them out. Run the "
                "completion pipeline in it, and set the source's `path` to its data/complete."
            )
        for number, row in enumerate(rows, 1):
            yield replace(row, id=f"{path.stem}:{number}")


def read_essays(path: Path) -> Iterator[Row]:
    """All relations, and each claim to the first major claim by its stance. No context is kept."""
    try:
        with open_zip(path) as outer:
            members = _members(outer)
            listing = outer.read(members["train-test-split.csv"]).decode()
            inner = outer.read(members["brat-project-final.zip"])
        with open_zip(path, inner) as brat:
            members = _members(brat)
            for essay, number, official in re.findall(r'(essay(\d+))"?;"?(TRAIN|TEST)', listing):
                late = int(number) > LAST_TRAINING_ESSAY
                split = "test" if official == "TEST" else "dev" if late else "train"
                annotations = brat.read(members[f"{essay}.ann"]).decode()
                for mark, source, target, label in _relations(annotations):
                    place, id = f"{path}, {essay}", f"{essay}:{mark}"
                    yield Row(place, source, target, id, label, split, essay)
    except KeyError as error:
        raise InputError(
            f"{path} is not ArgumentAnnotatedEssays-2.0.zip as its owners hand it out ({error})."
        ) from None


def _members(archive: zipfile.ZipFile) -> dict[str, str]:
    return {PurePosixPath(member).name: member for member in archive.namelist()}


def _relations(annotations: str) -> Iterator[tuple[str, str, str, str]]:
    units = re.findall(r"^(T\d+)\t(\w+) (\d+) [^\t]*\t([^\r\n]*)", annotations, re.MULTILINE)
    texts = {mark: text for mark, _, _, text in units}
    major = min((int(start), text) for _, kind, start, text in units if kind == "MajorClaim")[1]
    relation = r"^(R\d+)\t(\w+) Arg1:(T\d+) Arg2:(T\d+)"
    for mark, label, source, target in re.findall(relation, annotations, re.MULTILINE):
        yield mark, texts[source], texts[target], label
    for mark, claim, stance in re.findall(
        r"^(A\d+)\tStance (T\d+) (\w+)", annotations, re.MULTILINE
    ):
        yield mark, texts[claim], major, stance
