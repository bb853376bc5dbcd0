"""Markdown, by way of HTML."""

from pathlib import Path

from markdown import markdown

from clairfin.documents.formats.decoding import text_of
from clairfin.documents.formats.flow import Flow
from clairfin.documents.formats.html import read_markup


def read(path: Path, name: str) -> Flow:
    return read_markup(
        markdown(_tables_apart(text_of(path, name)), extensions=["tables", "fenced_code"]), name
    )


def _tables_apart(text: str) -> str:
    """GitHub accepts a table right under a line of text. The converter needs an empty line between them."""
    lines = text.splitlines()
    for index in reversed(range(1, len(lines))):
        if "|" in lines[index] and "-" in lines[index] and not lines[index].strip("|-: \t"):
            lines.insert(index - 1, "")
    return "\n".join(lines)
