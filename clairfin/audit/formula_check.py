"""Refuses a formula that would bring a figure of its own into the answer."""

import ast
from collections.abc import Collection, Mapping
from dataclasses import replace
from decimal import Decimal

from clairfin.audit.results import Operands, Unfounded, bound_operands
from clairfin.finance.calculator import CONSTANTS, CalculationError, evaluate, literals_in
from clairfin.finance.figures import numbers_in
from clairfin.finance.quantities import Quantity
from clairfin.state.evidence import Evidence
from clairfin.state.ledger import Result

_SELECTORS = {"min", "max", "count", "rank"}
# Below this relative change, a result has moved only by the rounding of its divisions.
_UNMOVED = Decimal("1e-15")


def check_formula(
    result: Result, question: str, evidence: Mapping[str, Evidence], standard: Collection[Decimal]
) -> None:
    """`standard` holds the literals of the formula files."""
    if result.arithmetic is None:
        return
    asked = {abs(number.value) for number in numbers_in(question)}
    cited = [evidence[id] for id in result.evidence_ids]
    allowed = {*asked, *standard, *CONSTANTS.values(), *_counts(cited)}
    if any(abs(literal) not in allowed for literal in literals_in(result.formula)):
        raise Unfounded("The formula has a number that is neither cited, asked about nor a known constant.")
    tree = ast.parse(result.formula.strip(), mode="eval")
    operands = bound_operands(result.bindings, evidence)
    if result.holds is None and _adds_constant(tree, operands, asked):
        raise Unfounded("The formula adds a constant to a cited figure.")
    if result.holds is None and not selects(result.formula) and _has_idle_operand(result.formula, operands):
        raise Unfounded("The formula's result does not depend on a figure that it cites.")


def selects(formula: str) -> bool:
    """Whether it chooses among its operands, so that most of them leave no trace in the result."""
    names = (node.id for node in ast.walk(ast.parse(formula.strip())) if isinstance(node, ast.Name))
    return not _SELECTORS.isdisjoint(names)


def _counts(cited: list[Evidence]) -> set[Decimal]:
    """What an average divides by, and the years that a growth rate compounds over."""
    years = [piece.period.year for piece in cited if piece.period and piece.period.year]
    return {Decimal(n) for n in range(len(cited) + 1)} | {Decimal(abs(a - b)) for a in years for b in years}


def _adds_constant(tree: ast.AST, operands: Operands, asked: set[Decimal]) -> bool:
    def cites(node: ast.AST) -> bool:
        return any(isinstance(part, ast.Name) and part.id in operands for part in ast.walk(node))

    def is_amount(node: ast.AST) -> bool:
        try:
            value = evaluate(ast.unparse(node), operands)
        except CalculationError:
            return True
        unit = value.unit if isinstance(value, Quantity) else None
        return unit is None or (unit.scale != "percent" and (isinstance(node, ast.Name) or bool(unit.scale)))

    for node in ast.walk(tree):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
            constant, figure = sorted((node.left, node.right), key=cites)
            literals = set(literals_in(ast.unparse(constant)))
            if cites(constant) or not cites(figure) or (literals and literals <= asked):
                continue
            # One is added to ratios, and a hundred to percentages.
            if ast.unparse(constant) not in ("1", "100") or is_amount(figure):
                return True
    return False


def _has_idle_operand(formula: str, operands: Operands) -> bool:
    """Tried on made-up values, since a real zero can make an honest operand idle."""

    def value_with(moved: str | None) -> Decimal | None:
        trial = {
            name: _revalued(operand, Decimal(101 + 37 * index * index + (13 if name == moved else 0)))
            for index, (name, operand) in enumerate(operands.items())
        }
        try:
            value = evaluate(formula, trial)
        except CalculationError:
            return None
        return value.value if isinstance(value, Quantity) else None

    base = value_with(None)
    moves = (value_with(name) for name in operands)
    return base is not None and any(v is not None and abs(v - base) <= abs(base) * _UNMOVED for v in moves)


def _revalued(operand: Quantity | Collection[Quantity], value: Decimal) -> Quantity | list[Quantity]:
    if isinstance(operand, Quantity):
        return replace(operand, value=value, error=Decimal(0))
    return [replace(member, value=value + index, error=Decimal(0)) for index, member in enumerate(operand)]
