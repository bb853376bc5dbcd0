"""Under "amounts in millions", some reports write "$241" in their sentences too. Most do not."""

import re
from collections import Counter
from collections.abc import Sequence

from clairfin.documents.model import Document
from clairfin.facts.model import Line
from clairfin.facts.units.declared import Declarations, Declared
from clairfin.finance.quantities import decimals_of
from clairfin.finance.units import SCALE_FACTORS

FEWEST_BARE = 3
_TABLES_ONLY = re.compile(r"\btab(?:ular|les?)\b|\bnearest\b", re.IGNORECASE)
_PRICE_BEFORE = re.compile(r"\b(?:per|prices?|par value)\b", re.IGNORECASE)
_PRICE_AFTER = re.compile(r"(?:per|an?|each|par)\b|/", re.IGNORECASE)
_WRITTEN_OUT = 10_000
"""A round figure of this size, such as "$250,000", is in whole units."""


def prose_scales(
    document: Document, declarations: Declarations, lines: Sequence[Line]
) -> dict[str, Declared]:
    """By Fact. A declaration reaches the prose only if most amounts under it leave out their scale."""
    bare: dict[str, Declared] = {}
    named: Counter[Declared] = Counter()
    for line in lines:
        fact = line.facts[0]
        if not line.sentence or not fact.unit.currency or fact.unit.measure:
            continue
        index = int(line.item[1:])
        declared = declarations.at(index + 1, document.passages[index].place.page)
        if declared is None or _TABLES_ONLY.search(declared.words) or declared.source == "text":
            continue
        if fact.unit.scale:
            named[declared] += 1 < SCALE_FACTORS[fact.unit.scale] <= SCALE_FACTORS["million"]
        elif not _is_whole(line):
            bare[fact.id] = declared
    counts = Counter(bare.values())
    return {id: each for id, each in bare.items() if counts[each] >= max(FEWEST_BARE, 2 * named[each])}


def _is_whole(line: Line) -> bool:
    value = abs(line.facts[0].value)
    priced = _PRICE_BEFORE.search(line.above) or _PRICE_AFTER.match(line.across)
    return bool(priced) or decimals_of(value) >= 2 or (value >= _WRITTEN_OUT and not value % 1000)
