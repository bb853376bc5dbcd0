"""Whether two printed figures differ, and by how much."""

from decimal import Decimal

from clairfin.finance.quantities import Quantity, in_units, leeway, with_value
from clairfin.finance.units import RATE_SCALES, SCALE_FACTORS, same_currency
from clairfin.revisions.edition import Edition

NOTABLE_SHARE = 0.01
"""A restatement of this share of revenue has a size of 1."""


def comparable(old: Quantity, new: Quantity) -> bool:
    currencies = old.unit.currency, new.unit.currency
    rates = (old.unit.scale in RATE_SCALES) == (new.unit.scale in RATE_SCALES)
    return rates and (not all(currencies) or same_currency(*currencies))


def same_size(old: Quantity, new: Quantity) -> bool:
    """But for sign, scale and rounding. The same digits are one figure, whatever scale each was read in."""
    if abs(old.value) == abs(new.value):
        return True
    steps = [in_units(with_value(each, leeway(each))) for each in (old, new)]
    gap = abs(abs(in_units(old)) - abs(in_units(new)))
    return gap <= max(steps)


def nearness(old: Quantity, new: Quantity) -> float:
    """The smaller size over the larger."""
    smaller, larger = sorted(abs(in_units(each)) for each in (old, new))
    return 1.0 if same_size(old, new) else float(smaller / larger)


def difference(old: Quantity, new: Quantity) -> Decimal:
    """In the new one's scale. A scale that only one report states is that of both, if the digits are near."""
    scaled = in_units(old) / SCALE_FACTORS[new.unit.scale]
    readings = [scaled] if old.unit.scale and new.unit.scale else [scaled, old.value]
    return min((new.value - each for each in readings), key=abs)


def restatement_size(gap: Decimal, new: Quantity, edition: Edition) -> float:
    """Money is set against revenue. A rate, a count or an amount a share is set against itself."""
    share = edition.share(with_value(new, gap))
    if share is None:
        return float(abs(gap) / max(abs(new.value), abs(new.value - gap), abs(gap)))
    return share / NOTABLE_SHARE
