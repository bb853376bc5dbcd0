"""The text of a file."""

import logging
from pathlib import Path

from bs4 import UnicodeDammit

from clairfin.errors import DocumentError

# It warns of each byte that it replaces, and the replacement shows in the text anyway.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def text_of(path: Path, name: str) -> str:
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if text is None or "\0" in text:
        raise DocumentError(f"{name} does not hold text. Check its extension, or save it again as UTF-8.")
    return text
