"""Knowledge and figures as text, and pages from the templates."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]+")
UNWRITABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
Row = Mapping[str, Any]


def knowledge(row: Row) -> Iterator[tuple[str, str]]:
    """The kind and the text of each path, predicted edge and lexical entry in a pair's row."""
    for path in row.get("skp_star", row.get("paths", ())):
        yield "path", f"{path['score']:.3f}  {path_text(path)}"
    for kind in ("ek", "lk"):
        yield from ((kind.upper(), _text(kind, item)) for item in row.get(kind, ()))


def evidence(row: Row) -> Iterator[tuple[str, str, str]]:
    """Each piece's attention, the change without it, and its text; the greatest change first."""
    moved = [(piece["without"] - row["probability"], piece) for piece in row["evidence"]]
    for change, piece in sorted(moved, key=lambda each: -abs(each[0])):
        attention = "" if piece["attention"] is None else f"{piece['attention']:.3f}"
        yield attention, f"{change:+.3f}", _text(piece["kind"], piece["item"])


def _text(kind: str, item: Row) -> str:
    if kind == "ek":
        return (
            f"{item['head']} {_arrow(item['relation'], True, item['probability'])} {item['tail']}"
        )
    if kind == "lk":
        synonyms = f" ({', '.join(item['synonyms'])})" if item["synonyms"] else ""
        return f"{item['lemma']}{synonyms}: {' '.join(item['definition'])}"
    return path_text(item)


def path_text(path: Row) -> str:
    probabilities = path.get("probabilities", [None] * len(path["relations"]))
    arrows = map(_arrow, path["relations"], path["forward"], probabilities, strict=True)
    steps = zip(arrows, path["concepts"][1:], strict=True)
    return str(path["concepts"][0]) + "".join(f" {arrow} {concept}" for arrow, concept in steps)


def _arrow(relation: str, forward: bool, probability: float | None) -> str:
    label = relation if probability is None else f"{relation} (predicted, {probability:.2f})"
    return f"-{label}->" if forward else f"<-{label}-"


def plain(text: str) -> str:
    """The text with nothing in it that a terminal would act on."""
    return CONTROL.sub(" ", text)


def fields(named: Iterable[tuple[str, str]], *, width: int = 9) -> Iterator[str]:
    return (f"{name:<{width}}{plain(text)}" for name, text in named)


def figure(cell: object, column: object = "") -> str:
    """A table's cell. A p-value needs more digits than a score."""
    if isinstance(cell, float):
        return "" if math.isnan(cell) else f"{cell:.{3 if column == 'p' else 1}f}"
    return "" if cell is None else str(cell)


def page(template: str, **values: object) -> str:
    # XML has no way to write most control characters.
    return UNWRITABLE.sub(" ", _templates().get_template(template).render(values))


@cache
def _templates() -> Any:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    templates = Environment(
        loader=PackageLoader("pipeline"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "figure": figure,
        "knowledge": knowledge,
        "evidence": evidence,
        "path": path_text,
    }
    return templates
