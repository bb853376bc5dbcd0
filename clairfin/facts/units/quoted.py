"""The scale of a table that states none, from the figures that the prose around it quotes."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal

from clairfin.facts.model import Fact
from clairfin.finance.quantities import in_units, leeway
from clairfin.finance.units import SCALE_FACTORS

_SCALES = ("", "thousand", "million", "billion")
_MIN_DIGITS = 4
"""Prose and table must share this many significant digits in all, or three in one figure."""
_TELLING_DIGITS = 3
_MANY_AMOUNTS = 20
"""Among more than these, chance alone matches one digit more."""


def quoted_scale(quoted: Iterable[Fact], amounts: Iterable[Decimal]) -> str | None:
    """Prose that calls a cell of 1,389 "$1.4 million" shows thousands. None where it settles nothing."""
    sizes = sorted(set(map(abs, amounts)))
    digits: Counter[str] = Counter()
    telling = set()
    for fact in {(abs(each.value), each.unit.scale): each for each in quoted}.values():
        size, reach = abs(in_units(fact.quantity)), leeway(fact.quantity) * SCALE_FACTORS[fact.unit.scale]
        significant = len(fact.value.normalize().as_tuple().digits) - (len(sizes) > _MANY_AMOUNTS)
        for scale in _SCALES if significant > 1 else ():
            at = bisect_left(sizes, (size - reach) / SCALE_FACTORS[scale])
            if at < len(sizes) and sizes[at] * SCALE_FACTORS[scale] <= size + reach:
                digits[scale] += significant
                if significant >= _TELLING_DIGITS:
                    telling.add(scale)
    (best, most), (_, second) = [*digits.most_common(2), ("", 0), ("", 0)][:2]
    return best if most > 2 * second and (best in telling or most >= _MIN_DIGITS) else None
