"""Every command and snippet in the manual runs, and prints what the manual shows.

The `python` blocks of a page run in order. In a `console` block each line that starts with `$ ` is
a command, which must exit 0 or as its comment `# exit N` says; the lines after it must appear in
its output in that order, with `...` for anything left out.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import verifier

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
pages = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.fixture
def shell(tmp_path):
    for folder in ("examples", "certificates", "verifier/checker"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = {**os.environ, "PATH": path, "COLUMNS": "100"}

    def run(command):
        return subprocess.run(
            ["bash", "-c", command],
            cwd=tmp_path,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    return run


def first_missing(shown, output):
    """Line breaks and runs of spaces do not count, since they follow the terminal."""
    rest = " ".join(output.split())
    for piece in re.split(r"\n|\.\.\.", shown):
        if wanted := " ".join(piece.split()):
            _, found, rest = rest.partition(wanted)
            if not found:
                return wanted
    return None


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "console")], ids=lambda p: p.name)
def test_commands(page, shell):
    for block in blocks(page, "console"):
        for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            if "geng" in command and not (shutil.which("geng") or shutil.which("nauty-geng")):
                continue
            done = shell(command)
            code = re.search(r"# exit (\d+)", command)
            assert done.returncode == int(code[1] if code else 0), f"{command}\n{done.stdout}"
            assert first_missing(shown, done.stdout) is None, f"{command}\n{done.stdout}"


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_snippets(page, shell, tmp_path):
    (tmp_path / "snippets.py").write_text("\n".join(blocks(page, "python")))
    done = shell("python snippets.py")
    assert done.returncode == 0, done.stdout


@pages
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_the_reference_names_everything_public():
    reference = (ROOT / "docs" / "python.md").read_text()
    assert all(getattr(verifier, name) for name in verifier.__all__)
    assert [name for name in verifier.__all__ if not re.search(rf"`{name}\b", reference)] == []
