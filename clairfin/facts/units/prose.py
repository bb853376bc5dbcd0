"""Under "amounts in millions", some reports write "$241" in their sentences too. Most do not."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from clairfin.documents.model import Document
from clairfin.facts.model import Line
from clairfin.facts.units.declared import Declarations, Declared
from clairfin.finance.quantities import decimals_of
from clairfin.finance.units import SCALE_FACTORS

FEWEST_BARE = 3
BARE_TO_NAMED = 3
NEARBY_PASSAGES = 50
_TABLES_ONLY = re.compile(r"\btab(?:ular|les?)\b|\bnearest\b", re.IGNORECASE)
_PRICE_BEFORE = re.compile(r"\b(?:per|prices?|par value)\b", re.IGNORECASE)
_PRICE_AFTER = re.compile(r"(?:per|an?|each|par)\b|/", re.IGNORECASE)
_WRITTEN_OUT = 10_000
"""A round figure of this size, such as "$250,000", is in whole units."""


def prose_scales(
    document: Document, declarations: Declarations, lines: Sequence[Line]
) -> dict[str, Declared]:
    """By Fact. A declaration reaches the prose only where most amounts nearby leave out their scale."""
    bare: list[tuple[int, str, Declared]] = []
    named: list[int] = []
    for line in lines:
        fact = line.facts[0]
        if not line.sentence or not fact.unit.currency or fact.unit.measure:
            continue
        index = int(line.item[1:])
        declared = declarations.at(index + 1, document.passages[index].place.page)
        if declared is None or declared.source == "text" or _TABLES_ONLY.search(declared.words):
            continue
        if not fact.unit.scale:
            bare += [] if _is_whole(line) else [(index, fact.id, declared)]
        elif 1 < SCALE_FACTORS[fact.unit.scale] <= SCALE_FACTORS["million"]:
            named.append(index)
    places = [index for index, *_ in bare]
    return {
        id: declared
        for index, id, declared in bare
        if _near(places, index) >= max(FEWEST_BARE, BARE_TO_NAMED * _near(named, index))
    }


def _near(places: list[int], index: int) -> int:
    return bisect_right(places, index + NEARBY_PASSAGES) - bisect_left(places, index - NEARBY_PASSAGES)


def _is_whole(line: Line) -> bool:
    value = abs(line.facts[0].value)
    priced = _PRICE_BEFORE.search(line.above) or _PRICE_AFTER.match(line.across)
    return bool(priced) or decimals_of(value) >= 2 or (value >= _WRITTEN_OUT and not value % 1000)
