"""Phrases side by side make a line, which may be a row of figures."""

import re
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter

from clairfin.documents.pdf.clustering import runs_of
from clairfin.documents.pdf.tables.cell_phrases import SAME_LINE, Phrase

_COLUMN_NUMBER = re.compile(r"[(\[]?(\d{1,2})[a-z]?[)\]]?(?: ?[=(].*)?")
_DURATION = re.compile(r"\d+ (?:weeks?|months?|years?|days?)", re.IGNORECASE)
_DAY = re.compile(r"\d\d?[./]\d\d?[./]\d{2,4}")
_CODE = re.compile(r"\(?\d+\.\d+\)?\W{1,2}|[\d.]+\W?|\(\d\d?\)|[-–—*]+")
_RANGE = re.compile(
    r"(?:\d\d?(?:\.\d+)?%? ?(?:[-–—]|to) ?)?\d\d?(?:\.\d+)?(?:%| years?)|\d\d? ?(?:[-–—]|to) ?\d\d?"
)
MIN_NUMBERED_COLUMNS = 3
MAX_YEAR_STEP = 10
MAX_CODE_GAP = 6.0
"""In ems."""


@dataclass(slots=True, eq=False)
class Line:
    phrases: list[Phrase]
    left: float
    top: float
    right: float
    bottom: float
    size: float
    values: list[Phrase]
    """Its figures and dashes, if it is a row of figures and not a row of headers."""

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def text(self) -> str:
        return " ".join(phrase.text for phrase in self.phrases)


def line_of(phrases: list[Phrase]) -> Line:
    first, last = phrases[0], phrases[-1]
    if first is last:
        values = [first] if first.kind == "figure" else []
        return Line(phrases, first.left, first.top, first.right, first.bottom, first.size, values)
    top, bottom = min(p.top for p in phrases), max(p.bottom for p in phrases)
    return Line(phrases, first.left, top, last.right, bottom, last.size, _values(phrases))


def lines_of(phrases: list[Phrase]) -> list[Line]:
    groups = runs_of(
        sorted(phrases, key=attrgetter("bottom")),
        lambda line, phrase: phrase.bottom <= line[0].bottom + 1.35 * SAME_LINE * line[0].size,
    )
    return [line_of(sorted(group, key=attrgetter("left"))) for group in groups]


def _values(phrases: list[Phrase]) -> list[Phrase]:
    first, second = phrases[:2]
    # A number before the first words is a code, a serial number or a year that labels the row.
    leads = first.kind == "year" or (
        second.kind == "text" and (len(second.words) > 3 or _is_code(first, second))
    )
    rest = phrases[1:] if leads else phrases
    _tell_amounts_from_years(first, rest)
    values = [phrase for phrase in rest if phrase.kind in ("figure", "blank")]
    if not values:
        ranged = (
            len(phrases) <= 3 and first.kind == "text" and all(_RANGE.fullmatch(p.text) for p in phrases[1:])
        )
        return phrases[1:] if ranged and not _RANGE.fullmatch(first.text) else []
    if numbers_columns(phrases):
        return []
    years = sum(phrase.kind == "year" for phrase in rest)
    if years >= 2 and years > len(values):
        return []
    if all(_DURATION.fullmatch(value.text) or _DAY.fullmatch(value.text) for value in values):
        return values if len(phrases) == 2 and first.kind == "text" and "year" in values[0].text else []
    return values


def _tell_amounts_from_years(first: Phrase, rest: list[Phrase]) -> None:
    """Amounts printed with no separator may look like years, but they do not come in sequence."""
    years = [phrase for phrase in rest if phrase.kind == "year"]
    steps = [int(after.text[:4]) - int(before.text[:4]) for before, after in pairwise(years)]
    if not steps or min(map(abs, steps)) <= MAX_YEAR_STEP:
        return
    wanders = min(steps) < 0 < max(steps) and len({phrase.text for phrase in years}) == len(years)
    if wanders or first.kind == "year" or any(phrase.kind == "figure" for phrase in rest):
        for phrase in years:
            phrase.kind = "figure"


def _is_code(first: Phrase, label: Phrase) -> bool:
    """A number in brackets may be an amount, but not when words follow it closely."""
    close = first.text[0] != "(" or label.left - first.right < MAX_CODE_GAP * first.size
    return close and bool(_CODE.fullmatch(first.text))


def numbers_columns(phrases: list[Phrase]) -> bool:
    """Whether a line reads 1, 2, 3, 4=2+3 and so on."""
    if len(phrases) < MIN_NUMBERED_COLUMNS or not _COLUMN_NUMBER.fullmatch(phrases[0].text):
        return False
    matches = [_COLUMN_NUMBER.fullmatch(phrase.text) for phrase in phrases]
    if not all(matches):
        return False
    numbers = [int(match[1]) for match in matches if match]
    return (
        numbers[0] <= 2
        and len(set(numbers)) > 0.7 * len(numbers)
        and all(0 <= b - a <= 1 for a, b in pairwise(numbers))
    )


def gap_between(upper: Line, lower: Line) -> float:
    """The white space between two lines, in ems."""
    return (lower.top - upper.bottom) / max(upper.size, lower.size)
