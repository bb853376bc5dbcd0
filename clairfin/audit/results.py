"""Works a draft's formulas out over the figures that it points at."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from clairfin.finance.bounds import evaluate_hedged
from clairfin.finance.calculator import CalculationError, evaluate, names_in, spell_out
from clairfin.finance.quantities import Quantity, convert, decimals_of, rounded, with_value
from clairfin.finance.units import SCALE_FACTORS
from clairfin.query.model import LIST_FORMS
from clairfin.state.claims import Approach
from clairfin.state.evidence import Evidence
from clairfin.state.ledger import DraftAnswer, Ledger, Result

DEFAULT_DECIMALS = 2
SIGNIFICANT_DIGITS = 3

# Reports print outflows in brackets, so taking a figure's size is still a lookup.
_LOOKUP = re.compile(r"\s*(?:-?\s*(\w+)|(?:abs\(|\(-)\s*(\w+)\s*\))\s*")
# Not "top line" or "high-yield", which name the thing asked for.
_AN_END = re.compile(
    r"(?i)\b(?:top|bottom|upper|lower|(?:high|low)(?:est)?|ceiling|floor|m(?:ax|in)(?:imum)?"
    r"|at (?:most|least))\b(?! than| line\b|-(?!end|bound|limit))"
)

Operands = dict[str, Quantity | Sequence[Quantity]]


class Unfounded(Exception):
    """A draft does not follow from its evidence. The message says how, as a sentence."""


def looked_up(formula: str) -> str | None:
    """The operand that a formula only copies, if it does no arithmetic."""
    match = _LOOKUP.fullmatch(formula)
    return (match[1] or match[2]) if match else None


def is_a_lookup(approach: Approach) -> bool:
    return approach.form == "figure" and all(map(looked_up, approach.formulas))


def operand_names(formula: str) -> list[str]:
    """In the order that the formula names them."""
    try:
        names = names_in(formula)
    except CalculationError as error:
        raise Unfounded(f"The formula cannot be read: {error}") from error
    return [word for word in dict.fromkeys(re.findall(r"\w+", formula)) if word in names]


def bound_operands(bindings: Mapping[str, list[str]], evidence: Mapping[str, Evidence]) -> Operands:
    quantities = {name: [_quantity(evidence[id]) for id in ids] for name, ids in bindings.items()}
    return {name: found[0] if len(found) == 1 else found for name, found in quantities.items()}


def _quantity(evidence: Evidence) -> Quantity:
    if evidence.quantity is None:
        raise Unfounded("A formula uses evidence that is not a figure.")
    return evidence.quantity


def with_ends_meant(question: str, draft: DraftAnswer, ledger: Ledger) -> Ledger:
    """An end of a range is an exact figure if the question asks for an end, or a formula works on both."""
    cited = [ledger.evidence[id] for id in draft.evidence_ids if id in ledger.evidence]
    ends = [(p, q, q.hedge.other_end) for p in cited if (q := p.quantity) and q.hedge and q.is_a_range]
    computed = not all(map(looked_up, draft.approach.formulas))
    worked_on = {(piece.container, quantity.value) for piece, quantity, _ in ends if computed}
    exact = {
        piece.id: piece.but(quantity=replace(quantity, hedge=None))
        for piece, quantity, other in ends
        if _AN_END.search(question) or (piece.container, other) in worked_on
    }
    return ledger.but(evidence=ledger.evidence | exact)


def work_out(draft: DraftAnswer, evidence: Mapping[str, Evidence]) -> list[Result]:
    if any(id not in evidence for id in draft.evidence_ids):
        raise Unfounded("The draft cites evidence that the documents do not hold.")
    return [
        _result(formula, bindings, draft.approach, evidence)
        for formula in draft.approach.formulas
        for bindings in _readings(formula, draft)
    ]


def _readings(formula: str, draft: DraftAnswer) -> list[dict[str, list[str]]]:
    """A formula's bindings: once, or once for each member of a series that it lists or tests."""
    names = operand_names(formula)
    if not names or not all(draft.bindings.get(name) for name in names):
        raise Unfounded("A formula is not tied to cited figures.")
    bindings = {name: draft.bindings[name] for name in names}
    sizes = {len(ids) for ids in bindings.values()} - {1}
    itemised = looked_up(formula) or draft.approach.form in ("select", "highest", "lowest", *LIST_FORMS)
    aggregates = re.search(r"\b(?:sum|average|min|max|count|rank)\(", formula)
    if not itemised or aggregates or len(sizes) != 1:
        return [bindings]
    return [
        {name: ids if len(ids) == 1 else [ids[member]] for name, ids in bindings.items()}
        for member in range(sizes.pop())
    ]


def _result(
    formula: str, bindings: dict[str, list[str]], approach: Approach, evidence: Mapping[str, Evidence]
) -> Result:
    operands = bound_operands(bindings, evidence)
    computed = looked_up(formula) is None
    first = evidence[next(iter(bindings.values()))[0]]
    shown = None if computed or approach.form not in ("figure", *LIST_FORMS) else first.shown
    try:
        value = (evaluate_hedged if computed else evaluate)(formula, operands)
        if not computed and isinstance(value, Quantity):
            value = with_value(_quantity(first), value.value)
        arithmetic = spell_out(formula, operands) if computed else None
        return Result(
            formula=formula,
            bindings=bindings,
            arithmetic=arithmetic and _rescaled(arithmetic, value, approach),
            quantity=_as_asked(value, approach, computed, shown) if isinstance(value, Quantity) else None,
            exact=value if isinstance(value, Quantity) else None,
            holds=value if isinstance(value, bool) else None,
        )
    except CalculationError as error:
        raise Unfounded(f"It cannot be computed: {str(error).rstrip('.')}.") from error


def _rescaled(arithmetic: str, value: Quantity | bool, approach: Approach) -> str:
    """Arithmetic that gives the figure as it is published, in the scale that the question asks for."""
    if not isinstance(value, Quantity) or approach.scale is None:
        return arithmetic
    factor = SCALE_FACTORS[value.unit.scale] / SCALE_FACTORS[approach.scale]
    if factor == 1:
        return arithmetic
    return (
        f"({arithmetic}) * {factor.normalize():f}"
        if factor > 1
        else f"({arithmetic}) / {(1 / factor).normalize():f}"
    )


def _as_asked(quantity: Quantity, approach: Approach, computed: bool, shown: Decimal | None) -> Quantity:
    """A figure that is only looked up is given as its spreadsheet shows it, unless another form is asked."""
    if approach.scale is not None and approach.scale != quantity.unit.scale:
        quantity = convert(quantity, approach.scale)
    elif shown and approach.decimals is None:
        return rounded(quantity, decimals_of(shown))
    if approach.decimals is not None:
        return rounded(quantity, approach.decimals)
    return _legible(quantity) if computed else quantity


def _legible(quantity: Quantity) -> Quantity:
    """A quotient is cut to two decimals, or to three digits if it is small. A sum keeps its operands'."""
    value: Decimal = quantity.value
    decimals = max(DEFAULT_DECIMALS, SIGNIFICANT_DIGITS - 1 - value.adjusted()) if value else DEFAULT_DECIMALS
    return rounded(quantity, decimals) if decimals_of(value) > decimals else quantity
