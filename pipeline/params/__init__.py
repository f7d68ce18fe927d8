"""Reading `params.yaml`. A stage reads only its own sections; `whole` checks them all together."""

from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError
from ruamel.yaml import YAML, YAMLError

from kg.errors import InputError

PARAMS = Path("params.yaml")


def section[T](model: type[T], *keys: str, default: T | None = None) -> T:
    """The part of `params.yaml` under `keys`, validated as `model`."""
    try:
        value = YAML(typ="safe").load(PARAMS)
    except (OSError, YAMLError) as error:
        raise InputError(f"{PARAMS} cannot be read: {error}") from None
    for key in keys:
        if not isinstance(value, dict) or key not in value:
            if default is not None:
                return default
            raise InputError(f"{PARAMS} has no {'.'.join(keys)}.")
        value = value[key]
    return validated(model, value, f"{PARAMS}: ", *keys)


def validated[T](model: type[T], value: Any, place: str = "", *keys: str) -> T:
    try:
        return TypeAdapter(model).validate_python(value)
    except ValidationError as error:
        lines = [f"{place}{_explained(problem, keys)}" for problem in error.errors()]
        raise InputError("\n".join(lines)) from None


def _explained(problem: Any, keys: tuple[str, ...]) -> str:
    name = ".".join(map(str, (*keys, *problem["loc"])))
    if problem["type"] == "extra_forbidden":
        return f"{name} is not a param. Check its spelling against docs/params.md."
    message = problem["msg"].removeprefix("Value error, ")
    given = "" if isinstance(problem["input"], dict) else f", not {problem['input']!r}"
    return f"{name}: {message}{given}" if name else message
