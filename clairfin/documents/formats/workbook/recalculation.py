"""Works out the plain formulas of a workbook that was saved without their results."""

import math
import operator
import re
from collections import deque
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from statistics import fmean
from typing import Any

from openpyxl.utils import column_index_from_string

from clairfin.documents.formats.office.number_formats import COMPARISONS
from clairfin.documents.formats.workbook.book import LAST_ROW, Area, Book, Error, Formula, Sheet, Value

MOST_STEPS = 2_000_000
"""Cells visited for one workbook: running totals visit a number that grows with the square of the rows."""
_SHORT_RANGE = 100
_DEEPEST = 150
_NOISE = 1e-15
_LONGEST_TEXT = 32_767

_END = r"(\$?)([A-Z]{1,3})(?:(\$?)(\d+))?"
_TOKEN = re.compile(
    r'\s*(?:"(?P<text>(?:[^"]|"")*)"|(?P<function>[A-Z][A-Z.]*)\(|(?P<truth>TRUE|FALSE)\b'
    r"|(?:(?P<sheet>'(?:[^']|'')+'|[\w.]+)!)?"
    r"(?P<area>\$?[A-Z]{1,3}\$?\d+(?::\$?[A-Z]{1,3}\$?\d+)?|\$?[A-Z]{1,3}:\$?[A-Z]{1,3})(?![\w(])"
    r"|(?P<number>(?:\d+\.?\d*|\.\d+)(?:E[-+]?\d+)?)|(?P<sign><>|[<>]=|\S))",
    re.IGNORECASE,
)
_BINDING = {**dict.fromkeys(COMPARISONS, 1), "&": 2, "+": 3, "-": 3, "*": 4, "/": 4, "^": 5}
_TIGHTEST = 6
_ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": math.pow,
}
_OVER_NUMBERS: dict[str, Callable[[list[float]], Value]] = {
    "SUM": lambda numbers: _without_noise(math.fsum(numbers), numbers),
    "AVERAGE": lambda numbers: fmean(numbers) if numbers else Error("#DIV/0!"),
    "MIN": lambda numbers: min(numbers, default=0.0),
    "MAX": lambda numbers: max(numbers, default=0.0),
}
_OVER_ARGUMENTS: dict[tuple[str, int], Callable[..., Value]] = {
    ("ABS", 1): abs,
    ("NOT", 1): operator.not_,
    ("MOD", 2): operator.mod,
    ("ROUND", 2): lambda number, places: float(
        Decimal(f"{number:.15g}").scaleb(int(places)).to_integral_value(ROUND_HALF_UP).scaleb(-int(places))
    ),
}
_TESTS: dict[str, Callable[[Value], bool]] = {
    "ISERROR": lambda value: isinstance(value, Error),
    "ISNUMBER": lambda value: isinstance(value, float),
    "ISBLANK": lambda value: value is None,
}

Node = tuple[Any, ...]
"""A kind, which is a sign, a function's name, "value" or "area", and then its parts."""
Site = tuple[Sheet, Formula, int, int]


class Unworkable(Exception):
    """The formula needs more than is worked out here."""


class Calculator:
    def __init__(self, book: Book) -> None:
        self._book = book
        self._titles = {title.casefold(): title for title in book.tabs}
        self._known: dict[tuple[str, int, int], Value] = {}
        self._steps = self._depth = 0

    def value(self, sheet: Sheet, row: int, column: int) -> Value:
        """What a spreadsheet program would show. Raises Unworkable where that is not known."""
        cell = sheet.rows.get(row, {}).get(column)
        if cell is None or cell.formula is None:
            return cell.value if cell else None
        # Programs that cannot calculate save no result, or 0, and mostly ask for a calculation on opening.
        unsaved = cell.value is None or (self._book.recalculates and cell.value in (0, ""))
        if not (unsaved or self._book.recalculates or cell.value == 0):
            return cell.value
        key = sheet.title, row, column
        if key not in self._known:
            self._known[key] = None  # Until it is known, which also ends a circular reference.
            try:
                result = self.work_out(sheet, cell.formula, row, column)
                self._known[key] = 0.0 if result is None else result
            except Unworkable:
                self._known[key] = None if unsaved else cell.value
        if self._known[key] is None:
            raise Unworkable
        return self._known[key]

    def work_out(self, sheet: Sheet, formula: Formula, row: int, column: int) -> Value:
        return self._one(_parsed(formula.text), (sheet, formula, row, column))

    def _one(self, node: Node, site: Site) -> Value:
        self._steps += 1
        if self._depth > _DEEPEST or self._steps > MOST_STEPS:
            raise Unworkable
        self._depth += 1
        try:
            return self._evaluate(node[0], node[1:], site)
        except ZeroDivisionError:
            return Error("#DIV/0!")
        except (ArithmeticError, ValueError) as error:
            raise Unworkable from error
        finally:
            self._depth -= 1

    def _evaluate(self, kind: str, parts: Node, site: Site) -> Value:
        if kind == "value":
            literal: Value = parts[0]
            return literal
        if kind == "area":
            sheet, area = self._area(parts, site)
            if (area.top, area.left) != (area.bottom, area.right):
                raise Unworkable
            return self.value(sheet, area.top, area.left)
        if kind in _OVER_NUMBERS:
            values = [value for part in parts for value in self._many(part, site)]
            numbers = [value for value in values if isinstance(value, float)]
            return _first_error(values) or _OVER_NUMBERS[kind](numbers)
        if (kind, len(parts)) == ("IFERROR", 2):
            first = self._one(parts[0], site)
            return self._one(parts[1], site) if isinstance(first, Error) else first
        if (kind, len(parts)) == ("IF", 3):
            test = self._one(parts[0], site)
            return test if isinstance(test, Error) else self._one(parts[1 if _number(test) else 2], site)
        if kind in ("ROW", "COLUMN") and not parts:
            return float(site[2] if kind == "ROW" else site[3])
        return _applied(kind, [self._one(part, site) for part in parts])

    def _many(self, node: Node, site: Site) -> list[Value]:
        """Text in a range counts for nothing, but an argument of its own must be a number."""
        if node[0] != "area":
            value = self._one(node, site)
            return [value if isinstance(value, Error) else _number(value)]
        sheet, area = self._area(node[1:], site)
        height = len(sheet.rows_of(area))
        if height > _SHORT_RANGE and 2 * self._steps > MOST_STEPS:
            raise Unworkable  # The rest is kept for the formulas that cost little.
        cells = list(sheet.within(area))
        self._steps += max(len(cells), height)
        return [self.value(sheet, *at) for at in cells]

    def _area(self, parts: Node, site: Site) -> tuple[Sheet, Area]:
        (title, ends), (sheet, formula, row, column) = parts, site
        if title and title.casefold() not in self._titles:
            raise Unworkable
        rows = [int(end[3]) + (row - formula.row) * (not end[2]) for end in ends if end[3]] or [1, LAST_ROW]
        columns = [column_index_from_string(e[1]) + (column - formula.column) * (not e[0]) for e in ends]
        source = self._book.sheet(self._titles[title.casefold()]) if title else sheet
        return source, Area(min(rows), min(columns), max(rows), max(columns))


def _applied(kind: str, values: list[Value]) -> Value:
    if kind in _TESTS and len(values) == 1:
        return _TESTS[kind](values[0])
    if kind not in (*_BINDING, "AND", "OR") and (kind, len(values)) not in _OVER_ARGUMENTS:
        raise Unworkable
    if error := _first_error(values):
        return error
    if kind in COMPARISONS:
        blank = "" if any(isinstance(value, str) for value in values) else 0.0
        return bool(COMPARISONS[kind](*(_rank(blank if value is None else value) for value in values)))
    if kind == "&":
        return "".join(map(_text, values))
    numbers = [_number(value) for value in values]
    if kind in ("AND", "OR"):
        return (all if kind == "AND" else any)(numbers)
    if kind not in _ARITHMETIC:
        return _OVER_ARGUMENTS[kind, len(numbers)](*numbers)
    result = _ARITHMETIC[kind](*numbers)
    if not math.isfinite(result):
        raise Unworkable
    return _without_noise(result, numbers) if kind in "+-" else result


def _first_error(values: list[Value]) -> Error | None:
    return next((value for value in values if isinstance(value, Error)), None)


def _number(value: Value) -> float:
    """Whether text is a number depends on the reader's locale."""
    if isinstance(value, str | Error):
        raise Unworkable
    return float(value or 0)


def _text(value: Value) -> str:
    if isinstance(value, bool | float):
        return f"{value:.15g}" if isinstance(value, float) else str(value).upper()
    if len(text := str(value or "")) > _LONGEST_TEXT:
        raise Unworkable
    return text


def _rank(value: Any) -> tuple[int, Any]:
    """Numbers come before text, and text before truth values."""
    if isinstance(value, str):
        return 1, value.casefold()
    return (2, value) if isinstance(value, bool) else (0, float(f"{value:.15g}"))


def _without_noise(result: float, terms: list[float]) -> float:
    return 0.0 if abs(result) < _NOISE * max(map(abs, terms), default=0) else result


@lru_cache(maxsize=4096)
def _parsed(text: str) -> Node:
    tokens = deque(_TOKEN.finditer(text.strip().removeprefix("=")))
    try:
        node = _expression(tokens, 0)
    except (IndexError, RecursionError) as error:
        raise Unworkable from error
    if tokens:
        raise Unworkable
    return node


def _expression(tokens: deque[re.Match[str]], floor: int) -> Node:
    node = _operand(tokens)
    while tokens and (sign := tokens[0]["sign"]) and (sign == "%" or _BINDING.get(sign, 0) > floor):
        tokens.popleft()
        node = (
            ("/", node, ("value", 100.0))
            if sign == "%"
            else (sign, node, _expression(tokens, _BINDING[sign]))
        )
    return node


def _operand(tokens: deque[re.Match[str]]) -> Node:
    token = tokens.popleft()
    if token["sign"] in ("-", "+"):
        operand = _expression(tokens, _TIGHTEST)
        return ("*", ("value", -1.0), operand) if token["sign"] == "-" else operand
    if token["function"] or token["sign"] == "(":
        parts = _arguments(tokens)
        if not token["function"] and len(parts) != 1:
            raise Unworkable
        return (token["function"].upper(), *parts) if token["function"] else parts[0]
    if token["area"]:
        title = (token["sheet"] or "").strip("'").replace("''", "'")
        return "area", title, re.findall(_END, token["area"].upper())
    if token["number"] or token["truth"]:
        return "value", float(token["number"]) if token["number"] else token["truth"].upper() == "TRUE"
    if token["text"] is None:
        raise Unworkable
    return "value", token["text"].replace('""', '"')


def _arguments(tokens: deque[re.Match[str]]) -> list[Node]:
    parts = [] if tokens[0]["sign"] == ")" else [_expression(tokens, 0)]
    while (sign := tokens.popleft()["sign"]) == ",":
        parts.append(_expression(tokens, 0))
    if sign != ")":
        raise Unworkable
    return parts
