"""Sets a stated figure against one that a report gives, at the draft's precision."""

from dataclasses import replace
from decimal import Decimal
from typing import Literal

from clairfin.finance.bounds import ends_of
from clairfin.finance.quantities import Quantity, leeway, rounded, same_kind
from clairfin.finance.quantities import decimals_of as decimals
from clairfin.finance.units import RATE_SCALES, SCALE_FACTORS, Unit
from clairfin.state.verification import Check, Outcome
from clairfin.verifying import worded_signs

Relation = Literal[
    "agrees", "inexact", "no scale", "loose bound", "sign in doubt", "sign", "scale", "swapped", "differs"
]
DOUBTS: dict[Relation, str] = {
    "inexact": "That is not exact enough to settle it.",
    "no scale": "The source states no scale.",
    "loose bound": "That is far from the bound stated.",
    "sign in doubt": "The source's sign may be a convention of its table.",
}
SLIPS: dict[Relation, str] = {
    "sign": "The draft has its size, with the wrong sign or direction.",
    "scale": "The draft has its digits, in the wrong scale.",
    "swapped": "The draft has two of its digits swapped.",
    "differs": "",
}

ABOUT, NEARLY, ROUNDEST = Decimal("0.02"), Decimal("0.05"), Decimal("0.1")
"""How far off, as a share of it, a hedged figure may be: as a rule, from below, and if it ends in zeros."""
LOOSEST_BOUND = 2
""""More than X" is not taken to vouch for over twice X."""
COARSEST = 50
"""In a stated figure's own rounding: 6% and 7% do not vouch for a rise of 110 basis points."""
WRONG_POWERS = (-6, -3, -2, -1, 1, 2, 3, 6)
_OVER, _UNDER = ("more than", "at least"), ("less than", "at most")


def outcome_of(related: Relation) -> Outcome:
    return "supported" if related == "agrees" else "contradicted" if related in SLIPS else "not_found"


def comparable(check: Check, stated: Unit, found: Unit) -> bool:
    if stated.scale in RATE_SCALES and found.scale in RATE_SCALES:
        points = stated.scale != "percent" or bool(check.whole and check.kind == "change")
        return points == (found.scale != "percent") and same_kind(replace(stated, scale=found.scale), found)
    if stated.scale in RATE_SCALES:
        return found == Unit() and stated.scale == "percent"
    if check.counts and found.currency:
        return False
    return (found.scale not in RATE_SCALES or (stated == Unit() and not check.counts)) and same_kind(
        stated, found
    )


def allowed(stated: Quantity) -> tuple[Decimal, Decimal]:
    """The sizes that an honest writer could have put this way."""
    size, half, sense = abs(stated.value), leeway(stated), stated.hedge.sense if stated.hedge else ""
    if sense in _OVER:
        return size, size * LOOSEST_BOUND
    if sense in _UNDER:
        return (Decimal(0) if stated.unit.scale in RATE_SCALES else size / LOOSEST_BOUND), size
    rough = bool(stated.hedge and stated.hedge.approximate)
    if size and not decimals(stated.value):
        zeros = -decimals(size.normalize())
        if rough:
            half = max(half, min(half.scaleb(zeros), size * ROUNDEST))
        elif stated.unit.scale != "percent":
            # Zeros may be rounding, but two digits are always meant.
            half = half.scaleb(max(0, min(zeros, size.adjusted() - 1)))
    if sense == "nearly":
        return size - max(half, size * NEARLY), size + max(leeway(stated), size * ABOUT / 2)
    half = max(half, size * ABOUT) if rough else half
    return size - half, size + half


def relation(check: Check, found: Quantity, label: str = "", slack: Decimal | None = None) -> Relation:
    """`label` says what the figure's sign means, and `slack` is a computed figure's."""
    stated = check.quantity
    if stated is None:
        too_close = not found.value or abs(found.value) < found.error
        return "inexact" if too_close else _sign(check, found, label)
    if stated.unit == Unit():
        # Bare digits may be in the report's own scale, or in whole units.
        in_its_scale = _size(replace(stated, unit=found.unit), found, slack)
        size = in_its_scale if in_its_scale != "scale" else _size(stated, found, slack)
    else:
        size = _size(stated, replace(found, unit=stated.unit) if _is_a_rate(stated, found) else found, slack)
    return _sign(check, found, label) if size == "agrees" and stated.value else size


def _is_a_rate(stated: Quantity, found: Quantity) -> bool:
    return found.unit == Unit() and stated.unit.scale in RATE_SCALES


def _size(stated: Quantity, found: Quantity, slack: Decimal | None) -> Relation:
    factor = SCALE_FACTORS[found.unit.scale] / SCALE_FACTORS[stated.unit.scale]
    size, (least, most) = abs(found.value) * factor, allowed(stated)
    senses = [each.hedge.sense if each.hedge else "" for each in (stated, found)]
    bounded = bool(found.hedge and not found.hedge.approximate)
    within = abs(size - abs(stated.value)) < (found.error if slack is None else slack) * factor
    within = within and (slack is None or slack * factor < COARSEST * leeway(stated))
    if (least <= size <= most or within) and (not bounded or senses[0] == senses[1]):
        return "agrees"
    reach = (leeway(found) if slack is None else slack) * factor
    low, high = sorted(abs(end) * factor for end in ends_of(found)) if found.hedge else (size, size)
    coarser = slack is not None or found.hedge or reach > leeway(stated)
    if coarser and low - reach * (not bounded) < most and least < high + reach * (not bounded):
        return "inexact"
    exact = allowed(replace(stated, hedge=None))
    if any(exact[0] <= size.scaleb(power) <= exact[1] for power in WRONG_POWERS) or (
        exact[0] <= abs(found.value) <= exact[1]
    ):
        unscaled = not found.unit.scale and exact[0] <= abs(found.value) <= exact[1]
        return "no scale" if unscaled and not found.unit.measure.startswith("per ") else "scale"
    if (senses[0] in _OVER and size > most) or (senses[0] in _UNDER and size < least):
        return "loose bound"
    shown = rounded(Quantity(size, stated.unit), decimals(stated.value)).value
    return "swapped" if _are_swapped(abs(stated.value), shown) else "differs"


def _are_swapped(first: Decimal, second: Decimal) -> bool:
    one, two = first.as_tuple().digits, second.as_tuple().digits
    return sorted(one) == sorted(two) and sum(a != b for a, b in zip(one, two, strict=True)) == 2


def _sign(check: Check, found: Quantity, label: str) -> Relation:
    printed, stated = -1 if found.value < 0 else 1, check.quantity
    negative = bool(stated and stated.value < 0)
    if check.kind != "level":
        return "agrees" if (-1 if negative else check.direction or printed) == printed else "sign"
    words = check.words
    said = -1 if negative or check.direction < 0 or worded_signs.worded_sign(words) < 0 else 1
    if said == worded_signs.sign_under(label, printed):
        return "agrees"
    is_rate = found.unit.scale in RATE_SCALES
    signed = worded_signs.has_a_sign(words) or (
        worded_signs.has_a_sign(label) and not worded_signs.is_payment(label)
    )
    if (
        worded_signs.is_payment(label or words)
        and (worded_signs.is_payment(words) or not signed)
        and not is_rate
    ):
        return "agrees"
    if said < 0 and not negative and not worded_signs.has_a_sign(label):
        return "sign in doubt"  # It may be the size of a loss, but nothing says so.
    if said > 0 and not worded_signs.worded_sign(words):
        if worded_signs.is_payment(words) or (printed > 0 and worded_signs.counts_downwards(words)):
            return "agrees"
        if printed > 0:
            return "sign in doubt"  # The report calls it a loss, and the draft does not.
    return "sign" if is_rate or said < 0 or signed else "sign in doubt"
