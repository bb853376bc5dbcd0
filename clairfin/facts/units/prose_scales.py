"""Under "amounts in millions", some reports write "$241" in their sentences too. Most do not."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from decimal import Decimal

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
_ROUND = 500
_OF_ONE_PERSON = re.compile(
    r"\b(?:each|every|retainer|salary|stipend|allowance|annual fee|threshold"
    r"|deductible|individual|participant)\b",
    re.IGNORECASE,
)
_OF_THE_WHOLE = re.compile(
    r"\b(?:revenues?|sales|turnover|(?:net|operating) (?:income|profit|loss)|EBITDA|total \w+|net debt)\b",
    re.IGNORECASE,
)


def prose_scales(
    document: Document, declarations: Declarations, lines: Sequence[Line]
) -> dict[str, Declared]:
    """By Fact. A declaration reaches the prose only where most amounts nearby leave out their scale."""
    bare: list[tuple[int, Line, Declared]] = []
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
            bare += [] if _is_whole(line) else [(index, line, declared)]
        elif 1 < SCALE_FACTORS[fact.unit.scale] <= SCALE_FACTORS["million"]:
            named.append(index)
    places = [index for index, *_ in bare]
    largest = _largest_amount(document, [line for _, line, _ in bare]) if bare else 0

    def takes_scale(index: int, line: Line) -> bool:
        value, of_the_whole = abs(line.facts[0].value), _OF_THE_WHOLE.search(line.own)
        if _is_round(value) and value > largest and not of_the_whole:
            return False  # In the declared scale, a fee of "$7,500" would exceed all else in the report.
        fewest = 1 if of_the_whole else FEWEST_BARE
        return _near(places, index) >= max(fewest, BARE_TO_NAMED * _near(named, index))

    return {line.facts[0].id: declared for index, line, declared in bare if takes_scale(index, line)}


def _is_round(value: Decimal) -> bool:
    return value > _ROUND and not value % _ROUND


def _largest_amount(document: Document, bare: Sequence[Line]) -> Decimal:
    cells = (cell for table in document.tables for cell in table.cells if cell.amount == "scalable")
    in_prose = (line.facts[0].value for line in bare if not _is_round(abs(line.facts[0].value)))
    return max(map(abs, (*(cell.value for cell in cells if cell.value), *in_prose)), default=Decimal(0))


def _near(places: list[int], index: int) -> int:
    return bisect_right(places, index + NEARBY_PASSAGES) - bisect_left(places, index - NEARBY_PASSAGES)


def _is_whole(line: Line) -> bool:
    value = abs(line.facts[0].value)
    priced = _PRICE_BEFORE.search(line.above) or _PRICE_AFTER.match(line.across)
    personal = _is_round(value) and _OF_ONE_PERSON.search(f"{line.above} {line.across}")
    return bool(priced or personal) or decimals_of(value) >= 2 or (value >= _WRITTEN_OUT and not value % 1000)
