"""Keeps a draft as it was given, to hand back with comments, and apart from the reports."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from clairfin.errors import InputError
from clairfin.exports.review.checked import SubmittedDraft
from clairfin.library import Entry, Library
from clairfin.library.copies import apart_from
from clairfin.library.sources import file_identity, sha256_of
from clairfin.verifying.drafts import draft_in


def held_apart(
    given: str | Path, name: str | None, library: Library, entries: Sequence[Entry]
) -> tuple[SubmittedDraft, Sequence[Entry]]:
    """The draft, and those of the entries that are no copy of it."""
    if isinstance(given, str):
        if not given.strip():
            raise InputError("The draft is empty. Give the text to check.")
        with TemporaryDirectory() as folder:
            (path := Path(folder, "draft.md")).write_text(given, encoding="utf-8", errors="replace")
            return held_apart(path, "The draft", library, entries)
    name = name or given.name
    document, source = draft_in(given, name), file_identity(given)
    docx = given.read_bytes() if given.suffix.lower() == ".docx" else None
    draft = SubmittedDraft(document, docx, [source, *library.listing().sources])
    return draft, apart_from(document, name, library, entries, [sha256_of(given), source])
