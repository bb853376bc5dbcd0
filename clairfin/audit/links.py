"""Records where each figure stands in a statement, as the statement is written.

A figure is written with a mark after it, which survives being joined into sentences. `unlinked` then turns
the marks into offsets. A mark is in private-use characters, so no search for words or digits finds it.
"""

import re
from collections.abc import Iterable

from clairfin.audit.naming import dated
from clairfin.audit.results import Unfounded
from clairfin.finance.quantities import format_quantity
from clairfin.state.evidence import Evidence
from clairfin.state.ledger import Link, Result

_PRIVATE_USE = 0xF0000
_MARK = re.compile("\ufdd0([\U000f0000-\U000f00ff]+)\ufdd1")


def linked(text: str, source: Result | Evidence) -> str:
    if isinstance(source, Evidence):
        link = Link(start=0, end=len(text), evidence=source.id)
    elif source.arithmetic:
        link = Link(start=0, end=len(text), formula=source.formula)
    else:
        link = Link(start=0, end=len(text), evidence=source.evidence_ids[0])
    spelled = "".join(chr(_PRIVATE_USE + byte) for byte in link.model_dump_json().encode())
    return f"{text}\ufdd0{spelled}\ufdd1"


def linked_figure(source: Result | Evidence) -> str:
    if source.quantity is None:
        raise Unfounded("A comparison stands where a figure is needed.")
    return linked(format_quantity(source.quantity), source)


def linked_and_dated(evidence: Evidence) -> str:
    return dated(evidence, linked_figure(evidence) if evidence.quantity else linked(evidence.quote, evidence))


def with_quotations_linked(text: str, quotations: Iterable[Evidence]) -> str:
    """Words that the text has twice are left alone, since either may be the quotation."""
    for piece in quotations:
        if (quote := piece.quote.strip()) and text.count(quote) == 1:
            text = text.replace(quote, linked(quote, piece))
    return text


def without_links(text: str) -> str:
    return _MARK.sub("", text)


def distinct(texts: Iterable[str]) -> list[str]:
    """The first of those that read alike."""
    firsts: dict[str, str] = {}
    for text in texts:
        firsts.setdefault(without_links(text), text)
    return list(firsts.values())


def unlinked(text: str) -> tuple[str, list[Link]]:
    plain, *rest = _MARK.split(text)
    links: list[Link] = []
    for spelled, after in zip(rest[::2], rest[1::2], strict=True):
        link = Link.model_validate_json(bytes(ord(each) - _PRIVATE_USE for each in spelled))
        start = len(plain) - link.end
        if start >= (links[-1].end if links else 0):
            links.append(link.but(start=start, end=len(plain)))
        plain += after
    return plain, links
