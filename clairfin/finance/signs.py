"""Whether a dash or a bracket in a sentence is a minus, or only joins a range or sets words apart."""

import re
from functools import lru_cache

from clairfin.patterns import lazy

MINUS = "[-−–—]"
BLANKED = "\0"
"""Stands for each character of a period."""
GOES_ON = r"(?=\s?%|\)?\s[a-z]|\)?[.,;](?!\d)|\))"
"""What follows a figure in a sentence, and not one in a row of figures."""

_REACH = 40
_ASIDE_REACH = 120
# After one of these a sentence needs its figure, so no aside or item of a list can start there.
_AWAITS_FIGURE = lazy(
    r"(?:\b(?:was|were|is|are|be|been|of|to|at|from|by|and|or|with|than|versus|vs\.?|against|about|around"
    r"|approximately|totall?ed|totall?ing|reached|reaching|averaged)\s|[(=]\s?|\([^()]*:\s)$"
)
_STATES_FIGURES = lazy(r"\b(?:was|were)\s(?:\([^()]*\),?\s(?:and\s)?)*$")
_CLOSES_ASIDE = lazy(r"(?:[^.;–—]|\.\d)*?\s[-–—](?:\s[a-z]|,)")
_AFTER_FIGURE = lazy(r"(?:[\d%]|illion)\s$")
_AFTER_COMPARATIVE = lazy(rf"\([^()]*{BLANKED}\s$")
_NUMBER_IN_SENTENCE = lazy(rf"\D{{0,5}}\d+(?:[.,]\d+)*{GOES_ON}")
_MAY_BE_PUNCTUATION = lazy(
    r"[-–—]\s(?<!from ..)"
    r"(?:\D{0,4}[\d.,]+\s?%?\s(?:to|[-–])\s(?=[^-–−+\d]{0,4}\d)|(?<=\bis ..)|(?<=\bare ..))"
)
_EITHER_SIGN = lazy(r"(?:\+/?|\bplus(?:\sor\s|[-/\s]))$", re.IGNORECASE)


def _before(text: str, at: int, pattern: re.Pattern[str]) -> bool:
    return pattern.search(text, max(at - _REACH, 0), at) is not None


def needs_brackets(text: str, at: int, *, is_money: bool) -> bool:
    """Whether what they hold is no aside. Some writers put every rate in them: "rose by (0.9%)"."""
    return _before(text, at, _AWAITS_FIGURE if is_money else _STATES_FIGURES)


def is_either_sign(text: str, at: int) -> bool:
    """As in "plus or minus 2" and "+/-2"."""
    return _before(text, at, _EITHER_SIGN)


@lru_cache(maxsize=256)
def doubtful_dashes(text: str) -> tuple[range, ...]:
    """Where a dash may be a minus or stand for a colon, as in "is - 25% to 50%", up to a range's end."""
    found = (each for each in _MAY_BE_PUNCTUATION.finditer(text) if is_minus(text, each.start()))
    return tuple(range(each.start(), each.end() + 1) for each in found)


def is_minus(text: str, at: int) -> bool:
    """Of the dash that stands before a figure, or before its currency."""
    dash, following = text[at], text[at + 1]
    if text[at - 1 : at] == BLANKED or is_either_sign(text, at):
        return False
    if _before(text, at, _AFTER_FIGURE) and (following.isspace() or _NUMBER_IN_SENTENCE.match(text, at)):
        return False  # A range, or a subtraction.
    if dash == "−":
        return bool(at) or not following.isspace()
    if following.isspace() or dash == "—":
        aside = _CLOSES_ASIDE.match(text, at + 1, at + _ASIDE_REACH)
        return _before(text, at, _AWAITS_FIGURE) and not aside
    return following.isdigit() or not _before(text, at, _AFTER_COMPARATIVE)  # "(2023 –$5 million)"
