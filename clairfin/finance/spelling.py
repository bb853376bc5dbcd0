"""A calculation written out, both as plain arithmetic and as a spreadsheet formula."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

_EITHER, _BOTH, _COMPARISON, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(8)
_BINDING = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "**": _POWER}
_IN_A_SHEET = {"**": "^", "==": "=", "!=": "<>"}


@dataclass(frozen=True, slots=True)
class Spelling:
    plain: str
    sheet: str
    binding: int = _ATOM
    """How tightly its outermost operator binds, which decides where it needs brackets."""


def number(value: Decimal, reference: str | None = None) -> Spelling:
    digits = f"{value:f}"
    plain = f"({digits})" if value < 0 else digits
    return Spelling(plain, reference or plain)


def _bracketed(part: Spelling, binding: int) -> Spelling:
    return part if part.binding >= binding else Spelling(f"({part.plain})", f"({part.sheet})")


def operation(left: Spelling, symbol: str, right: Spelling) -> Spelling:
    binding = _BINDING.get(symbol, _COMPARISON)
    # Spreadsheets and arithmetic group powers differently, so both sides of one are bracketed.
    left = _bracketed(left, binding if binding in (_SUM, _PRODUCT) else binding + 1)
    right = _bracketed(right, binding + 1)
    sheet = f"{left.sheet} {_IN_A_SHEET.get(symbol, symbol)} {right.sheet}"
    return Spelling(f"{left.plain} {symbol} {right.plain}", sheet, binding)


def negation(part: Spelling) -> Spelling:
    part = _bracketed(part, _ATOM)
    return Spelling(f"-{part.plain}", f"-{part.sheet}", _SIGN)


def call(function: str, parts: Sequence[Spelling]) -> Spelling:
    plain, sheet = ", ".join(part.plain for part in parts), ", ".join(part.sheet for part in parts)
    return Spelling(f"{function}({plain})", f"{function.upper()}({sheet})")


def joined(word: str, parts: Sequence[Spelling]) -> Spelling:
    """Conditions joined by "and" or "or"."""
    plain = f" {word} ".join(_bracketed(part, _COMPARISON).plain for part in parts)
    return Spelling(plain, call(word, parts).sheet, _BOTH if word == "and" else _EITHER)
