"""Finds the issuers of the documents in hand among a question's words."""

import re
from collections.abc import Sequence

from clairfin.documents.model import Document
from clairfin.finance.periods import time_order
from clairfin.finance.relative import Present
from clairfin.library import Entry
from clairfin.library.issuers import Issuers, Mention, is_possessive, names_of, owners, tokens
from clairfin.library.shelf import Shelf

COVER_PASSAGES = 12
OWN_NAME_SHARE = 0.04
"""A name on the cover, or in this share of the passages, is the issuer's own, whatever its profile says."""
_OWNED = re.compile(r"(?i)\b(?:did|does|for|at)\s+$")
_SHORT_FORM = re.compile(r"\b[A-Z][A-Za-z&]{1,3}[A-Z]\b")
_OWNER_BEFORE = re.compile(r"\b(?:does|did|has|have)\s+$", re.IGNORECASE)


def issuers_of(entries: Sequence[Entry]) -> Issuers:
    return Issuers(
        {entry.id: names_of(entry.profile.issuer, entry.name.rpartition("/")[2]) for entry in entries}
    )


def present_of(entries: Sequence[Entry]) -> Present:
    """Where the latest of these reports stands."""
    dated = [(entry.profile.period, entry.profile.calendar) for entry in entries if entry.profile.period]
    return Present(*max(dated, key=lambda each: time_order(*each))) if dated else Present()


def issuer_spans(text: str, entries: Sequence[Entry]) -> list[tuple[int, int, tuple[str, ...]]]:
    """Where a text names each issuer, with its documents if there are others' too."""
    several = len(set(issuers_of(entries).issuer.values())) > 1
    return [
        (each.start, each.end, tuple(sorted(each.ids)) if several else ())
        for each in find_issuers(text, entries)
    ]


def find_issuers(text: str, entries: Sequence[Entry]) -> list[Mention]:
    """The runs of words that name an issuer, left to right."""
    found = [
        mention
        for mention in issuers_of(entries).mentions(text)
        if mention.capital
        or text[1:].islower()
        or is_possessive(text, mention.end)
        or (mention.whole and " " in text[mention.start : mention.end])
    ]
    for short in _SHORT_FORM.finditer(text):
        owns = is_possessive(text, short.end()) or _OWNER_BEFORE.search(text, 0, short.start())
        ids = frozenset(entry.id for entry in entries if _abbreviates(short[0], entry.profile.issuer))
        if owns and ids and not any(each.start <= short.start() < each.end for each in found):
            found.append(Mention(short.start(), short.end(), ids, whole=False))
    return sorted(found, key=lambda mention: mention.start)


def strangers_in(question: str, shelf: Shelf) -> list[str]:
    """The names that a question asks of, as in "Acme's" or "did Acme", which are no document's issuer."""
    held = find_issuers(question, shelf.entries)
    names = [
        question[start:end]
        for start, end in owners(question)
        if is_possessive(question, end) or _OWNED.search(question, 0, start)
        if question[start].isupper() and not any(each.start < end and start < each.end for each in held)
    ]
    return [
        name for name in names if not any(_is_about(name, shelf.document(each.id)) for each in shelf.entries)
    ]


def _is_about(name: str, document: Document) -> bool:
    naming = [name.split()[0].lower() in passage.text.lower() for passage in document.passages]
    on_cover = document.pages is not None and any(naming[:COVER_PASSAGES])
    return on_cover or sum(naming) > max(OWN_NAME_SHARE * len(naming), COVER_PASSAGES)


def _abbreviates(short: str, issuer: str) -> bool:
    """Whether a name has a short form's letters in order, as "Acme Express" has those of "ACEX"."""
    name = "".join(token.word for token in tokens(issuer) if token.word != "the")
    letters = iter(name)
    return name[:1] == short[0].lower() and all(
        letter in letters for letter in short.lower().replace("&", "")
    )
