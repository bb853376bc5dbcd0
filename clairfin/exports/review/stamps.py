"""How a file that was handed back is known again, until someone saves it with edits of their own."""

import io
import zlib
from zipfile import BadZipFile, ZipFile

from clairfin.exports.kinds import Kind

MARK = "clairfin verify"
"""In a DOCX it is an XML comment, which no word processor keeps. In a workbook it is a property."""


def _is_untouched(content: bytes) -> bool:
    try:
        with ZipFile(io.BytesIO(content)) as file:
            if parts := [name for name in file.namelist() if name.startswith("word/comments")]:
                return any(f"<!--{MARK}-->".encode() in file.read(name) for name in parts)
            about, properties = file.read("docProps/app.xml"), file.read("docProps/core.xml")
    # The last is for a part that is encrypted, or packed in an unknown way.
    except (BadZipFile, KeyError, ValueError, EOFError, zlib.error, RuntimeError):
        return False
    # A spreadsheet program keeps the property, but puts its own version in a workbook that it saves.
    return f">{MARK}<".encode() in properties and b"<AppVersion>12.0000<" in about


REVIEW = Kind("a checked draft", _is_untouched, (".docx", ".xlsx"))
