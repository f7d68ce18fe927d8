import sys

import pytest
from imports import PACKAGES, ROOT, code_of, imported
from ruamel.yaml import YAML
from support import run

STAGES = YAML(typ="safe").load(ROOT / "dvc.yaml")["stages"]


@pytest.mark.parametrize("name", STAGES)
def test_a_stage_lists_exactly_the_code_that_it_imports(name):
    deps = [
        ROOT / dep
        for dep in STAGES[name].get("do", STAGES[name])["deps"]
        if dep.startswith(PACKAGES) and not dep.endswith(".html")
    ]
    files = (file for dep in deps for file in (dep.glob("*.py") if dep.is_dir() else [dep]))
    assert {file.relative_to(ROOT).as_posix() for file in files} == code_of(name)


@pytest.mark.parametrize(
    ("package", "above"), [("kg", {"models", "pipeline"}), ("models", {"pipeline"})]
)
def test_imports_run_one_way(package, above):
    files = (ROOT / package).rglob("*.py")
    assert not {module.split(".")[0] for file in files for module in imported(file)} & {
        *above,
        "dvc",
    }


@pytest.mark.parametrize(
    ("module", "absent"),
    [
        ("pipeline.stages.train", {"spacy", "nltk", "numba", "pykeen", "dask"}),
        ("pipeline.stages.check", {"torch", "spacy", "numba"}),
        ("pipeline.cli", {"numpy", "pyarrow", "pydantic", "torch"}),
    ],
)
def test_heavy_libraries_load_only_where_needed(module, absent):
    loaded = run(sys.executable, "-c", f"import sys, {module}; print(*sys.modules)").stdout.split()
    assert module in loaded
    assert not absent.intersection(loaded)
