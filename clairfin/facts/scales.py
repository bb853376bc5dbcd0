"""A figure printed with no scale takes the one that the report gives the same figures elsewhere."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from clairfin.facts.model import Fact, Line
from clairfin.finance.quantities import in_units, leeway
from clairfin.finance.terms import terms
from clairfin.finance.units import SCALE_FACTORS, same_currency

TELLING_DIGITS = 3
"""Fewer digits than this come up again by chance."""
FEWEST_WITNESSES = 2
LEAST_AGREEMENT = 0.8
_MULTIPLES = ("thousand", "million", "billion", "lakh", "crore")
_NOT_AN_AMOUNT = re.compile(
    r"(?i)\bper\b|\bEPS\b|price|ratio|rate\b|margin|%|percent|number|\bshares\b|\bdays\b|\byears\b|\bnotes?$"
)


def with_scales(lines: Sequence[Line]) -> list[Line]:
    witnesses = _Witnesses(lines)
    votes: dict[object, dict[Decimal, str]] = defaultdict(dict)
    for line in lines:
        for fact in filter(_is_unscaled, line.facts):
            for scale in witnesses.scales_of(fact, line):
                for group in _groups(line, scale):
                    votes[group][abs(fact.value)] = scale
    agreed = {group: scale for group, seen in votes.items() if (scale := _agreed(seen, group))}
    return [_scaled(line, agreed) for line in lines]


def _is_unscaled(fact: Fact) -> bool:
    return not (fact.unit.scale or fact.unit.measure or fact.error)


def _groups(line: Line, scale: str) -> list[tuple[str, ...]]:
    """A multiple holds for a whole table, and a percentage for one row. A sentence speaks for no other."""
    if line.sentence:
        return [(line.facts[0].id,)]
    return [(line.item, line.above, line.own, line.across)] if scale == "percent" else [(line.item, "")]


def _agreed(seen: dict[Decimal, str], group: object) -> str:
    scale, count = Counter(seen.values()).most_common(1)[0]
    long = any(len(value.as_tuple().digits) > TELLING_DIGITS for value in seen)
    enough = count >= FEWEST_WITNESSES or (
        scale == "percent" or (long and isinstance(group, tuple) and len(group) == 1)
    )
    return scale if enough and count >= LEAST_AGREEMENT * len(seen) else ""


def _scaled(line: Line, agreed: dict[object, str]) -> Line:
    scale = agreed.get(_groups(line, "percent")[0])
    if scale is None and not _NOT_AN_AMOUNT.search(f"{line.above} {line.own} {line.across}"):
        scale = agreed.get(_groups(line, "")[0])
    if scale is None:
        return line
    facts = (
        replace(fact, unit=replace(fact.unit, scale=scale), scaled_by="twin")
        if _is_unscaled(fact) and not (scale == "percent" and fact.unit.currency)
        else fact
        for fact in line.facts
    )
    return replace(line, facts=tuple(facts))


class _Witnesses:
    """The figures that have a scale, by the words of their labels."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._exact: dict[Decimal, list[tuple[Line, Fact]]] = defaultdict(list)
        self._rounded: dict[str, list[tuple[Line, Fact]]] = defaultdict(list)
        for line in lines:
            for fact in (each for each in line.facts if each.unit.scale and not each.error):
                self._exact[abs(fact.value)].append((line, fact))
                if line.sentence and fact.unit.scale in _MULTIPLES and fact.unit.currency:
                    self._rounded[f"{abs(fact.value):e}"[:3]].append((line, fact))

    def scales_of(self, fact: Fact, line: Line) -> Iterator[str]:
        """The scales at which the same figure stands, under like words, in other exhibits."""
        digits = len(fact.value.normalize().as_tuple().digits)
        named = set(terms(f"{line.own} {line.across}")) - {"total", "net"}

        def alike(other: Line) -> bool:
            return other.item != line.item and not named.isdisjoint(terms(f"{other.own} {other.across}"))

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
            for other, witness in self._rounded.get(f"{abs(fact.value):e}"[:3], ()):
                reach = leeway(witness.quantity) * SCALE_FACTORS[witness.unit.scale]
                for scale in ("", *_MULTIPLES[:2]) if alike(other) else ():
                    if abs(abs(fact.value) * SCALE_FACTORS[scale] - abs(in_units(witness.quantity))) <= reach:
                        yield scale
