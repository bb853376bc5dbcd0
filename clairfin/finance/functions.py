"""The functions that a formula may call. `calculator` describes them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial, reduce

from clairfin.finance import spelling
from clairfin.finance.arithmetic import (
    Condition,
    Term,
    add,
    aligned,
    compare,
    constant,
    divide,
    power,
    rescaled,
    subtract,
)
from clairfin.finance.quantities import CalculationError, unit_name
from clairfin.finance.units import Unit

Member = Term | Condition
Series = list[Member]
"""What every part of a formula yields. A single figure is a series of one."""

_UNIT_LITERALS = {
    **{scale: scale for scale in ("thousand", "lakh", "million", "crore", "billion", "trillion")},
    **{"pct": "percent", "points": "percentage point", "bps": "basis point"},
}


def figures(members: Sequence[Member]) -> list[Term]:
    terms = [member for member in members if isinstance(member, Term)]
    if len(terms) < len(members):
        raise CalculationError("a comparison stands where a figure is needed")
    return terms


def in_step(arguments: Sequence[Series]) -> list[list[Member]]:
    """The arguments member by member. A single figure goes with every member of a series."""
    length = max(map(len, arguments))
    if any(len(argument) not in (1, length) for argument in arguments):
        raise CalculationError("two series differ in length")
    return [[argument[index % len(argument)] for argument in arguments] for index in range(length)]


def _sum(terms: list[Term]) -> Term:
    return reduce(add, aligned(terms))


def _average(terms: list[Term]) -> Term:
    total = _sum(terms)
    # Divided as a plain number, since a rate divided by a hundred members would become a ratio.
    mean = divide(replace(total, unit=Unit()), constant(len(terms)))
    return replace(mean, unit=total.unit)


def _extreme(name: str, terms: list[Term]) -> Term:
    terms = aligned(terms)
    best = (max if name == "max" else min)(terms, key=lambda term: term.value)
    rivals = [term for term in terms if abs(term.value - best.value) <= term.error + best.error]
    written = spelling.call(name, [term.spelling for term in terms]) if terms[1:] else best.spelling
    return replace(best, error=max(term.error for term in rivals), spelling=written)


def _count(members: Series) -> Term:
    conditions = [member for member in members if isinstance(member, Condition)]
    if not conditions:
        return constant(len(members))
    if len(conditions) < len(members):
        raise CalculationError("count() takes either figures or comparisons")
    parts = [condition.spelling for condition in conditions]
    # A lone comparison is added to zero, so that it too reads as a number.
    first, *rest = parts if parts[1:] else [spelling.number(Decimal(0)), *parts]
    written = reduce(lambda left, right: spelling.operation(left, "+", right), rest, first)
    return replace(constant(sum(condition.holds for condition in conditions)), spelling=written)


def _rank(arguments: Sequence[Series]) -> Series:
    if len(arguments[0]) != 1:
        raise CalculationError("rank() takes one figure first, then those that it is ranked among")
    ranked, *field = figures([member for argument in arguments for member in argument])
    above: Series = [
        compare(rival, ">", ranked) for rival in field if replace(rival, spelling=ranked.spelling) != ranked
    ]
    return [add(constant(1), _count(above))]


def _abs(term: Term) -> Term:
    return replace(term, value=abs(term.value), spelling=spelling.call("abs", [term.spelling]))


def _percent(term: Term, whole: Term | None = None) -> Term:
    term = term if whole is None else divide(term, whole)
    if term.is_rate and term.unit.scale != "basis point":
        return term
    if not term.is_rate and not term.is_ratio:
        raise CalculationError(f"percent() takes a ratio, and not a figure in {unit_name(term.unit)}")
    return rescaled(term, "percent")


def _multiple(old: Term, new: Term) -> Term:
    old, new = aligned([old, new])
    if old.value - old.error <= 0:
        raise CalculationError("growth from a base that is zero or negative is not meaningful")
    return divide(new, old)


def _growth(old: Term, new: Term) -> Term:
    return _percent(subtract(_multiple(old, new), constant(1)))


def _cagr(old: Term, new: Term, years: Term) -> Term:
    if years.value <= 0 or not years.is_plain:
        raise CalculationError("cagr() takes a positive number of years last")
    yearly = power(_multiple(old, new), divide(constant(1), years))
    return _percent(subtract(yearly, constant(1)))


def _labelled(unit: Unit, term: Term) -> Term:
    if not term.is_plain and term.unit != unit:
        raise CalculationError(f"a figure in {unit_name(term.unit)} cannot be called {unit_name(unit)}")
    return replace(term, unit=unit)


def _literal(scale: str, term: Term) -> Term:
    if not term.is_constant:
        raise CalculationError(f"only a number written in the formula can be marked as {scale}")
    return _labelled(Unit(scale), term)


def memberwise(function: Callable[..., Member], arguments: Sequence[Series]) -> Series:
    return [function(*figures(members)) for members in in_step(arguments)]


def _pooled(function: Callable[[list[Term]], Term], arguments: Sequence[Series]) -> Series:
    return [function(figures([member for argument in arguments for member in argument]))]


@dataclass(frozen=True)
class Function:
    apply: Callable[[Sequence[Series]], Series]
    fewest: int = 1
    most: int | None = None
    """How many arguments it takes."""


FUNCTIONS = {
    "sum": Function(partial(_pooled, _sum)),
    "average": Function(partial(_pooled, _average)),
    "min": Function(partial(_pooled, partial(_extreme, "min"))),
    "max": Function(partial(_pooled, partial(_extreme, "max"))),
    "count": Function(lambda arguments: [_count([member for each in arguments for member in each])]),
    "rank": Function(_rank, 2),
    "abs": Function(partial(memberwise, _abs), 1, 1),
    "percent": Function(partial(memberwise, _percent), 1, 2),
    "growth": Function(partial(memberwise, _growth), 2, 2),
    "cagr": Function(partial(memberwise, _cagr), 3, 3),
    "days": Function(partial(memberwise, partial(_labelled, Unit(measure="days"))), 1, 1),
    **{
        name: Function(partial(memberwise, partial(_literal, scale)), 1, 1)
        for name, scale in _UNIT_LITERALS.items()
    },
}
