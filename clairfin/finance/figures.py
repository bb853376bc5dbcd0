"""Numbers as reports print them."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache

from clairfin.finance.number_words import WORDS_PATTERN, fraction, value_of_words
from clairfin.finance.period_parser import find_periods
from clairfin.finance.units import (
    CURRENCY_PATTERN,
    LETTER_SCALE_PATTERN,
    MEASURE_PATTERN,
    RATE_SCALES,
    SCALE_FACTORS,
    SCALE_PATTERN,
    Unit,
    common_currency,
    currency_named,
    measure_named,
    scale_named,
)


@dataclass(frozen=True, slots=True)
class Figure:
    """A printed number. The value is signed, is in the unit's scale and keeps its printed decimals."""

    value: Decimal
    unit: Unit
    start: int
    end: int
    """Where it stands in the text that was parsed, with its currency and scale."""


_MAX_CELL_LENGTH = 60
_LOOKBACK = 32
_MINUS = "[-−–‒‑﹣－]"
_VULGAR = "[¼½¾⅓⅔⅛⅜⅝⅞]"
_FRACTION = rf"(?:\s?{_VULGAR}|[-\s][1-7][/⁄][2348](?![\d/]))"
_GROUPED = r"[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+|(?:[\u00a0\u2009\u202f'’]\d{3})+)(?!\d)"
_DIGITS = rf"(?:(?:{_GROUPED}|\d+)(?:\.\d+|{_FRACTION})?|(?<![\w.])\.\d+|{_VULGAR})"

_PLAIN_CELL = re.compile(r"-?(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?")
_MARKS = (
    r"(?:\s?(?:[*†‡§#^¹²³⁴⁵⁶⁷⁸⁹⁰⁽⁾ᵃ-ᶻ]+|[(\[](?:\d\d?|[A-Za-z])(?:,\s?(?:\d|[a-z]))*[)\]]|(?<=\s)\d/"
    r"|(?:[PREFref]|(?<=\s)p)\b))*"
)
_CELL = re.compile(
    rf"(?P<before>(?:[(+~≈*▲△]|{_MINUS}|\s|(?P<currency>{CURRENCY_PATTERN})(?:\.(?!\d)|(?<=[a-zK])\.)?){{0,8}})"
    rf"(?P<number>(?:\d+(?:[.,'’]\d+|\s\d{{3}}(?!\d))*(?:{_FRACTION}|\.(?!\d))?|[.,]\d+|{_VULGAR}|[13][/⁄][248]))"
    rf"(?P<closed>\s?\))?\s?(?:(?P<scale>{SCALE_PATTERN}|{LETTER_SCALE_PATTERN})\.?|(?P<glued>[pcx×]|pts?)\b|×)?"
    rf"\s?(?P<currency_after>{CURRENCY_PATTERN})?\s?(?P<measure>{MEASURE_PATTERN})?"
    rf"(?P<after>\s?\)|(?<=\d)-)?{_MARKS}(?:\s?[$€£])?"
)
_POINT_DECIMAL = re.compile(r"(?:[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+|(?:[\s'’]\d{3})+)|\d*)(?:\.\d*)?")
_COMMA_DECIMAL = re.compile(r"(?:[1-9]\d{0,2}(?:[.\s'’]\d{3})+|\d*)(?:,\d+)?")
_ENDS_IN_FRACTION = re.compile(rf"(.*?)[-\s]?(?:({_VULGAR})|(\d)[/⁄](\d))")
_GLUED_UNITS = {
    "p": Unit("pence", "GBP"),
    "c": Unit("cent"),
    "x": Unit(measure="times"),
    "×": Unit(measure="times"),
    "pt": Unit("percentage point"),
    "pts": Unit("percentage point"),
}

_NUMBER = re.compile(rf"(?P<digits>(?<![\d/⁄])[13][/⁄][248](?=\s(?:of\sa\s)?per)|{_DIGITS})|{WORDS_PATTERN}")
_BEFORE = re.compile(
    rf"(?P<word>\b(?i:negative|minus)\s)?(?P<outer>\()?(?P<minus>(?<![\w%)]){_MINUS}|\(-\)\s?)?"
    rf"(?:(?P<currency>{CURRENCY_PATTERN})(?:(?<=[a-zKS])\.)?\s?)?(?P<inner>\(\s?)?(?P<late>(?<![\w%)]){_MINUS})?$"
)
_AFTER = re.compile(
    rf"(?P<closed>\s?\))?(?:(?:\s{{0,2}}|-)(?P<scale>{SCALE_PATTERN})|(?P<gap>\s)?(?P<letter>{LETTER_SCALE_PATTERN})"
    rf"|(?P<glued>[pcx])\b)?(?:\s(?P<currency>{CURRENCY_PATTERN})(?!\.?\s?\(?\d))?"
    rf"(?:\s?(?P<measure>{MEASURE_PATTERN}))?"
)
_RANGE = re.compile(r"\s?[-–—]\s?|\s(?:to|and|or)\s|-to-")
_REFERENCE = re.compile(
    r"\b(?:tables?|charts?|figures?|fig\.|graphs?|notes?|items?|pages?|pp?\.|sections?|chapters?|box|annex|exhibit"
    r"|appendix|paragraphs?|para|schedule|article|part|form|rule|topic|level|tier|phase|stage|no\.|footnote"
    r"|ASC|ASU|IFRS|IAS|AASB|SFAS)\s?(?:[A-Z]?[\d.]+(?:,|\sand|\sto|[-–])\s?)*$",
    re.IGNORECASE,
)
_NAME_BEFORE = re.compile(r"(?:[A-Za-z]|[A-Za-z]{2}-|\d[.:/]|\[)$")
_NAME_AFTER = re.compile(r"[A-Za-z]|-[A-Za-z]|[.:/]\d")
_LENGTH = re.compile(r"\b(?:depths?|deep|thick\w*|intersect\w+|drill\w*|length|width|height|runway)\b")
_LENGTH_REACH = 80
_COUNTED = re.compile(r"\s?m (?:\w+ )?(?:shares|options|tonnes|tons|barrels|ounces|passengers)\b")
_NOT_A_COUNT = re.compile(r"\s(?:of|another|hand)\b|-(?:off|time)", re.IGNORECASE)


@lru_cache(maxsize=65536)
def parse_figure(text: str, *, decimal_comma: bool = False) -> Figure | None:
    """The figure that makes up a whole cell, or None. Brackets round it make it negative.

    `decimal_comma` settles "1,204" and "1.204". A spelling with only one reading ("1.204,5") needs no hint.
    """
    if len(text) > _MAX_CELL_LENGTH and len(text.strip()) > _MAX_CELL_LENGTH:
        return None
    cell = " ".join(text.split())
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    if not decimal_comma and _PLAIN_CELL.fullmatch(cell):
        return Figure(Decimal(cell.replace(",", "")), Unit(), start, end)
    match = _CELL.fullmatch(cell)
    value = _value(match["number"], decimal_comma) if match else None
    if match is None or value is None:
        return None
    if "(" not in match["before"] and (match["closed"] or ")" in (match["after"] or "")):
        return None
    negative = re.search(rf"\((?!\+)|{_MINUS}", match["before"]) or match["after"] == "-"
    unit = _unit(match["scale"], match["glued"], match["currency"], match["currency_after"], match["measure"])
    return Figure(value.copy_negate() if negative and value else value, unit, start, end)


def _value(number: str, decimal_comma: bool = False) -> Decimal | None:
    if match := _ENDS_IN_FRACTION.fullmatch(number):
        whole, vulgar, *parts = match.groups()
        numerator, denominator = unicodedata.normalize("NFKC", vulgar).split("⁄") if vulgar else parts
        return (_value(whole or "0") or 0) + fraction(int(numerator), int(denominator))
    spellings = [(_POINT_DECIMAL, "."), (_COMMA_DECIMAL, ",")]
    for pattern, point in reversed(spellings) if decimal_comma else spellings:
        if pattern.fullmatch(number):
            return Decimal(re.sub(rf"[^\d{point}]", "", number).replace(",", "."))
    return None


def _unit(
    scale: str | None, glued: str | None, before: str | None, after: str | None, measure: str | None
) -> Unit:
    implied = _GLUED_UNITS.get(glued or "", Unit())
    name = scale_named(scale) if scale else implied.scale
    currency = common_currency(currency_named(before or ""), currency_named(after or ""))
    if name == "pence":
        currency = "GBP"
    return Unit(
        name, "" if name in RATE_SCALES else currency, measure_named(measure or "") or implied.measure
    )


def find_figures(text: str) -> list[Figure]:
    """The figures that prose reports. Periods, references ("Table 3") and names ("10-K") are left out."""
    return [figure for figure in _numbers(text) if _is_reported(text, figure)]


def numbers_in(text: str) -> list[Figure]:
    """Every number, in digits or words, that is not part of a period."""
    return list(_numbers(text))


@lru_cache(maxsize=4096)
def _numbers(text: str) -> tuple[Figure, ...]:
    figures = list(_scan(text))
    for index in range(len(figures) - 1, 0, -1):
        if _RANGE.fullmatch(text, figures[index - 1].end, figures[index].start):
            figures[index - 1 : index + 1] = _as_range(text, figures[index - 1], figures[index])
    return tuple(figures)


def _scan(text: str) -> Iterator[Figure]:
    # Blanked rather than skipped, so that no figure can reach into a period for its digits.
    for mention in find_periods(text):
        text = text[: mention.start] + "\0" * (mention.end - mention.start) + text[mention.end :]
    position = 0
    while number := _NUMBER.search(text, position):
        figure = _figure_around(text, number, position)
        position = figure.end
        if number[0].lower() != "one" or figure.unit != Unit() or not _NOT_A_COUNT.match(text, position):
            yield figure


def _figure_around(text: str, number: re.Match[str], floor: int) -> Figure:
    """A number with the sign, currency and scale that stand beside it."""
    value = _value(number[0]) if number["digits"] else value_of_words(number[0])
    before = _BEFORE.search(text, max(floor, number.start() - _LOOKBACK), number.start())
    after = _AFTER.match(text, number.end())
    assert value is not None and before and after  # Each pattern accepts what it is given here.
    currency = before["currency"] if number["digits"] else None
    letter = after["letter"] if currency or not after["gap"] else None
    if letter and not currency and letter in "BT" and value == value.to_integral():
        letter = None  # "Item 1B"
    if letter == "m" and not currency and not after["currency"] and _is_a_length(text, number):
        return Figure(value, Unit(measure="metres"), number.start(), after.end("letter"))
    scale = after["scale"] or letter
    has_unit = bool(scale or after["glued"] or after["currency"] or after["measure"])
    # Brackets are a minus only where the unit stands outside them: "$(1.2)" and "(6)%", but not "(6%)".
    opened = before["inner"] or before["outer"]
    bracketed = bool(opened and after["closed"] and (scale or (currency and before["inner"])))
    if (after["closed"] and not bracketed) or (after["letter"] and not letter):
        unit, end = _unit(None, None, currency, None, None), number.end()
    else:
        unit = _unit(scale, after["glued"], currency, after["currency"], after["measure"])
        end = after.end() if has_unit or bracketed else number.end()
    dash_after_period = text[before.start() - 1 : before.start()] == "\0" and not before["outer"]
    minus = (before["minus"] or before["late"]) and not dash_after_period
    negative = bracketed or before["word"] or minus
    start = before.start() if negative or currency else number.start()
    start += text[start] == "(" and not bracketed and not text.startswith("(-)", start)
    return Figure(value.copy_negate() if negative and value else value, unit, start, end)


def _is_a_length(text: str, number: re.Match[str]) -> bool:
    """A bare "155m" is millions of something, unless its sentence is about drilling or building."""
    around = text[max(0, number.start() - _LENGTH_REACH) : number.end() + _LENGTH_REACH]
    return _LENGTH.search(around) is not None and not _COUNTED.match(text, number.end())


def _as_range(text: str, low: Figure, high: Figure) -> list[Figure]:
    """The ends of "$45-48 billion" or "5 to 5.25 percent", each with the whole unit."""
    link = text[low.end : high.start].strip()
    opening = text[max(0, low.start - _LOOKBACK) : low.start]
    if low.unit.scale or low.unit.measure or _REFERENCE.search(opening):
        return [low, high]
    if low.unit.currency and (
        high.unit.scale in RATE_SCALES or high.unit.currency not in ("", low.unit.currency)
    ):
        return [low, high]
    # "From $900,000 to $1.2 million" and "by $5 to $48 million" do not share a scale.
    magnified = SCALE_FACTORS[high.unit.scale] > 1
    if magnified and abs(low.value) >= 1000 > abs(high.value) * 2:
        return [low, high]
    if link == "and" and (high.unit.currency and not low.unit.currency):
        return [low, high]
    if not high.unit.scale and link in ("and", "or") and not opening.lower().endswith("between "):
        return [low, high]
    unit = replace(high.unit, currency=high.unit.currency or low.unit.currency)
    return [replace(low, unit=unit), replace(high, unit=unit)]


def _is_reported(text: str, figure: Figure) -> bool:
    if text[figure.end : figure.end + 2] in ("'s", "’s") and text[figure.end - 1].isupper():
        return False  # Only a name, such as "3M", owns things.
    if figure.unit.scale or figure.unit.currency:
        return not text[figure.start - 1 : figure.start].isupper() or bool(figure.unit.currency)
    printed = text[figure.start : figure.end]
    opening = text[max(0, figure.start - _LOOKBACK) : figure.start]
    if printed.lower() == "one" or _NAME_AFTER.match(text, figure.end):
        return False
    if _NAME_BEFORE.search(opening) or _REFERENCE.search(opening):
        return False
    small = printed.isdigit() and len(printed) <= 2
    footnote = opening[-1:] in ("(", "") and text[figure.end : figure.end + 1] in (")", "/")
    glued_to_stop = re.search(r"[a-z)%][.,]$", opening)
    list_number = not opening.strip() and re.match(r"\.?\s[A-Z]", text[figure.end : figure.end + 3])
    return not (small and (footnote or glued_to_stop)) and not (list_number and len(printed) <= 5)
