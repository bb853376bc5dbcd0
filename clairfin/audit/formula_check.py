"""Refuses a formula that would bring a figure of its own into the answer."""

import ast
import re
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
# In one product, as in 365 * ((a + b) / 2) / ((c + d) / 2).
MOST_CONSTANTS = 3
_TAKES_FIGURES = {"min", "max", "sum", "average", "growth"}
_MARKS_A_UNIT = {"thousand", "lakh", "million", "crore", "billion", "trillion", "pct", "points", "bps"}
_ASKS_TO_RESCALE = re.compile(
    r"(?i)\b(?:annuali[sz]|average|doubl|twice|hal(?:f|ve)|run[- ]rate|daily|weekly|monthly|quarterly"
    r"|(?:per|a|each) (?:day|week|month|quarter|year)|in (?:days|weeks|months|years))"
)
SHORTFALL = re.compile(
    r"(?i)\b(?:los[est]|deficit|shortfall|negative|less\b|lower|de(?:creas|clin|duct)|reduc|f[ae]ll|drop|down"
    r"|contract(?:ed|ion)|shr[aiu]nk|slow|narrow|used\b|outflow)"
)
_OUTLAY = re.compile(
    r"(?i)\b(?:spen[dt]|pa(?:y|id)|repa|cost|expen|tax|charge|purchas|repurchas|capex|dividend|depreciat"
    r"|amorti|acqui|buyback|size|magnitude|absolute)"
)
# "Net income (loss)" and "profit or loss" do not say which it was.
_EITHER_SIGN = re.compile(r"(?i)\([^()]*\)|(?:\bor|\band|/)\s*(?:loss|deficit|decrease)")
_HAS_A_SIGN = re.compile(r"(?i)\b(?:balance|income|profit|earnings|growth|change|margin|return|net)\b")
_TAX_CREDIT = re.compile(r"(?i)^(?!.*\b(?:before|after)\b)(?=.*\btax).*\b(?:benefit|credit|recovery)\b")
# Rent or interest that is earned is bracketed in a table of costs. Unlike a profit, it is never a loss.
_OTHER_INCOME = re.compile(r"(?i)\b(?:(?:sub)?lease|rent(?:al)?|interest|dividend|royalty|grant) income\b")


def check_formula(
    result: Result, question: str, evidence: Mapping[str, Evidence], standard: Collection[Decimal]
) -> None:
    """`standard` holds the literals of the formula files."""
    cited = [evidence[id] for id in result.evidence_ids]
    if result.arithmetic is None:
        if _turns_a_sign(result, cited[0], question):
            raise Unfounded("The formula changes the sign of a printed figure.")
        return
    asked = {abs(number.value) for number in numbers_in(question)}
    counts = _counts(cited)
    allowed = {*asked, *standard, *CONSTANTS.values(), *counts}
    if any(abs(literal) not in allowed for literal in literals_in(result.formula)):
        raise Unfounded("The formula has a number that is neither cited, asked about nor a known constant.")
    tree = ast.parse(result.formula.strip(), mode="eval")
    operands = bound_operands(result.bindings, evidence)
    if result.holds is None and _adds_constant(tree, operands, asked):
        raise Unfounded("The formula adds a constant to a cited figure.")
    idle = (
        []
        if result.holds is not None or selects(result.formula)
        else _idle_operands(result.formula, operands)
    )
    if idle and not _lie_between(idle, result, evidence):
        raise Unfounded("The formula's result does not depend on a figure that it cites.")
    given = asked | set(standard).difference(CONSTANTS.values())
    if result.holds is None and _builds_a_number(tree, operands, given, counts):
        raise Unfounded("The formula builds a number of its own out of constants.")
    if len(cited) == 1 and _rescales(result, cited[0], question, given):
        raise Unfounded("The formula alters a lone figure in a way that the question does not ask for.")


def _turns_a_sign(result: Result, piece: Evidence, question: str) -> bool:
    """An outflow or a loss may be given with either sign. A balance or a profit may not."""
    if result.exact is None or piece.quantity is None or result.exact.value == piece.quantity.value:
        return False
    label = piece.row[-1] if piece.row else piece.context
    words = _EITHER_SIGN.sub(" ", f"{question} {label}")
    if SHORTFALL.search(words) or _TAX_CREDIT.search(label):
        return False
    label = _OTHER_INCOME.sub(" ", label) if piece.vouched else label
    return result.exact.value < 0 or bool(_HAS_A_SIGN.search(label) and not _OUTLAY.search(words))


def _rescales(result: Result, piece: Evidence, question: str, asked: set[Decimal]) -> bool:
    """Twice a figure, or a twelfth of it, is a figure that nobody printed."""
    if result.exact is None or piece.quantity is None or result.exact.value == piece.quantity.value:
        return False
    literals = set(literals_in(result.formula))
    if literals & asked or (literals and _ASKS_TO_RESCALE.search(question)):
        return False
    if not literals:
        return "count(" not in result.formula
    # The rest of a whole, or a ratio as a percentage.
    return not (literals <= {1, 100} and "percent" in (piece.quantity.unit.scale, result.exact.unit.scale))


def _cites(node: ast.AST, operands: Operands) -> bool:
    return any(isinstance(part, ast.Name) and part.id in operands for part in ast.walk(node))


def _builds_a_number(tree: ast.AST, operands: Operands, asked: set[Decimal], counts: set[Decimal]) -> bool:
    """Enough constants make any number, so each must stand alone, and a product takes one calendar's."""

    def own(node: ast.AST) -> set[Decimal]:
        return set() if _cites(node, operands) else set(literals_in(ast.unparse(node))) - asked - {Decimal(0)}

    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            if node.func.id in _TAKES_FIGURES | _MARKS_A_UNIT and any(map(own, node.args)):
                return True
        elif isinstance(node, ast.BinOp):
            if own(node) - counts and not re.fullmatch(r"1 / \d+", ast.unparse(node)):
                return True
            constants = [own(factor) for factor in _factors(node) if own(factor)]
            if len(constants) > MOST_CONSTANTS or sum(bool(c - counts - {100}) for c in constants) > 1:
                return True
    return False


def _factors(node: ast.AST) -> list[ast.AST]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.Div):
        return [*_factors(node.left), *_factors(node.right)]
    return [node]


def selects(formula: str) -> bool:
    """Whether it chooses among its operands, so that most of them leave no trace in the result."""
    names = (node.id for node in ast.walk(ast.parse(formula.strip())) if isinstance(node, ast.Name))
    return not _SELECTORS.isdisjoint(names)


def _counts(cited: list[Evidence]) -> set[Decimal]:
    """What an average divides by, and the years that a growth rate compounds over."""
    years = {piece.period.year for piece in cited if piece.period and piece.period.year}
    return {Decimal(n) for n in range(len(cited) + 1)} | {Decimal(abs(a - b)) for a in years for b in years}


def _adds_constant(tree: ast.AST, operands: Operands, asked: set[Decimal]) -> bool:
    def cites(node: ast.AST) -> bool:
        return _cites(node, operands)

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


def _lie_between(idle: list[str], result: Result, evidence: Mapping[str, Evidence]) -> bool:
    """The middle year cancels out of a change in two-year averages."""

    def years(ids: list[str]) -> list[int]:
        return [period.year or 0 if (period := evidence[id].period) else 0 for id in ids]

    others = years([id for name, ids in result.bindings.items() if name not in idle for id in ids])
    cancelled = years([id for name in idle for id in result.bindings[name]])
    return bool(others) and all(0 < min(others) < year < max(others) for year in cancelled)


def _idle_operands(formula: str, operands: Operands) -> list[str]:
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

    if (base := value_with(None)) is None:
        return []
    moves = {name: value_with(name) for name in operands}
    return [name for name, v in moves.items() if v is not None and abs(v - base) <= abs(base) * _UNMOVED]


def _revalued(operand: Quantity | Collection[Quantity], value: Decimal) -> Quantity | list[Quantity]:
    if isinstance(operand, Quantity):
        return replace(operand, value=value, error=Decimal(0))
    return [replace(member, value=value + index, error=Decimal(0)) for index, member in enumerate(operand)]
