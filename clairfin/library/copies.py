"""Keeps a draft from being its own evidence, as any copy of it in the library would be."""

import re
from collections.abc import Collection, Sequence

from clairfin.documents.model import Document
from clairfin.errors import InputError
from clairfin.library.catalog import Entry
from clairfin.library.library import Library
from clairfin.notices import notify

LEAST_SHARE_ALIKE = 0.9
"""Of all the words in either. A copy in another format differs a little, and so does an earlier version."""
SAMPLES, WORDS_IN_A_SAMPLE = 3, 12
FEWEST_WORDS_ON_A_PAGE = 10
_WORD = re.compile(r"\w+(?:[.,]\d+)*")


def apart_from(
    draft: Document, name: str, library: Library, entries: Sequence[Entry], files: Collection[str] = ()
) -> Sequence[Entry]:
    """The entries that are no copy of it. `files` are its hash and its source, which tell a copy too."""
    words = _words(draft)
    same_file = {
        each.id for each in library.listing().sources.values() if {each.sha256, each.source} & {*files}
    }
    searched = entries or [each for each in library.entries() if not library.own_kind(each.id)]
    copies = [each for each in searched if each.id in same_file or _reads_the_same(each, words, library)]
    others = [entry for entry in entries if entry not in copies]
    names = ", ".join(entry.name for entry in copies)
    if copies and not others:
        raise InputError(
            f"{name} is in the library as {names}, and would be checked against itself. "
            "Choose the reports to check it against."
        )
    if copies:
        notify(f"Skipped as a copy of the draft: {names}")
    return others


def _reads_the_same(entry: Entry, words: set[str], library: Library) -> bool:
    """A report that the draft only quotes has many more words. Few documents need be loaded to tell."""
    if not words or (entry.pages or 0) > 1 + len(words) / FEWEST_WORDS_ON_A_PAGE:
        return False
    rarest = sorted(words, key=lambda word: (-len(word), word))[: SAMPLES * WORDS_IN_A_SAMPLE]
    if not any(library.may_print(entry.id, rarest[first::SAMPLES]) for first in range(SAMPLES)):
        return False
    held = _words(library.document(entry.id))
    return len(words & held) >= LEAST_SHARE_ALIKE * len(words | held)


def _words(document: Document) -> set[str]:
    texts = [passage.text for passage in document.passages]
    for table in document.tables:
        texts += [
            table.stub,
            *(text for cell in table.cells for text in (*cell.row, *cell.column, cell.text)),
        ]
    return set(_WORD.findall(" ".join(texts).lower()))
