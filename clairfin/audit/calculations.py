"""Says a computed result the way that its kind is said: "grew 5%", "was 40% of", "averaged 3%"."""

import re
from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

from clairfin.audit.label_wording import is_plural
from clairfin.audit.links import linked, linked_and_dated, linked_figure
from clairfin.audit.naming import dated, listed, when
from clairfin.finance.calculator import CalculationError, evaluate
from clairfin.finance.periods import time_order
from clairfin.finance.quantities import Quantity, format_quantity, in_units, size_of
from clairfin.state.evidence import Evidence
from clairfin.state.ledger import Result

MOST_OPERANDS_LISTED = 8
DIGITS_COMPARED = 12
_UNNAMED = re.compile(r"(?i)the (?:sum|average|share|ratio|difference|result)")
_TO_COME = {"forecast": "forecast", "budget": "budgeted", "target": "targeted"}
_PLAIN_VERBS = {"grew": "grow", "rose": "rise", "fell": "fall", "shrank": "shrink"}


class Input(NamedTuple):
    label: str
    evidence: Evidence
    quantity: Quantity


def was(name: str, cited: Sequence[Evidence]) -> str:
    """The name with its verb, which is in the present for what is still to come."""
    verbs = ("is", "are") if any(piece.status in _TO_COME for piece in cited) else ("was", "were")
    return f"{name} {verbs[is_plural(name)]}"


def told(inputs: Sequence[Input], as_clauses: bool = False) -> str:
    """ "Tax of 5 and Profit of 20 in 2024", or as clauses "Tax was 5 and Profit was 20 in 2024"."""
    if len(inputs) > MOST_OPERANDS_LISTED:
        return "see the figures cited" if as_clauses else "the figures cited"
    shared = _shared_period(inputs)
    by_label: dict[str, list[Evidence]] = {}
    for each in inputs:
        by_label.setdefault(each.label, []).append(each.evidence)
    parts = [
        f"{was(label, cited) if as_clauses else f'{label} of'} "
        + listed([linked_and_dated(piece).removesuffix(shared) for piece in cited])
        for label, cited in by_label.items()
    ]
    return (listed(parts) if len(parts) == len(inputs) else "; ".join(parts)) + shared


def _shared_period(inputs: Sequence[Input]) -> str:
    """With its basis, if all have the same."""
    endings = {dated(each.evidence).removeprefix(format_quantity(each.quantity)) for each in inputs}
    return endings.pop() if len(endings) == 1 else ""


def calculated(name: str, result: Result, inputs: Sequence[Input]) -> str:
    """Empty for a kind with no wording of its own. A kind is known by its value, as formulas are free."""
    if result.quantity is None or (result.quantity.hedge and not result.quantity.hedge.approximate):
        return ""
    moved = _movement(result, result.quantity, inputs)
    if moved or not _UNNAMED.fullmatch(name):
        return moved
    return _pooled(result, inputs) or _compared(result, result.quantity, inputs)


def _gives(formula: str, result: Result, **operands: Quantity | list[Quantity]) -> bool:
    """Whether the formula has a value of the result's size."""
    try:
        value = evaluate(formula, operands)
    except CalculationError:
        return False
    if not isinstance(value, Quantity) or result.exact is None:
        return False
    return (
        len({f"{abs(in_units(each)).normalize():.{DIGITS_COMPARED}e}" for each in (value, result.exact)}) == 1
    )


def _movement(result: Result, figure: Quantity, inputs: Sequence[Input]) -> str:
    """How one line moved between two periods, if that is all that the result is."""
    periods = [(p, each) for each in inputs if (p := each.evidence.period) and p.year]
    times = {time_order(period, each.evidence.calendar): each for period, each in periods}
    lengths = {period.months for period, _ in periods} - {None, 0}
    if not len(inputs) == len(times) == 2 or inputs[0].label != inputs[1].label or len(lengths) > 1:
        return ""
    start, end = (times[time] for time in sorted(times))
    # An outflow or a loss is worked out, and worded, by its size.
    negative = start.quantity.value < 0 and end.quantity.value < 0
    by_size = negative and bool(re.search(r"abs\(\w+\)|growth|cagr|/", result.formula))
    old, new = (size_of(each.quantity) if by_size else each.quantity for each in (start, end))
    size, up = linked(format_quantity(size_of(figure)), result), in_units(new) > in_units(old)
    if _gives("b - a", result, a=old, b=new):
        verb, amount = "rose" if up else "fell", f"by {size}"
    elif _gives("percent((b - a) / a)", result, a=old, b=new):
        verb, amount = "grew" if up else "fell", size
    elif re.fullmatch(r"cagr\(.*, [\d.]+\)", result.formula):
        verb, amount = "grew" if up else "fell", f"at a compound {size} a year"
    else:
        return ""
    if by_size:
        verb, amount = "grew" if up else "shrank", f"in size {'by ' * (amount == size)}{amount}"
    if to_come := _TO_COME.get(end.evidence.status):
        verb = f"{was(end.label, [end.evidence]).split()[-1]} {to_come} to {_PLAIN_VERBS[verb]}"
    moved = f"{end.label} {verb} {amount}"
    if in_units(new) == in_units(old):
        moved = f"{was(end.label, [end.evidence])} unchanged ({size})"
    year = when(end.evidence) if _follows(start.evidence, end.evidence) else ""
    ended = linked_and_dated(end.evidence.but(period=None) if year else end.evidence)
    return f"{moved}{year}, from {linked_and_dated(start.evidence)} to {ended}."


def _follows(start: Evidence, end: Evidence) -> bool:
    """Whether the change is that of one whole year, so that it can be said to be in that year."""
    old, new = start.period, end.period
    if not (old and new and old.year and new.year) or new.quarter or new.half:
        return False
    return new.year == old.year + 1 and (new.months == 12 or (new.months is None and not new.month))


def _pooled(result: Result, inputs: Sequence[Input]) -> str:
    labels = list(dict.fromkeys(each.label for each in inputs))
    for function, verb in (("sum", "totalled"), ("average", "averaged")):
        if inputs[1:] and _gives(f"{function}(x)", result, x=[each.quantity for each in inputs]):
            if len(inputs) > MOST_OPERANDS_LISTED:
                return ""
            if labels[1:]:
                return f"The {function} of {told(inputs)} is {linked_figure(result)}."
            parts = listed([linked_and_dated(each.evidence) for each in inputs])
            return f"{labels[0]} {verb} {linked_figure(result)}: {parts}."
    return ""


def _compared(result: Result, figure: Quantity, inputs: Sequence[Input]) -> str:
    """Two items, as a share, a ratio or a difference."""
    if len(inputs) != 2 or inputs[0].label == inputs[1].label:
        return ""
    shared, shown = _shared_period(inputs), linked_figure(result)
    for first, second in permutations(inputs):
        a, b = first.quantity, second.quantity
        one, other = (linked_and_dated(each.evidence).removesuffix(shared) for each in (first, second))
        subject = was(first.label, [first.evidence])
        if figure.unit.scale == "percent" and _gives("percent(a / b)", result, a=a, b=b):
            return f"{subject} {shown} of {second.label}{shared}: {one} out of {other}."
        if _gives("a / b", result, a=a, b=b):
            ratio = was(f"The ratio of {first.label} to {second.label}", [first.evidence])
            return f"{ratio} {shown}{shared}: {one} to {other}."
        if min(a.value, b.value) > 0 and figure.value and _gives("a - b", result, a=a, b=b):
            way = "higher" if in_units(a) > in_units(b) else "lower"
            gap = linked(format_quantity(size_of(figure)), result)
            return f"{subject} {gap} {way} than {second.label}{shared}: {one} against {other}."
    return ""
