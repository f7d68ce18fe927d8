"""The guides' commands and examples, as they are written."""

import re
import shlex
from pathlib import Path

from imports import ROOT

from models.settings import USUAL_ENCODERS

# It stands in for the default, a larger encoder of the same layout.
QUICK_ENCODER = "cross-encoder/nli-deberta-v3-xsmall"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def test_the_guide_and_the_python_examples_run(argkg, capsys, monkeypatch):
    for system in ("ARK-NLI", "TACAM-NLI"):
        monkeypatch.setitem(USUAL_ENCODERS, system, QUICK_ENCODER)
    Path("pipeline").symlink_to(ROOT / "pipeline")
    commands = [
        shlex.split(line) for block in blocks("own-text.md", "sh") for line in block.splitlines()
    ]
    printed = {words[1]: argkg(*words[1:]) for words in commands}
    assert "letters.csv: From a builder" in printed["search"]
    assert "gained" in printed["show"]
    assert "attention" in printed["explain"]
    for example in blocks("python.md", "python"):
        exec(example, {})
    assert "\nsource " in capsys.readouterr().out


def test_every_link_leads_somewhere():
    for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")):
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / name if name else page
            assert target.exists(), (page, name)
            if anchor:
                titles = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
                assert anchor in {re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles}, page
