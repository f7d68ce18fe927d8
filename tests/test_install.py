"""A wheel, installed away from the checkout."""

import shutil
import sys
from pathlib import Path

from imports import PACKAGES, ROOT
from support import run


def test_init_from_a_wheel_makes_a_workspace_that_runs(tmp_path, monkeypatch):
    source, site, workspace = (tmp_path / name for name in ("source", "site", "new/workspace"))
    for name in (*PACKAGES, "argkg"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("setup.cfg", "pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    installed = run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, source)
    assert installed.returncode == 0, installed.stderr
    monkeypatch.setenv("PYTHONPATH", str(site))
    assert run(site / "bin/argkg", "init", workspace, cwd=tmp_path).returncode == 0
    assert (workspace / "kg").resolve() == site / "kg"
    assert (workspace / "dvc.yaml").read_bytes() == (ROOT / "dvc.yaml").read_bytes()

    monkeypatch.delenv("PYTHONPATH")
    result = run("dvc", "repro", "graph@commonsense", cwd=workspace)
    assert (workspace / "data/graph/commonsense/nodes.parquet").exists(), result.stderr
    (site / "kg/build.py").write_text((site / "kg/build.py").read_text() + "\n# upgraded\n")
    assert "kg/build.py" in run("dvc", "status", "graph@commonsense", cwd=workspace).stdout


def test_init_in_a_workspace_renews_the_links_and_keeps_the_users_files(argkg):
    argkg("init", "w", "--preset", "open")
    Path("w/params.yaml").write_text("mine")
    stages = Path("w/dvc.yaml").read_text()
    Path("w/dvc.yaml").write_text(f"{stages}# mine")
    Path("w/kg").unlink()
    argkg("init", "w")
    assert Path("w/kg").resolve() == ROOT.resolve() / "kg"
    assert [Path("w", name).read_text() for name in ("params.yaml", "dvc.yaml")] == ["mine", stages]
    assert Path("w/dvc.yaml.1.bak").read_text().endswith("# mine")
    assert "argkg preset demo" in argkg("init", "w", "--preset", "demo", status=2)
