"""A new workspace. The files beside this one link to the project's own, so there is one of each."""

import logging
import subprocess
from pathlib import Path

from kg.errors import InputError
from kg.packages import PACKAGES
from pipeline.params import PARAMS
from pipeline.presets import PRESETS, keep_aside

log = logging.getLogger(__name__)

HERE = Path(__file__).parent
COPIES = {"dvc.yaml": "stages.yaml", ".dvc/config": "dvc-config", ".dvcignore": "dvcignore"}
IGNORED = ("/data/", "/dvc_plots/", "/*.bak", "__pycache__/", *(f"/{name}" for name in PACKAGES))


def init(folder: Path, preset: str | None) -> None:
    """In a workspace, this renews the links to the installed code and `dvc.yaml`, and no more."""
    renewing = _is_workspace(folder)
    if not renewing and folder.exists() and (folder.is_file() or any(_visible(folder))):
        raise InputError(f"{folder} exists and is not empty. Choose another folder.")
    if renewing and preset:
        raise InputError(f"{folder} is a workspace already. Run `argkg preset {preset}` in it.")
    (folder / ".dvc").mkdir(parents=True, exist_ok=True)
    if not any((parent / ".git").exists() for parent in (folder, *folder.resolve().parents)):
        subprocess.run(["git", "init", "--quiet"], cwd=folder, check=True)
    # DVC watches the code through these links, and the stages import it through them.
    for package in PACKAGES:
        (folder / package).unlink(missing_ok=True)
        (folder / package).symlink_to(HERE.resolve().parents[1] / package, True)
    files = {name: (HERE / source).read_text() for name, source in COPIES.items()} | {
        ".dvc/.gitignore": "/config.local\n/tmp\n/cache\n",
        ".gitignore": "".join(f"{line}\n" for line in IGNORED),
        str(PARAMS): PRESETS[preset or "demo"].read_text(),
    }
    if (stages := folder / "dvc.yaml").exists() and stages.read_text() != files["dvc.yaml"]:
        keep_aside(stages)
    for name, text in files.items():
        if not (folder / name).exists():
            (folder / name).write_text(text)
        elif name == ".gitignore" and not renewing:
            (folder / name).write_text(f"{(folder / name).read_text()}\n{text}")
    log.info("%s is ready. Run `dvc repro` in it.", folder)


def _visible(folder: Path) -> list[Path]:
    return list(folder.glob("[!.]*"))


def _is_workspace(folder: Path) -> bool:
    """The project's own checkout is none: its packages are folders."""
    stages = folder / "dvc.yaml"
    ours = stages.is_file() and "pipeline.stages" in stages.read_text(errors="replace")
    places = [folder / package for package in PACKAGES]
    return ours and all(place.is_symlink() or not place.exists() for place in places)
