"""What a PDF records of itself."""

from datetime import date
from typing import Any

from clairfin.documents.profile.clues import Metadata


def metadata_of(document: Any) -> Metadata:
    title, author, created = (_value(document, key) for key in ("Title", "Author", "CreationDate"))
    try:
        return Metadata(title, author, date.fromisoformat(created.removeprefix("D:")[:8]))
    except ValueError:
        return Metadata(title, author)


def _value(document: Any, key: str) -> str:
    try:
        return str(document.get_metadata_value(key))
    except UnicodeDecodeError:
        return ""
