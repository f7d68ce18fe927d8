"""What each module imports, read from its source: lazy imports count too."""

import ast
from pathlib import Path

ROOT = Path(__file__).parent.parent
PACKAGES = ("kg", "models", "pipeline")


def imported(file):
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def file_of(module):
    base = ROOT.joinpath(*module.split("."))
    return next((f for f in (base.with_suffix(".py"), base / "__init__.py") if f.is_file()), None)


def code_of(stage):
    """The files that a stage runs, less those that hold only a docstring."""
    found, waiting = set(), [f"pipeline.stages.{stage}"]
    while waiting:
        module = waiting.pop()
        if module.split(".")[0] in PACKAGES and (file := file_of(module)) and file not in found:
            found.add(file)
            waiting += [module.rpartition(".")[0], *imported(file)]
    with_code = (file for file in found if len(ast.parse(file.read_text()).body) > 1)
    return {file.relative_to(ROOT).as_posix() for file in with_code}
