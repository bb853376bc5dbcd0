"""Reads the manual's pages, and runs their Python examples."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
_FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_PROMISED = re.compile(r"^\s*print\(.*\)  # (.+)$", re.MULTILINE)


def blocks(page):
    """The language and the text of each fenced block."""
    return _FENCED.findall(page.read_text("utf-8"))


def prose(page):
    return _FENCED.sub("", page.read_text("utf-8"))


def run_python(code, names, capsys):
    """A comment after a `print` promises what it prints."""
    exec(code, names)
    printed = capsys.readouterr().out.splitlines()
    assert [line for line in _PROMISED.findall(code) if line not in printed] == [], printed
