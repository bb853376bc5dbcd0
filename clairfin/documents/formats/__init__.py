"""Readers for formats without fixed pages.

To add a format, write a module here whose `read(path, name)` gives a `Flow`, and list it in READERS.
`markdown` is the shortest example.
"""

from importlib import import_module
from pathlib import Path

from clairfin.documents.left_out import PICTURES
from clairfin.documents.model import Document
from clairfin.errors import DocumentError

READERS = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".docx", ".docm", ".dotx", ".dotm"), "word"),
    **dict.fromkeys((".pptx", ".pptm", ".ppsx", ".ppsm", ".potx"), "slides"),
    **dict.fromkeys((".xlsx", ".xlsm"), "workbook"),
    **dict.fromkeys((".csv", ".tsv"), "delimited"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    ".txt": "text",
}
"""The module for each suffix. It is imported on first use, since its libraries are slow to load."""


def read_flowing(path: Path, suffix: str, name: str | None = None) -> Document:
    """`name` stands for the file in messages."""
    from clairfin.documents.formats.flow import assemble

    name = name or path.name
    flow = import_module(f"{__name__}.{READERS[suffix]}").read(path, name)
    document = assemble(flow)
    explained = flow.problems or flow.left_out.places.keys() - {PICTURES}
    if not (document.passages or document.tables or document.charts or explained):
        raise DocumentError(f"{name} holds no text. If it holds only pictures, save it as PDF.")
    return document
