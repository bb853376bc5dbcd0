"""Finds the issuers of the documents in hand among a question's words."""

import re
from collections.abc import Sequence

from clairfin.library import Entry
from clairfin.library.issuers import Issuers, Mention, is_possessive, names_of, tokens

_SHORT_FORM = re.compile(r"\b[A-Z][A-Za-z&]{1,3}[A-Z]\b")
_OWNER_BEFORE = re.compile(r"\b(?:does|did|has|have)\s+$", re.IGNORECASE)


def issuers_of(entries: Sequence[Entry]) -> Issuers:
    return Issuers(
        {entry.id: names_of(entry.profile.issuer, entry.name.rpartition("/")[2]) for entry in entries}
    )


def each_issuer(entries: Sequence[Entry]) -> tuple[tuple[str, ...], ...]:
    """The documents' ids, issuer by issuer."""
    issuer = issuers_of(entries).issuer
    return tuple(
        tuple(e.id for e in entries if issuer[e.id] == each) for each in dict.fromkeys(issuer.values())
    )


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


def _abbreviates(short: str, issuer: str) -> bool:
    """Whether a name has a short form's letters in order, as "Acme Express" has those of "ACEX"."""
    name = "".join(token.word for token in tokens(issuer) if token.word != "the")
    letters = iter(name)
    return name[:1] == short[0].lower() and all(
        letter in letters for letter in short.lower().replace("&", "")
    )
