"""A figure printed with no scale takes the one that the report gives the same figures elsewhere."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache

from clairfin.documents.model import Cell
from clairfin.facts.model import Fact, Line
from clairfin.facts.units.declared import Declared
from clairfin.finance.quantities import decimals_of, in_units, leeway
from clairfin.finance.terms import terms
from clairfin.finance.units import SCALE_FACTORS, Unit, same_currency

TELLING_DIGITS = 3
"""Fewer digits than this come up again by chance."""
FEWEST_WITNESSES = 2
FIGURES_A_WITNESS = 40
"""A table needs one witness more for each so many figures, as chance finds more in it."""
LEAST_AGREEMENT = 0.8
FEWEST_MIXED = 3
_TOO_LARGE = {"thousand": 10**9, "million": 10**7, "billion": 10**6}
"""A table with such a figure is in a smaller scale, whatever digits it shares with others."""
_Group = tuple[str, ...]
_MULTIPLES = ("thousand", "million", "billion", "lakh", "crore")
_NOT_AN_AMOUNT = re.compile(
    r"(?i)\bper\b|\bEPS\b|price|ratio|rate\b|margin|%|percent|number|\bshares\b|\bdays\b|\byears\b|\bnotes?$"
)


def twin_scales(lines: Sequence[Line], cells: Mapping[str, Cell]) -> dict[str, Declared]:
    """By Fact. `cells` has the cell of each Fact that is in a table."""
    witnesses = _Witnesses(lines)
    votes: dict[_Group, dict[Decimal, str]] = defaultdict(dict)
    bare: dict[str, list[Decimal]] = defaultdict(list)
    witnessed: set[int] = set()
    for line in lines:
        for fact in filter(_is_unscaled, line.facts):
            bare[line.item].append(abs(fact.value))
            for scale in witnesses.scales_of(fact, line):
                votes[_group(line, scale)][abs(fact.value)] = scale
                witnessed.add(id(line))
    # In a table that gives some rows their scale, the others vary, and each needs its own witness.
    scaled = Counter(line.item for line in lines if line.facts[0].unit.scale in _MULTIPLES)
    agreed = {
        group: scale for group, seen in votes.items() if (scale := _agreed(seen, group, bare[group[0]]))
    }
    return {
        fact.id: Declared(Unit(scale), "twin")
        for line in lines
        if scaled[line.item] < FEWEST_MIXED or id(line) in witnessed
        for fact in filter(_is_unscaled, line.facts)
        if (scale := _scale_of(fact, line, cells.get(fact.id), agreed))
    }


def _is_unscaled(fact: Fact) -> bool:
    return not (fact.unit.scale or fact.unit.measure or fact.error)


def _group(line: Line, scale: str) -> _Group:
    """A multiple holds for a whole table, and a percentage for one row. A sentence speaks for no other."""
    if line.sentence:
        return (line.facts[0].id,)
    return (line.item, line.above, line.own, line.across) if scale == "percent" else (line.item, "")


def _agreed(seen: dict[Decimal, str], group: _Group, bare: list[Decimal]) -> str:
    """`bare` has all the figures in the group's table that lack a scale."""
    scale, count = Counter(seen.values()).most_common(1)[0]
    if scale in _TOO_LARGE and max(bare, default=0) >= _TOO_LARGE[scale]:
        return ""
    long = any(len(value.as_tuple().digits) > TELLING_DIGITS for value in seen)
    enough = count >= FEWEST_WITNESSES + len(bare) // FIGURES_A_WITNESS or (
        scale == "percent" or (long and len(group) == 1)
    )
    return scale if enough and count >= LEAST_AGREEMENT * len(seen) else ""


def _scale_of(fact: Fact, line: Line, cell: Cell | None, agreed: dict[_Group, str]) -> str:
    if cell and cell.concept:
        return ""
    if scale := agreed.get(_group(line, "percent")):
        unlike_rate = fact.unit.currency or not decimals_of(fact.value)
        barred = unlike_rate if scale == "percent" else _is_no_amount(fact, line, cell)
        return "" if barred else scale
    scale = agreed.get(_group(line, ""), "")
    return "" if not scale or _is_no_amount(fact, line, cell) else scale


def _is_no_amount(fact: Fact, line: Line, cell: Cell | None) -> bool:
    if cell and (cell.amount != "scalable" or fact.unit.currency):
        return cell.amount != "scalable"
    return bool(_NOT_AN_AMOUNT.search(f"{line.above} {line.own} {line.across}"))


class _Witnesses:
    """The figures that have a scale, by the words of their labels."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._exact: dict[Decimal, list[tuple[Line, Fact]]] = defaultdict(list)
        self._rounded: dict[str, list[tuple[Line, Decimal, Decimal]]] = defaultdict(list)
        for line in lines:
            for fact in (each for each in line.facts if each.unit.scale and not each.error):
                self._exact[abs(fact.value)].append((line, fact))
                if line.sentence and fact.unit.scale in _MULTIPLES and fact.unit.currency:
                    self._rounded[_leading(fact)].append((line, *_range(fact)))

    def scales_of(self, fact: Fact, line: Line) -> Iterator[str]:
        """The scales at which the same figure stands, under like words, in other exhibits."""
        digits = len(fact.value.normalize().as_tuple().digits)

        def alike(other: Line) -> bool:
            named = _naming_words(line.own, line.across)
            return other.item != line.item and not named.isdisjoint(_naming_words(other.own, other.across))

        for other, witness in self._exact.get(abs(fact.value), ()):
            scale = witness.unit.scale
            if scale == "percent" and not fact.unit.currency and fact.value % 1 and not line.sentence:
                dated = fact.period and witness.period and fact.period.year == witness.period.year
                yield from [scale] if alike(other) and (digits >= TELLING_DIGITS or dated) else []
            elif (
                scale in _MULTIPLES and digits >= TELLING_DIGITS and not witness.unit.measure and alike(other)
            ):
                yield from [scale] if same_currency(fact.unit.currency, witness.unit.currency) else []
        if digits > TELLING_DIGITS and not line.sentence:
            sizes = [(scale, abs(fact.value) * SCALE_FACTORS[scale]) for scale in ("", *_MULTIPLES[:2])]
            for other, least, most in self._rounded.get(_leading(fact), ()):
                yield from (scale for scale, size in sizes if least <= size <= most and alike(other))


def _leading(fact: Fact) -> str:
    return f"{abs(fact.value):e}"[:3]


def _range(fact: Fact) -> tuple[Decimal, Decimal]:
    """The sizes that round to it."""
    size, reach = abs(in_units(fact.quantity)), leeway(fact.quantity) * SCALE_FACTORS[fact.unit.scale]
    return size - reach, size + reach


@lru_cache(maxsize=8192)
def _naming_words(own: str, across: str) -> frozenset[str]:
    return frozenset(terms(f"{own} {across}")) - {"total", "net"}
