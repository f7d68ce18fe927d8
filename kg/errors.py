"""The one error that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """A mistake in a file, an option or a param. The message names the place and the cure."""


def choices(given: str, known: Iterable[str]) -> str:
    """What to offer in place of a name that is not known."""
    names = sorted(known)
    if close := get_close_matches(given, names, n=1):
        return f"did you mean {close[0]!r}?"
    return f"choose from {', '.join(names[:30])}" if names else "none is defined"
