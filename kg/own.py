"""A user's own ranker or model, named as `module:object` and kept in the working folder."""

import re
import sys
from importlib import import_module
from modulefinder import ModuleFinder
from pathlib import Path
from typing import Any

from kg import store
from kg.errors import InputError
from kg.packages import PACKAGES
from kg.settings import OWN


def is_own(name: str) -> bool:
    return bool(re.fullmatch(OWN, name))


def files(name: str) -> list[Path]:
    """The module's file, and those in the working folder that it imports. None for a built-in."""
    if not is_own(name):
        return []
    module = name.partition(":")[0]
    finder = ModuleFinder([str(Path.cwd())], excludes=list(PACKAGES))
    try:
        finder.import_hook(module)
    except ImportError:
        raise InputError(
            f"{name} needs the file {module.replace('.', '/')}.py in {Path.cwd()}. "
            "Put it there, or run in the folder that has it."
        ) from None
    except SyntaxError as error:
        raise InputError(f"{error.filename}, line {error.lineno}: {error.msg}.") from None
    found = (vars(each).get("__file__") for each in finder.modules.values())
    return sorted(map(Path, filter(None, found)))


def code(name: str) -> dict[str, str]:
    """What a stamp says of the code behind a name: its digest, if it is the user's own."""
    return {"code": store.sha256(*files(name))} if is_own(name) else {}


def load(name: str) -> Any:
    """Only the working folder's code is run, whatever a stored model names."""
    module, _, attribute = name.partition(":")
    own = files(name)
    if str(Path.cwd()) not in sys.path:
        sys.path.insert(0, str(Path.cwd()))
    loaded = import_module(module)
    if Path(loaded.__file__ or "") not in own:
        raise InputError(f"{name}: another module is already called {module}. Rename yours.")
    if not callable(found := getattr(loaded, attribute, None)):
        raise InputError(f"{loaded.__file__} defines no function or class {attribute}.")
    return found
