"""The manual's commands and snippets run as written."""

import json
import re
import shlex
import subprocess

import numpy as np
import pytest

from digitlab.data.shipped import shipped
from digitlab.places import ROOT
from tests.drawings import DIGITS
from tests.test_pictures import inked

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    pattern = re.compile(rf"```{language}\n(.*?)```", re.DOTALL)
    return [block for page in PAGES for block in pattern.findall(page.read_text("utf-8"))]


@pytest.fixture(autouse=True)
def example_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    inked(DIGITS[7]).save("seven.png")
    lines = [json.dumps({"label": digit, "strokes": strokes}) for digit, strokes in DIGITS.items()]
    (tmp_path / "drawings.jsonl").write_text("\n".join(lines))
    np.savetxt("digits.csv", shipped(28, "test").images[:3].reshape(3, -1), "%d", ",")


@pytest.mark.parametrize("code", blocks("python"), ids=lambda code: code.split("\n\n")[-1][:20])
def test_python_snippets(code):
    names = {}
    exec(code, names)
    assert names["model"].card.test_accuracy > 0.9


def test_commands(cli, server, tmp_path):
    commands = [shlex.split(line, comments=True) for block in blocks("sh") for line in block.splitlines()]
    for program, *words in commands:
        if program == "digitlab":
            assert cli(*words)
        elif program == "curl":
            output = subprocess.check_output(
                [program, *(word.replace("8501", str(server.port)) for word in words)]
            )
            assert json.loads(output)["text"] == "7"
    (tmp_path / "recipe.toml").write_text(*blocks("toml"))
    assert cli("train", "recipe.toml", "--json")[0]["test_accuracy"] > 0.9


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
