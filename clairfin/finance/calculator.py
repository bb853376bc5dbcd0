"""Works formulas out in exact decimals, with units. A formula is parsed and walked, never run.

A formula is one expression over operand names and plain numbers.

    + - * / **                  arithmetic, with brackets
    > >= < <= == != and or      comparisons, which give yes or no
    sum  average  min  max      of any figures and series: average(opening, closing), sum(months)
    count(x)  count(x > 0)      how many members a series has, or how many pass a test
    rank(one, series)           the place of a figure, where 1 is the highest
    abs(x)                      the size of a figure printed as negative, such as an outflow
    percent(part / whole)       a ratio as a percentage; percent(part, whole) is the same
    growth(old, new)            percentage change, the EARLIER figure first; the base must be positive
    cagr(old, new, years)       compound yearly growth, as a percentage
    days(365 * stock / cost)    a ratio as a number of days
    million(500)  pct(5)        a number with its unit; also thousand, lakh, crore, billion, trillion,
                                points (percentage points) and bps

An operand may be a series. Operators and the other functions then apply member by member, and the formula
must reduce the series to one figure.

Units look after themselves, so a formula never multiplies or divides to change a scale. Millions and
billions are converted, and currencies are never mixed. Money over money is a plain ratio, money over shares
is per share, and an amount times a percentage is an amount. A percentage less a percentage is in percentage
points. In `1 + rate`, one is the whole. A ratio times 100 is a percentage. Any other figure or number with
no unit takes that of the figure beside it.

A result with a measured operand carries an error, and a comparison within that error is refused.
"""

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Context, Decimal, DecimalException, localcontext
from functools import lru_cache

from clairfin.finance import arithmetic, spelling
from clairfin.finance.arithmetic import Condition, Term
from clairfin.finance.functions import FUNCTIONS, Member, Series, figures, in_step, memberwise
from clairfin.finance.quantities import CalculationError, Quantity

__all__ = ["CONSTANTS", "CalculationError", "evaluate", "literals_in", "names_in", "spell_out", "spell_with"]

CONSTANTS: dict[str, Decimal] = {
    "nothing": Decimal(0),
    "the whole": Decimal(1),
    "halves in a year": Decimal(2),
    "quarters in a year": Decimal(4),
    "months in a year": Decimal(12),
    "weeks in a year": Decimal(52),
    "percent in the whole": Decimal(100),
    "days in a banker's year": Decimal(360),
    "days in a year": Decimal(365),
    "days in a leap year": Decimal(366),
}
"""The numbers that a formula may hold although neither the question nor the report gives them."""

MAX_LENGTH = 1000
MAX_DEPTH = 60
MAX_SERIES = 500
MAX_SPELLING = 50_000
PRECISION = 28

Operands = Mapping[str, Quantity | Sequence[Quantity]]

_OPERATORS: dict[type[ast.AST], Callable[[Term, Term], Term]] = {
    ast.Add: arithmetic.add,
    ast.Sub: arithmetic.subtract,
    ast.Mult: arithmetic.multiply,
    ast.Div: arithmetic.divide,
    ast.Pow: arithmetic.power,
}
_COMPARISONS = {ast.Gt: ">", ast.GtE: ">=", ast.Lt: "<", ast.LtE: "<=", ast.Eq: "==", ast.NotEq: "!="}
_SYNTAX = (
    *(ast.BinOp, ast.UnaryOp, ast.USub, ast.UAdd, ast.Compare, ast.BoolOp, ast.And, ast.Or),
    *(ast.Call, ast.Name, ast.Load, ast.Constant, *_OPERATORS, *_COMPARISONS),
)
_CHARACTERS = re.compile(r"[\w\s.,+\-*/()<>=!]*", re.ASCII)
_NUMBER = re.compile(r"\d{1,20}(?:\.\d{0,20})?|\.\d{1,20}")


def evaluate(formula: str, operands: Operands) -> Quantity | bool:
    result = _work_out(formula, operands, {})
    return (
        result.holds if isinstance(result, Condition) else Quantity(result.value, result.unit, result.error)
    )


def spell_out(formula: str, operands: Operands) -> str:
    """Plain arithmetic that gives the result's value, in the result's scale: "(40810 / 43364 - 1) * 100"."""
    return _work_out(formula, operands, {}).spelling.plain


def spell_with(formula: str, operands: Operands, references: Mapping[str, str | Sequence[str]]) -> str:
    """The same arithmetic as a spreadsheet formula, less its "=", over cells that hold the operands' values.

    A series has a reference for each member. An operand with no reference is written as its value.
    """
    return _work_out(formula, operands, references).spelling.sheet


def names_in(formula: str) -> set[str]:
    """The operands that a formula needs."""
    nodes = list(ast.walk(_parse(formula)))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    return {node.id for node in nodes if isinstance(node, ast.Name) and node not in called}


def literals_in(formula: str) -> list[Decimal]:
    """The numbers written in a formula, in order and without their signs."""
    nodes = [node for node in ast.walk(_parse(formula)) if isinstance(node, ast.Constant)]
    return [Decimal(str(node.value)) for node in sorted(nodes, key=lambda node: node.col_offset)]


@lru_cache(maxsize=1024)
def _parse(formula: str) -> ast.expr:
    """A checked tree, whose constants hold their digits as written, since a float would lose some."""
    if len(formula) > MAX_LENGTH:
        raise CalculationError(f"the formula is longer than {MAX_LENGTH} characters")
    if not _CHARACTERS.fullmatch(formula):
        raise CalculationError("a formula may hold only names, numbers, brackets, + - * / ** and comparisons")
    source = " ".join(formula.split())
    try:
        tree = ast.parse(source, mode="eval").body
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise CalculationError("the formula is not well-formed arithmetic") from error
    _check(tree, source, depth=0)
    return tree


def _check(node: ast.AST, source: str, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise CalculationError("the formula is nested too deeply")
    if not isinstance(node, _SYNTAX):
        raise CalculationError("the formula holds something other than arithmetic and comparisons")
    if isinstance(node, ast.Constant):
        node.value = source[node.col_offset : node.end_col_offset]
        if not _NUMBER.fullmatch(node.value):
            raise CalculationError(f"{node.value} is not a number in plain digits")
    if isinstance(node, ast.Call):
        _check_call(source[node.func.col_offset : node.func.end_col_offset], len(node.args))
    for child in ast.iter_child_nodes(node):
        _check(child, source, depth + 1)


def _check_call(name: str, arguments: int) -> None:
    function = FUNCTIONS.get(name)
    if function is None:
        raise CalculationError(f"there is no function called {name}")
    if not function.fewest <= arguments <= (function.most or arguments):
        raise CalculationError(f"{name}() cannot take {arguments} argument{'s' * (arguments != 1)}")


def _work_out(formula: str, operands: Operands, references: Mapping[str, str | Sequence[str]]) -> Member:
    try:
        with localcontext(Context(prec=PRECISION)):
            result, *others = _Walk(operands, references).value(_parse(formula))
    except DecimalException as error:
        raise CalculationError("the result is not a number") from error
    if others:
        raise CalculationError("the formula gives a series, where one figure is needed")
    return result


def _is_hundred(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and Decimal(str(node.value)) == 100


@dataclass(frozen=True)
class _Walk:
    operands: Operands
    references: Mapping[str, str | Sequence[str]]

    def value(self, node: ast.expr) -> Series:
        series = self._value(node)
        # A sum that is set against each member of its own series is spelled once for each.
        if sum(len(member.spelling.plain) for member in series) > MAX_SPELLING:
            raise CalculationError("the calculation has too many steps")
        return series

    def _value(self, node: ast.expr) -> Series:
        match node:
            case ast.Constant(value=digits):
                return [arithmetic.constant(Decimal(str(digits)))]
            case ast.Name(id=name):
                return self._operand(name)
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return memberwise(arithmetic.negate, [self.value(operand)])
            case ast.UnaryOp(operand=operand):
                return self.value(operand)
            case ast.BinOp(left=ast.BinOp(op=ast.Mult()) as product, op=ast.Div(), right=divisor):
                return self._product_over(product, divisor)
            case ast.BinOp(left=left, op=op, right=right):
                return memberwise(_OPERATORS[type(op)], [self.value(left), self.value(right)])
            case ast.Compare(left=left, ops=ops, comparators=comparators):
                sides = in_step([self.value(side) for side in (left, *comparators)])
                return [_chain(figures(each), [_COMPARISONS[type(op)] for op in ops]) for each in sides]
            case ast.BoolOp(op=op, values=parts):
                word = "and" if isinstance(op, ast.And) else "or"
                return [_joined(word, each) for each in in_step([self.value(part) for part in parts])]
        assert isinstance(node, ast.Call) and isinstance(node.func, ast.Name)  # `_check` admits nothing else.
        return FUNCTIONS[node.func.id].apply([self.value(argument) for argument in node.args])

    def _operand(self, name: str) -> Series:
        found = self.operands.get(name, ())
        quantities = [found] if isinstance(found, Quantity) else found
        if not quantities:
            raise CalculationError(f"there is no figure for {name}")
        if len(quantities) > MAX_SERIES:
            raise CalculationError(f"{name} has more than {MAX_SERIES} figures")
        cells = self.references.get(name, [""] * len(quantities))
        return [
            Term(each.value, each.unit, each.error, spelling.number(each.value, cell))
            for each, cell in zip(quantities, [cells] if isinstance(cells, str) else cells, strict=True)
        ]

    def _product_over(self, product: ast.BinOp, divisor: ast.expr) -> Series:
        """In "100 * part / whole" and "amount * rate / 100", the hundred belongs with the ratio or rate."""
        multiply, divide = arithmetic.multiply, arithmetic.divide

        def work(first: Term, second: Term, below: Term) -> Term:
            if _is_hundred(product.left) or _is_hundred(product.right):
                part = second if _is_hundred(product.left) else first
                if below.unit.scale == "percent" and not (part.is_rate or part.is_plain):
                    return divide(part, below)
            if _is_hundred(product.left):
                return multiply(first, divide(second, below))
            if _is_hundred(product.right) or (_is_hundred(divisor) and first.is_rate):
                return multiply(divide(first, below), second)
            if _is_hundred(divisor) and second.is_rate:
                return multiply(first, divide(second, below))
            return divide(multiply(first, second), below)

        return memberwise(work, [self.value(part) for part in (product.left, product.right, divisor)])


def _chain(sides: list[Term], symbols: list[str]) -> Condition:
    links = [arithmetic.compare(sides[at], symbol, sides[at + 1]) for at, symbol in enumerate(symbols)]
    return _joined("and", links) if links[1:] else links[0]


def _joined(word: str, members: Sequence[Member]) -> Condition:
    conditions = [member for member in members if isinstance(member, Condition)]
    if len(conditions) < len(members):
        raise CalculationError(f'"{word}" joins comparisons, and not figures')
    holds = (all if word == "and" else any)(condition.holds for condition in conditions)
    return Condition(holds, spelling.joined(word, [condition.spelling for condition in conditions]))
