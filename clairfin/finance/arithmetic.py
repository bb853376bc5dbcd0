"""Arithmetic on figures with units. Each step carries its error and its own spelling along."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import reduce
from typing import Literal

from clairfin.finance import spelling
from clairfin.finance.quantities import CalculationError, same_kind, unit_name
from clairfin.finance.spelling import Spelling
from clairfin.finance.units import RATE_SCALES, SCALE_FACTORS, Unit, common_currency

MAX_EXPONENT = 100
MAX_DIGITS = 40

Nature = Literal["figure", "constant", "ratio"]

_OPERATIONS: dict[str, Callable[[Decimal, Decimal], Decimal]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "**": operator.pow,
}
_COMPARISONS: dict[str, Callable[[Decimal, Decimal], bool]] = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
}
_HUNDRED_TIMES = {"": "percent", "percent": "basis point", "percentage point": "basis point"}
_A_HUNDREDTH = {"percent": "", "percentage point": "", "basis point": "percentage point"}


@dataclass(frozen=True, slots=True)
class Term:
    value: Decimal
    unit: Unit
    error: Decimal
    spelling: Spelling
    nature: Nature = "figure"
    """With no unit, a figure is one whose unit went unprinted, while a ratio truly has none."""

    @property
    def is_rate(self) -> bool:
        return self.unit.scale in RATE_SCALES

    @property
    def is_plain(self) -> bool:
        return self.unit == Unit()

    @property
    def is_ratio(self) -> bool:
        return (self.is_plain and self.nature == "ratio") or self.unit == Unit(measure="times")

    @property
    def is_constant(self) -> bool:
        return self.is_plain and self.nature == "constant"


@dataclass(frozen=True, slots=True)
class Condition:
    holds: bool
    spelling: Spelling


def constant(value: Decimal | int) -> Term:
    return Term(Decimal(value), Unit(), Decimal(0), spelling.number(Decimal(value)), "constant")


def _combine(left: Term, symbol: str, right: Term, unit: Unit, nature: Nature = "figure") -> Term:
    """The bare operation. Its error is the furthest that the ends of the two intervals can move it."""
    apply = _OPERATIONS[symbol]
    value = apply(left.value, right.value)
    if value and abs(value.adjusted()) > MAX_DIGITS:
        raise CalculationError("the result is too large or too small to mean anything")
    error = Decimal(0)
    if left.error or right.error:
        error = max(abs(apply(a, b) - value) for a in _ends(left) for b in _ends(right))
    # Adding zero writes 2E+2 as 200, and -0 as 0.
    return Term(value + 0, unit, error, spelling.operation(left.spelling, symbol, right.spelling), nature)


def _ends(term: Term) -> tuple[Decimal, Decimal]:
    return term.value - term.error, term.value + term.error


def rescaled(term: Term, scale: str) -> Term:
    factor = SCALE_FACTORS[term.unit.scale] / SCALE_FACTORS[scale]
    unit = Unit(scale) if term.is_ratio or (term.is_rate and not scale) else replace(term.unit, scale=scale)
    nature = "ratio" if term.is_rate or term.is_ratio else term.nature
    if factor == 1:
        return replace(term, unit=unit, nature=nature)
    symbol, by = ("*", factor) if factor > 1 else ("/", 1 / factor)
    return _combine(term, symbol, constant(int(by)), unit, nature)


def _common_unit(first: Unit, second: Unit) -> Unit:
    if not same_kind(first, second):
        raise CalculationError(f"figures in {unit_name(first)} and in {unit_name(second)} do not mix")
    scales = (first.scale, second.scale)
    if first.scale in RATE_SCALES:
        scale = min(scales, key=("percent", "percentage point", "basis point").index)
    else:
        # The finer scale, so that no digit is lost to rounding; but dollars rather than cents.
        scale = min(scales, key=lambda name: abs(SCALE_FACTORS[name].adjusted()))
    return Unit(scale, common_currency(first.currency, second.currency), first.measure or second.measure)


def aligned(terms: Sequence[Term]) -> list[Term]:
    """The terms in one unit. One whose unit went unprinted takes that of the others."""
    if any(term.is_rate for term in terms):
        terms = [rescaled(term, "percent") if term.is_ratio else term for term in terms]
    units = [term.unit for term in terms if not term.is_plain]
    if not units:
        return list(terms)
    unit = reduce(_common_unit, units)
    if unit.currency and any(term.is_ratio for term in terms):
        raise CalculationError(f"a ratio and an amount in {unit_name(unit)} do not mix")
    return [replace(term if term.is_plain else rescaled(term, unit.scale), unit=unit) for term in terms]


def _shared_nature(left: Term, right: Term) -> Nature:
    natures = {left.nature, right.nature}
    return "figure" if "figure" in natures else "ratio" if "ratio" in natures else "constant"


def _add_or_subtract(left: Term, symbol: str, right: Term) -> Term:
    if any(term.is_constant and term.value == 1 for term in (left, right)):
        # In "1 + rate" and "1 - share", one is the whole.
        left, right = (rescaled(term, "") if term.is_rate else term for term in (left, right))
    first, second = aligned([left, right])
    unit = first.unit
    in_points = right.is_rate and right.unit.scale != "percent"
    if symbol == "-" and unit.scale == "percent" and not in_points and not left.is_constant:
        unit = replace(unit, scale="percentage point")
    return _combine(first, symbol, second, unit, _shared_nature(left, right))


def add(left: Term, right: Term) -> Term:
    return _add_or_subtract(left, "+", right)


def subtract(left: Term, right: Term) -> Term:
    return _add_or_subtract(left, "-", right)


def _is_hundred(term: Term) -> bool:
    return term.is_constant and term.value == 100


def multiply(left: Term, right: Term) -> Term:
    for one, other in ((left, right), (right, left)):
        if _is_hundred(one) and (other.is_ratio or other.is_rate) and other.unit.scale in _HUNDRED_TIMES:
            return _combine(left, "*", right, Unit(_HUNDRED_TIMES[other.unit.scale]), "ratio")
    if right.is_rate and not (left.is_constant or left.is_ratio):
        right = rescaled(right, "")
    elif left.is_rate and not (right.is_constant or right.is_ratio):
        left = rescaled(left, "")
    for one, other in ((left, right), (right, left)):
        if one.is_plain or (one.is_ratio and not other.is_plain):
            return _combine(left, "*", right, other.unit, _shared_nature(left, right))
    return _price_times_count(left, right)


def _price_times_count(left: Term, right: Term) -> Term:
    price, count = (
        (left, right) if left.unit.currency or left.unit.measure.startswith("per ") else (right, left)
    )
    if count.unit.currency or not (price.unit.currency or price.unit.measure.startswith("per ")):
        raise CalculationError(f"{unit_name(left.unit)} times {unit_name(right.unit)} has no meaning")
    if not count.unit.scale:
        return _combine(left, "*", right, Unit(price.unit.scale, price.unit.currency))
    return _combine(rescaled(price, ""), "*", count, Unit(count.unit.scale, price.unit.currency))


def divide(left: Term, right: Term) -> Term:
    if abs(right.value) <= right.error:
        raise CalculationError("it divides by zero" if not right.error else "the divisor may be zero")
    if _is_hundred(right) and left.is_rate:
        return _combine(left, "/", right, Unit(_A_HUNDREDTH[left.unit.scale]), "ratio")
    if right.is_rate and not left.is_rate and (not left.is_plain or left.nature != "figure"):
        right = rescaled(right, "")
    if right.is_constant or right.is_ratio:
        unit = Unit() if left.is_ratio else left.unit
        return _combine(left, "/", right, unit, "ratio" if left.is_constant or left.is_ratio else left.nature)
    if _is_per_item(left.unit, right.unit):
        left, right = rescaled(left, ""), rescaled(right, "")
        per = f"per {right.unit.measure.removesuffix('s')}"
        return _combine(left, "/", right, Unit("", left.unit.currency, per))
    left, right = aligned([left, right])
    return _combine(left, "/", right, Unit(), "ratio")


def _is_per_item(amount: Unit, count: Unit) -> bool:
    """Whether money is being shared out over shares, tonnes or days."""
    counts = bool(count.measure) and not count.measure.startswith(("per ", "of ")) and not count.currency
    return counts and bool(amount.currency) and not amount.measure


def power(base: Term, exponent: Term) -> Term:
    base = rescaled(base, "") if base.is_rate or base.is_ratio else base
    if not base.is_plain or not exponent.is_plain:
        raise CalculationError("only a ratio can be raised to a power, and only to a plain number")
    if abs(exponent.value) + exponent.error > MAX_EXPONENT:
        raise CalculationError(f"an exponent is over {MAX_EXPONENT}")
    lowest = base.value - base.error
    if lowest < 0 and (exponent.error or exponent.value != exponent.value.to_integral()):
        raise CalculationError("a negative number has no root")
    if abs(base.value) <= base.error and exponent.value <= exponent.error:
        raise CalculationError("it divides by zero")
    return _combine(base, "**", exponent, Unit(), base.nature)


def negate(term: Term) -> Term:
    return replace(term, value=-term.value, spelling=spelling.negation(term.spelling))


def compare(left: Term, symbol: str, right: Term) -> Condition:
    left, right = aligned([left, right])
    error = left.error + right.error
    if error and abs(left.value - right.value) <= error:
        raise CalculationError("the figures are closer than the error in measuring them")
    holds = _COMPARISONS[symbol](left.value, right.value)
    return Condition(holds, spelling.operation(left.spelling, symbol, right.spelling))
