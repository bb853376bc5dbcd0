"""Audits the promise from outside: another PDF reader finds each quote, and floats redo each formula."""

import ast
import math
import operator
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any

from clairfin.finance.figures import numbers_in
from clairfin.state.answer import ClaimResult
from clairfin.state.evidence import Citation

# Readers differ on where a letter's box begins and ends.
POINTS_OF_SLACK = 2.0
_OPERATIONS: dict[object, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    "abs": abs,
    "min": min,
    "max": max,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Eq: math.isclose,
    ast.NotEq: operator.ne,
    ast.And: all,
    ast.Or: any,
}


@dataclass
class Tally:
    checked: int = 0
    faults: list[str] = field(default_factory=list)

    def count(self, held: bool, what: str) -> None:
        self.checked += 1
        self.faults += [] if held else [what]


def audit_quotes(claims: Iterable[ClaimResult], original: Callable[[str], Path]) -> Tally:
    """Quotes from a PDF's text layer. Those that OCR or a vision model read have none to be found in."""
    import pdfplumber

    cited = {
        citation.id: citation
        for claim in claims
        for citation in claim.citations
        if citation.bbox and citation.quote and claim.trial.ledger.evidence[citation.id].origin == "native"
    }
    tally = Tally()
    ordered = sorted(cited.values(), key=lambda citation: (citation.document, citation.page))
    for document, within in groupby(ordered, key=lambda citation: citation.document):
        with pdfplumber.open(original(document)) as pdf:
            for number, citations in groupby(within, key=lambda citation: citation.page or 1):
                page = pdf.pages[number - 1]
                for citation in citations:
                    tally.count(_is_in_box(citation, page), f"{citation.where}: {citation.quote}")
                page.close()
    return tally


def _is_in_box(citation: Citation, page: Any) -> bool:
    x0, y0, x1, y1 = page.cropbox
    left, top, right, bottom = citation.bbox or (0, 0, 1, 1)
    across = (x0 + left * (x1 - x0) - POINTS_OF_SLACK, x0 + right * (x1 - x0) + POINTS_OF_SLACK)
    down = (y0 + top * (y1 - y0) - POINTS_OF_SLACK, y0 + bottom * (y1 - y0) + POINTS_OF_SLACK)
    inside = [
        letter["text"]
        for letter in page.chars
        if across[0] <= (letter["x0"] + letter["x1"]) / 2 <= across[1]
        and down[0] <= (letter["top"] + letter["bottom"]) / 2 <= down[1]
    ]
    printed = _squeezed("".join(inside))
    return all(_squeezed(word) in printed for word in citation.quote.split())


def _squeezed(text: str) -> str:
    """Without spaces, or the hyphens that break a word at the end of a line. A figure keeps its sign."""
    plain = re.sub(r"\s", "", unicodedata.normalize("NFKC", text))
    return re.sub(r"[-‐‑\xad](?!\d)", "", plain).translate(str.maketrans("−–‐‑’‘“”", "----''\"\""))


def audit_formulas(claims: Iterable[ClaimResult]) -> Tally:
    tally = Tally()
    for claim in claims:
        for formula, held in _reproductions(claim):
            tally.count(held, f"{formula} in: {claim.statement}")
    return tally


def _reproductions(claim: ClaimResult) -> Iterator[tuple[str, bool]]:
    argument = claim.trial.argument
    if claim.formula is None or argument is None:
        return
    results = [result for result in argument.results if result.arithmetic]
    published = [figure.value for figure in numbers_in(claim.short_answer)]
    for formula, result in zip(claim.formula.split("; "), results, strict=True):
        value = _value(ast.parse(formula, mode="eval").body)
        if result.quantity is None:
            yield formula, value is result.holds
            continue
        figure = result.quantity
        half_a_digit = 0.5 * 10.0 ** int(figure.value.as_tuple().exponent)
        reproduced = abs(value - float(figure.value)) <= half_a_digit + abs(value) * 1e-9
        shown = argument.draft.approach.form != "figure" or figure.error > 0 or figure.value in published
        yield formula, reproduced and shown


def _value(node: ast.expr) -> Any:
    match node:
        case ast.Constant(value=int() | float() as number):
            return float(number)
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
            return _OPERATIONS[type(op)](_value(left), _value(right))
        case ast.UnaryOp(op, operand):
            return _OPERATIONS[type(op)](_value(operand))
        case ast.BoolOp(op, values):
            return _OPERATIONS[type(op)](map(_value, values))
        case ast.Call(ast.Name(name), arguments):
            return _OPERATIONS[name](*map(_value, arguments))
    return math.nan
