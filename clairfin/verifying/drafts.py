"""Reads a draft. Typed text is laid out as it looks, which is not always what Markdown makes of it."""

import re
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from clairfin.documents.formats.decoding import text_of
from clairfin.documents.model import Document
from clairfin.documents.reading import read_document
from clairfin.errors import InputError

LONGEST_DRAFT = 200_000
SHORTEST_WRAPPED_LINE = 50
BULLETS = "•◦▪●○■‣⁃"
_BULLET = re.compile(rf"^(\s*)(?:[{BULLETS}·]|[–—](?=\s))\s*")
_TABBED = re.compile(r"\S.*\t.*\S|^\t.*\d")
_LIST_NUMBER = re.compile(r"^(\s*(?:\d+[.)]|[-*+]))\t")


def draft_in(path: Path, name: str) -> Document:
    draft = read_document(path, name=name)
    _check_length(sum(len(passage.text) for passage in draft.passages))
    if draft.problems and not (draft.passages or draft.tables):
        raise InputError(f"{name} could not be read. {draft.problems[0].message}")
    return draft_from(text_of(path, name), name) if path.suffix.lower() in (".md", ".markdown") else draft


def draft_from(text: object, name: str = "The draft") -> Document:
    if not isinstance(text, str) or not text.strip():
        raise InputError("The draft is empty. Give the text to check.")
    _check_length(len(text))
    with TemporaryDirectory() as folder:
        path = Path(folder, "draft.md")
        path.write_text(_as_markdown(text), encoding="utf-8", errors="replace")
        return read_document(path, name=name)


def _check_length(characters: int) -> None:
    if characters > LONGEST_DRAFT:
        raise InputError(f"The draft is over {LONGEST_DRAFT:,} characters. Check it in parts.")


def _as_markdown(text: str) -> str:
    lines = [_LIST_NUMBER.sub(r"\1 ", _BULLET.sub(r"\1- ", line)) for line in text.splitlines()]
    runs = groupby(lines, lambda line: "|" not in line and bool(_TABBED.search(line)))
    text = "\n".join(line for tabbed, run in runs for line in (_table(list(run)) if tabbed else run))
    # A short line is a heading or an item, and is not wrapped onto the next.
    return re.sub(rf"(?m)^([^\n|]{{1,{SHORTEST_WRAPPED_LINE}}})\n(?=[A-Z*][^\n|]*$)", "\\1\n\n", text)


def _table(lines: list[str]) -> list[str]:
    rows = [line.rstrip().split("\t") for line in lines]
    if len(rows) == 1:
        return [" ".join(rows[0]).strip()]
    width = max(map(len, rows))
    # A header is often pasted without its empty corner.
    rows[:1] = [[""] * (width - len(rows[0])) + rows[0], ["---"] * width]
    return ["", *(f"| {' | '.join(row)} |" for row in rows), ""]
