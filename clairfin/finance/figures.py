"""Numbers as reports print them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache

from clairfin.finance.notation import Notation, with_separator_settled, with_triangle_settled
from clairfin.finance.number_words import WORDS_PATTERN, value_of_words
from clairfin.finance.numerals import FRACTION, VULGAR, in_plain_characters, value_of_digits
from clairfin.finance.period_parser import find_periods
from clairfin.finance.signs import (
    BLANKED,
    GOES_ON,
    MINUS,
    doubtful_dashes,
    is_either_sign,
    is_minus,
    needs_brackets,
)
from clairfin.finance.units import (
    COUNTED_IN_CRORES,
    LETTER_SCALE_PATTERN,
    MEASURE_PATTERN,
    MONEY_PATTERN,
    RATE_SCALES,
    SCALE_FACTORS,
    SCALE_PATTERN,
    Unit,
    common_currency,
    measure_named,
    money_named,
    scale_named,
)
from clairfin.patterns import lazy


@dataclass(frozen=True, slots=True)
class Figure:
    """A printed number. The value is signed, is in the unit's scale and keeps its printed decimals."""

    value: Decimal
    unit: Unit
    start: int
    end: int
    """Where it stands in the text that was parsed, with its currency and scale."""


AREA_AND_VOLUME = ("m²", "m³")
_MAX_CELL_LENGTH = 60
_LOOKBACK = 32
_TRIANGLE = "[▲△▼▽↑↓]"
_INVISIBLE = lazy("[\u200b-\u200f\u202a-\u202e\u2060-\u2069\u061c\ufeff]")
_LEAD = r"[1-9]\d{0,2}"
_WHOLE = r"(?![.,'’]?\d)"
_COMPARATIVE = r" \([-−–]?\d[\d\s.,]{0,12}\) [mb]illion"
"""Nordic reports set last year's figure before the scale: "SEK 874 (790) million"."""
# Each spelling in turn takes the whole run of digits. Only a run that fits none is taken in pieces.
_DIGITS = (
    rf"(?<![\w.,]){_LEAD}(?: \d{{3}})+(?:[.,]\d+)?"
    rf"(?:{GOES_ON}|(?={_COMPARATIVE})|(?=\s?(?:[kM]?€|[A-Z]{{3,4}}\b|m\b|bn\b)(?!\s?\d)))"
    rf"|{_LEAD}(?:[\u00a0\u2009\u202f'’]\d{{3}})+(?:[.,]\d+)?(?!\d)"
    rf"|(?<![\d.,])(?:{_LEAD}(?:\.\d{{3}})+,\d+|{_LEAD}(?:\.\d{{3}}){{2,}}|\d+,\d+){_WHOLE}"
    rf"|(?:{_LEAD}(?:,\d\d)*(?:,\d{{3}})+(?!\d)|\d+)(?:\.\d+|{FRACTION})?|(?<![\w.])\.\d+|{VULGAR}"
)

_PLAIN_CELL = lazy(r"-?(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?")
_MARKS = (
    r"(?:\s?(?:[*†‡§#^¹²³⁴⁵⁶⁷⁸⁹⁰⁽⁾ᵃ-ᶻ①-⑳]+|[(\[](?:\d\d?|[A-Za-z])(?:,\s?(?:\d|[a-z]))*[)\]]|(?<=\s)\d/"
    r"|(?:[PREFref]|(?<=\s)p)\b))*"
)
_CELL = lazy(
    rf"(?P<before>(?:\([-+−–]\)|[(+~≈*]|{_TRIANGLE}|{MINUS}|\s|(?i:minus|negative)"
    rf"|(?P<currency>{MONEY_PATTERN})(?:\.(?!\d)|(?<=[a-zK])\.)?){{0,8}})"
    rf"(?P<number>(?:\d+(?:[.,'’]\d+|\s\d{{3}}(?!\d))*(?:{FRACTION}|\.(?!\d))?|[.,]\d+|{VULGAR}|[13][/⁄][248]))"
    rf"(?:(?:,|(?<=\.))[-–—]{{1,2}}|(?P<trailing>\s?[-−–](?![A-Za-z])|\s?\([-−–]\)))?"
    rf"(?P<closed>\s?\))?\s?(?:(?P<scale>{SCALE_PATTERN}|{LETTER_SCALE_PATTERN}(?!€))\.?|(?P<glued>[pcx×]|pts?)\b|×)?"
    rf"\s?(?P<currency_after>{MONEY_PATTERN})?\s?(?P<measure>{MEASURE_PATTERN})?"
    rf"(?P<after>\s?\)|(?<=[%€£$])[-−–]|\s?{_TRIANGLE}|D[Rr]\.?)?{_MARKS}(?:\s?[$€£])?"
)
_NEGATIVE = lazy(rf"\((?!\+)|{MINUS}|△|(?i:minus|negative)")
_IN_ANGLES = lazy(r"^(\D{0,4})<([^<>]+)>")
_NO_SIGN = lazy(rf"(?:19|20)\d\d\s?[-–]|\W?—\s.*|{MINUS}\s{MINUS}.*")
"""An open run of years, or the dashes of empty cells that ran into a figure."""
_GLUED_UNITS = {
    "p": Unit("pence", "GBP"),
    "c": Unit("cent"),
    "x": Unit(measure="times"),
    "×": Unit(measure="times"),
    "pt": Unit("percentage point"),
    "pts": Unit("percentage point"),
}

_NUMBER = lazy(rf"(?P<digits>(?<![\d/⁄])[13][/⁄][248](?=\s(?:of\sa\s)?per)|{_DIGITS})|{WORDS_PATTERN}")
_BEFORE = lazy(
    rf"(?P<word>\b(?i:negative|minus)\s)?(?P<outer>\()?"
    rf"(?:(?P<minus>(?<![\w%)]){MINUS}[\s\u200e\u200f]?)|(?P<mark>\([-−–]\)|{_TRIANGLE})\s?)?"
    rf"(?:(?P<currency>{MONEY_PATTERN})(?:(?<=[a-zKS])\.)?\s?(?P<late>{MINUS}\s?|minus\s|{_TRIANGLE}\s?)?)?"
    rf"(?P<inner>\(\s?|<(?=[\d.,]*$))?(?P<inside>(?<=\(){MINUS})?$"
)
_AFTER = lazy(
    rf"(?P<closed>\s?\)|>)?(?P<trailing>[-−](?=\s?%|[.,;]|\s(?!and|or|to)[a-z]))?"
    rf"(?:(?:\s{{0,2}}|-)(?P<scale>{SCALE_PATTERN})|(?P<gap>\s)?(?P<letter>{LETTER_SCALE_PATTERN})(?![€£])"
    rf"|(?P<glued>[pcx])\b)?(?:(?:\s|(?=[kKmMT]?[€円元]))(?P<currency>{MONEY_PATTERN})(?!\.?\s?\(?\d))?"
    rf"(?:\s?(?P<measure>{MEASURE_PATTERN}))?"
)
_BEFORE_SCALE = lazy(_COMPARATIVE)
_CUT_BEFORE = lazy(r"\d[.,]$")
_CUT_AFTER = lazy(r"(?<=\d)[.,'’]\d")
_NO_DECIMAL_COMMA = lazy(r"\d+,\d\d?|\D*[1-9]\d{0,2},\d{4,}\D*")
"""Unless commas are known to start decimals, "1,2" is a list, and "1,2503" has a footnote's mark on it."""
_RANGE = lazy(r"\s?[-–—]\s?|\s(?:to|and|or)\s|-to-")
_REFERENCE = lazy(
    r"\b(?:tables?|charts?|figures?|fig\.|graphs?|notes?|items?|pages?|pp?\.|sections?|chapters?|box|annex|exhibit"
    r"|appendix|paragraphs?|para|schedule|article|part|form|rule|topic|level|tier|phase|stage|no\.|footnote"
    r"|ASC|ASU|IFRS|IAS|AASB|SFAS)\s?(?:[A-Z]?[\d.]+(?:,|\sand|\sto|[-–])\s?)*$",
    re.IGNORECASE,
)
_NAME_BEFORE = lazy(r"(?:[A-Za-z]|[A-Za-z]{2}-|\d[.:/]|\[)$")
_NAME_AFTER = lazy(r"[A-Za-z]|-[A-Za-z]|[.:/]\d")
_LENGTH = lazy(r"\b(?:depths?|deep|thick\w*|intersect\w+|drill\w*|length|width|height|runway)\b")
_LENGTH_REACH = 80
_COUNTED = lazy(r"\s?m (?:\w+ )?(?:shares|options|tonnes|tons|barrels|ounces|passengers)\b")
_NOT_A_COUNT = lazy(r"\s(?:of|another|hand)\b|-(?:off|time)", re.IGNORECASE)


@lru_cache(maxsize=65536)
def parse_figure(text: str, *, decimal_comma: bool = False) -> Figure | None:
    """The figure that makes up a whole cell, or None. Brackets round it make it negative.

    `decimal_comma` settles "1,204" and "1.204". A spelling with only one reading ("1.204,5") needs no hint.
    """
    if len(text) > _MAX_CELL_LENGTH and len(text.strip()) > _MAX_CELL_LENGTH:
        return None
    cell = " ".join((text if text.isascii() else _INVISIBLE.sub("", in_plain_characters(text))).split())
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    if not decimal_comma and _PLAIN_CELL.fullmatch(cell):
        return Figure(Decimal(cell.replace(",", "")), Unit(), start, end)
    match = _CELL.fullmatch(_IN_ANGLES.sub(r"\1(\2)", cell))
    value = value_of_digits(match["number"], decimal_comma) if match else None
    if match is None or value is None or _NO_SIGN.fullmatch(cell):
        return None
    if not decimal_comma and len(match["number"].partition(",")[2]) > 3 and _NO_DECIMAL_COMMA.fullmatch(cell):
        return None
    after = match["after"] or ""
    if "(" not in match["before"] and (match["closed"] or ")" in after):
        return None
    negative = _NEGATIVE.search(match["before"]) or match["trailing"] or re.match(MINUS, after)
    unit = _unit(match["scale"], match["glued"], match["currency"], match["currency_after"], match["measure"])
    # After "$412m", the raised digit is a footnote's mark.
    if not unit.currency and cell[-2:] in AREA_AND_VOLUME and cell[-3].isspace():
        unit = Unit(measure=cell[-2:])
    return Figure(value.copy_negate() if negative and value else value, unit, start, end)


def _unit(
    scale: str | None, glued: str | None, before: str | None, after: str | None, measure: str | None
) -> Unit:
    implied = _GLUED_UNITS.get(glued or "", Unit())
    first, last = money_named(before or ""), money_named(after or "")
    name = scale_named(scale) if scale else implied.scale or first.scale or last.scale
    currency = common_currency(first.currency, last.currency)
    if name == "pence":
        currency = "GBP"
    elif scale in ("CR", "Cr") and currency not in ("", *COUNTED_IN_CRORES):
        name = ""  # A credit.
    return Unit(
        name, "" if name in RATE_SCALES else currency, measure_named(measure or "") or implied.measure
    )


def find_figures(text: str) -> list[Figure]:
    """The figures that prose reports. Periods, references ("Table 3") and names ("10-K") are left out."""
    text = in_plain_characters(text)
    return [figure for figure in _numbers(text) if _is_reported(text, figure)]


def settled_in_prose(text: str, figure: Figure, notation: Notation) -> Figure | None:
    """A figure that `find_figures` gave, as its document writes numbers. None if it has two readings."""
    printed = text[figure.start : figure.end]
    if notation.decimal != "comma" and _NO_DECIMAL_COMMA.fullmatch(printed):
        return None
    if any(figure.start in span for span in doubtful_dashes(text)):
        return None
    value = with_separator_settled(printed, figure.value, figure.unit, notation.decimal)
    value = value and with_triangle_settled(printed, value, notation, figure.unit.scale in RATE_SCALES)
    return None if value is None else replace(figure, value=value)


def numbers_in(text: str) -> list[Figure]:
    """Every number, in digits or words, that is not part of a period."""
    return list(_numbers(in_plain_characters(text)))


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
        text = text[: mention.start] + BLANKED * (mention.end - mention.start) + text[mention.end :]
    position = 0
    while number := _NUMBER.search(text, position):
        figure = _figure_around(text, number, position)
        position = figure.end
        if number[0].lower() != "one" or figure.unit != Unit() or not _NOT_A_COUNT.match(text, position):
            yield figure


def _figure_around(text: str, number: re.Match[str], floor: int) -> Figure:
    """A number with the sign, currency and scale that stand beside it."""
    value = value_of_digits(number[0]) if number["digits"] else value_of_words(number[0])
    before = _BEFORE.search(text, max(floor, number.start() - _LOOKBACK), number.start())
    compared = before and before["currency"] and _BEFORE_SCALE.match(text, number.end())
    after = _AFTER.match(text, text.index(")", number.end()) + 1 if compared else number.end())
    assert value is not None and before and after  # Each pattern accepts what it is given here.
    currency = before["currency"] if number["digits"] else None
    letter = after["letter"] if currency or not after["gap"] else None
    if letter and not currency and letter in "BT" and value == value.to_integral():
        letter = None  # "Item 1B"
    if letter == "m" and not currency and not after["currency"] and _is_a_length(text, number):
        return Figure(value, Unit(measure="metres"), number.start(), after.end("letter"))
    scale = after["scale"] or letter
    has_unit = bool(scale or after["glued"] or after["currency"] or after["measure"])
    # Brackets are a minus where the unit stands outside them: "$(1.2)" and "(6)%", but not "(6%)".
    opened = before["inner"] or before["outer"]
    bracketed = bool(opened and after["closed"] and (scale or (currency and before["inner"])))
    # So they are where the sentence cannot do without them: "growth was (6%)".
    unsigned = before["outer"] and not before["minus"] and (currency or has_unit)
    needed = bool(unsigned) and needs_brackets(text, before.start("outer"), is_money=bool(currency))
    bracketed |= needed and bool(after["closed"])
    trailing = after["trailing"] and (currency or scale)
    if (after["closed"] and not bracketed) or (after["letter"] and not letter):
        unit, end = _unit(None, None, currency, None, None), number.end()
    else:
        unit = _unit(scale, after["glued"], currency, after["currency"], after["measure"])
        end = after.end() if has_unit or bracketed or trailing else number.end()
    if needed and not bracketed and text.startswith(")", end):
        bracketed, end = True, end + 1
    sign = _sign_start(text, before, unit)
    starts = [sign, before.start("currency") if currency else None, number.start()]
    starts += [
        before.start("outer" if before["outer"] and (needed or not before["inner"]) else "inner")
    ] * bracketed
    signed = sign is not None and text[sign] not in "▲▼▽↑↓"
    negative = (bracketed or trailing or signed) and value
    return Figure(
        value.copy_negate() if negative else value, unit, min(s for s in starts if s is not None), end
    )


def _sign_start(text: str, before: re.Match[str], unit: Unit) -> int | None:
    """Where the word, dash or triangle starts that gives a figure its sign."""
    if before["word"] and not is_either_sign(text, before.start("word")):
        return before.start("word")
    if before["minus"] and is_minus(text, before.start("minus")):
        return before.start("minus")
    # "USD – 45%" gives a currency's share.
    late = "late" if before["late"] and (unit.currency or not before["late"][-1].isspace()) else "inside"
    return next((before.start(part) for part in ("mark", late) if before[part]), None)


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
    after_digits = text[figure.start].isdigit() and _CUT_BEFORE.search(
        text[max(figure.start - 2, 0) : figure.start]
    )
    if after_digits or _CUT_AFTER.match(text, figure.end):
        return False  # A piece of a run of digits would be another figure.
    if text[figure.start - 1 : figure.start] == "\ufffd":
        return False  # The character that could not be read may be a minus.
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
