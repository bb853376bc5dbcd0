"""The pieces that period labels are made of: a year, a month, a day, a quarter, a length."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from clairfin.finance.number_words import SMALL_NUMBERS
from clairfin.finance.periods import MONTH_NAMES
from clairfin.finance.units import CURRENCY_PATTERN, SCALE_PATTERN
from clairfin.patterns import lazy

Fields = dict[str, Any]
"""Some of a Period's fields, by name."""


@dataclass(slots=True)
class Piece:
    fields: Fields
    start: int
    end: int


_CENTURY_PIVOT = 70
_WEEKS_PER_MONTH = 52 / 12
_UNEVEN_QUARTERS = {16: 3, 17: 3, 36: 9}
"""Months for weeks, where a year has three quarters of 12 weeks and one of 16."""
_MONTH_NUMBERS = {name[:3].lower(): number for number, name in enumerate(MONTH_NAMES, 1)}
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "1st": 1, "2nd": 2, "3rd": 3, "4th": 4}
_MARKS = {
    **{"p": "provisional", "e": "estimate", "f": "forecast", "r": "revised", "b": "budget", "a": "actual"},
    **{"be": "budget", "re": "revised", "pe": "provisional", "t": "target"},
}

_ORDINAL = "|".join(_ORDINALS)
_DASH = "[-–—‑−]"
_END = r"(?![a-z0-9])"
_MONTH = (
    r"(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?:(?![a-z])|(?=fy))(?:(?<![a-z]{5})\.(?=\s?[-–\d,]))?"
)
_NO_AMOUNT = rf"(?![.,]\d{{1,3}}(?!\d))(?!\s?%)(?!\s{SCALE_PATTERN})"
_DAY = r"(3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"
_MONTH_NUMBER = r"(1[0-2]|0?[1-9])"
_YEAR = r"((?:19|20)\d\d)"
_SHORT_OR_LONG = r"((?:19|20)\d\d|\d\d)"
_MARK = (
    rf"(?:([bpr]e|[pefrbat]|\s(?-i:[BR]E)){_END}"
    rf"|\s?\(([pefrb]|[bpr]e)\)|{_END}|(?=[qh][1-4]))"
)
_FISCAL = r"(efy|fye?|f\.y\.|fiscal(?:\s+years?)?|financial\s+years?)\s?[-'’]?\s*"
_COUNT = r"(\d{1,2}|(?:twenty|thirty|forty|fifty)(?:[-\s]\w{3,5})?|" + "|".join(SMALL_NUMBERS) + ")"
_ENDED = (
    r"(?:\s+periods?)?(?:\s+|-(?=end(?:ed|ing)))"
    r"(?:ended|ending|end|to|through)(?:\s+(?:on|as\s+(?:of|at)))?\b"
)
_TO_DATE = r"(?:ytd|year[-\s]to[-\s]date)\b"
_CURRENCY_BEFORE = lazy(rf"(?:{CURRENCY_PATTERN}\.?\s?\(?|\d[.,]|#)$")
_CURRENCY_LOOKBACK = 8
_SIGN_THEN_YEAR = lazy(r"(?:[$€£¥₹৳#]\s?\(?|\d[.,]|(?:Rs|Tk)\.?\s?)$")
_YEAR_END = lazy(r"(?:19|20)\d\d,$")


def _year(digits: str) -> int:
    number = int(digits)
    return number if len(digits) == 4 else number + (2000 if number < _CENTURY_PIVOT else 1900)


def _month(name: str) -> int:
    return _MONTH_NUMBERS[name[:3].lower()]


def _marked(fields: Fields, *letters: str | None) -> Fields:
    letter = next((one for one in letters if one), None)
    return {**fields, "mark": _MARKS[letter.strip().lower()]} if letter else fields


def _fiscal_year(prefix: str | None, digits: str, *marks: str | None) -> Fields:
    era = {"era": "EFY"} if (prefix or "").lower() == "efy" else {}
    return _marked({"year": _year(digits), "fiscal": True, **era}, *marks)


def _split_year(
    prefix: str | None, first: str, between: str, second: str, *marks: str | None
) -> Fields | None:
    following = _year(first) + 1
    if following % 100 != int(second) % 100 or (not prefix and len(first) == 2):
        return None
    if not prefix and len(second) == 4 and between != "/":
        return None
    return {**_fiscal_year(prefix, str(following), *marks), "split": True}


def _numeric_date(first: str, _: str, second: str, year: str) -> Fields | None:
    low, high = sorted((int(first), int(second)))
    if not (1 <= low <= 12 and high <= 31):
        return None
    if high <= 12 and low != high:
        # Day and month could be either way round.
        return {"year": _year(year), "months": 0}
    return {"year": _year(year), "month": low, "day": high}


def _length(count: str, unit: str) -> Fields | None:
    words = re.split(r"[-\s]", count.lower())
    number = int(count) if count.isdigit() else sum(SMALL_NUMBERS.get(word, 0) for word in words)
    weeks = unit.lower() == "week"
    months = _UNEVEN_QUARTERS.get(number, round(number / _WEEKS_PER_MONTH)) if weeks else number
    return {"months": months} if months else None


def _part(letter: str, number: int, year: str | None = None, *marks: str | None) -> Fields | None:
    if letter.lower() == "h" and number > 2:
        return None
    fields: Fields = {"quarter" if letter.lower() == "q" else "half": number}
    return _marked({**fields, "year": _year(year)}, *marks) if year else fields


def _month_range(first: str, last: str) -> Fields:
    return {"month": _month(last), "months": (_month(last) - _month(first)) % 12 + 1}


def _numeric_range(first: str, first_year: str | None, day: str, last: str, year: str) -> Fields | None:
    """From the first day of a month, as in "1.1.-31.12.2022"."""
    months = (int(last) - int(first)) % 12 + 1
    if first_year and int(year) - int(first_year) != (int(first) > int(last)):
        return None
    return {"year": int(year), "month": int(last), "day": int(day), "months": months}


def _named_for_month(month: str, year: str | None, length: str) -> Fields:
    """The quarter or half that ends in a month, as in "the June quarter"."""
    fields = {"month": _month(month), "months": 3 if length.lower() == "quarter" else 6}
    return {**fields, "year": int(year)} if year else fields


# At each place the first rule that matches, and whose reader accepts the match, wins.
_RULES: list[tuple[str, Callable[..., Fields | None]]] = [
    (
        rf"{_YEAR}[-/.](0[1-9]|1[0-2])[-/.](3[01]|[12]\d|0[1-9])(?!\d)",
        lambda year, month, day: {"year": int(year), "month": int(month), "day": int(day)},
    ),
    (
        rf"0?1[./]{_MONTH_NUMBER}[./]?{_YEAR}?\s?(?:{_DASH}|to)\s?(2[89]|3[01])[./]{_MONTH_NUMBER}[./]{_YEAR}",
        _numeric_range,
    ),
    (
        rf"0?1{_DASH}(0?[369]|12)/{_YEAR}{_END}",
        lambda last, year: {"year": int(year), "month": int(last), "months": int(last)},
    ),
    (rf"(\d\d)q([1-4]){_END}", lambda year, n: _part("q", int(n), year)),
    (rf"q1\s?{_DASH}\s?q3(?=\s(?:fy|20\d\d))", lambda: {"months": 9}),
    (rf"(?-i:HY)\s?['’]?{_SHORT_OR_LONG}{_END}", lambda year: {"half": 1, "year": _year(year)}),
    (r"(\d\d?)([-/.])(\d\d?)\2((?:19|20)\d\d|(?:(?<=/)|(?<=\d\d\.\d\d\.))\d\d)(?!\d)", _numeric_date),
    (rf"(0[1-9]|1[0-2])/{_YEAR}{_END}", lambda month, year: {"year": int(year), "month": int(month)}),
    (rf"(?:{_FISCAL})?{_SHORT_OR_LONG}\s?(/|{_DASH})\s?{_SHORT_OR_LONG}{_NO_AMOUNT}{_MARK}", _split_year),
    (rf"{_FISCAL}{_SHORT_OR_LONG}(?!\.\d){_MARK}", _fiscal_year),
    (rf"(?-i:(F))(\d\d|20\d\d){_MARK}", _fiscal_year),
    (
        rf"{_YEAR}\s(efy|fy(?!\s?['’]?\d)|(?:fiscal|financial)\syear(?!\s\d))\b",
        lambda y, p: _fiscal_year(p, y),
    ),
    (rf"(?:cy\s?|calendar\s(?:year\s)?){_SHORT_OR_LONG}{_END}", lambda year: {"year": _year(year)}),
    (
        rf"{_YEAR}(?:\s?:?m|-(?=\d\d))(0?[1-9]|1[0-2]){_END}",
        lambda year, month: {"year": int(year), "month": int(month)},
    ),
    (
        rf"{_YEAR}\s+through\s+(?:the\s+(second|third)\s+quarter|q([23]))\b(?!\s(?:of\b|\d|fy))",
        lambda year, word, n: {"year": int(year), "months": 3 * (int(n) if n else _ORDINALS[word.lower()])},
    ),
    (rf"{_YEAR}(?![.,]\d{{1,3}}(?!\d)){_MARK}", lambda year, *marks: _marked({"year": int(year)}, *marks)),
    (rf"q([1-3])\s{_TO_DATE}|{_TO_DATE}\sq([1-3]){_END}", lambda a, b: {"months": 3 * int(a or b)}),
    (
        rf"([qh])([1-4])(?:\s?['’]|-|\s(?=\d\d(?:$|\?|\s(?:vs|and|to|or)\b|[\s,)](?!\s?[%a-z\d]))))?{_SHORT_OR_LONG}{_MARK}",
        lambda q, n, *rest: _part(q, int(n), *rest),
    ),
    (
        rf"([1-4])([qh])\s?['’]?{_SHORT_OR_LONG}{_NO_AMOUNT}{_MARK}",
        lambda n, q, *rest: _part(q, int(n), *rest),
    ),
    (rf"(?:f(?=q))?([qh])(?:tr\.?\s?|uarter\s|[-.])?([1-4])(?:{_END}|(?=fy))", lambda q, n: _part(q, int(n))),
    (rf"([1-4])([qh])(?:{_END}|(?=fy))", lambda n, q: _part(q, int(n))),
    (
        rf"({_ORDINAL})[-\s]+(?:fiscal\s+)?(?=quarter|qtr|half)([qh])[a-z]+(?:[-\s]year)?(?:{_ENDED}(?<!to))?",
        lambda ordinal, q: _part(q, _ORDINALS[ordinal.lower()]),
    ),
    (
        r"(?:last|final)\s+(?=quarter|half)([qh])[a-z]+(?=\s+of\s+(?:e?fy|fiscal|(?:19|20)\d\d))",
        lambda q: _part(q, 4 if q.lower() == "q" else 2),
    ),
    (r"(?:last|final)\s+three\s+months(?=\s+of\s+(?:e?fy|fiscal|(?:19|20)\d\d))", lambda: _part("q", 4)),
    (rf"(?-i:([69])M)['’]?(\d\d){_END}", lambda count, year: {"months": int(count), "year": _year(year)}),
    (rf"([69])m(?:{_END}|(?=fy))(?=\s?(?:fy|20\d\d))", lambda count: {"months": int(count)}),
    (rf"(3|6|9|12)m(?:os?|ths?)?{_ENDED}", lambda count: {"months": int(count)}),
    (rf"ye\s?['’]?{_SHORT_OR_LONG}{_END}", lambda year: {"months": 0, "year": _year(year)}),
    # Two lengths at once say no more than the date does.
    (rf"{_COUNT}-?\s+and\s+{_COUNT}[-\s]+months?{_ENDED}", lambda *_: {"months": 0}),
    (rf"first\s+{_COUNT}\s+(month)s", _length),
    (r"first\s+(two|three)\s+quarters", lambda count: {"months": 3 * SMALL_NUMBERS[count.lower()]}),
    # The "second" of "second and third quarters".
    (
        rf"({_ORDINAL})(?=(?:(?:,|,?\s(?:and|or|to))\s(?:the\s)?(?:{_ORDINAL}))+[-\s]quarter)",
        lambda ordinal: _part("q", _ORDINALS[ordinal.lower()]),
    ),
    (rf"{_COUNT}[-\s]+(?:fiscal\s+)?(month|week)s?{_ENDED}", _length),
    (rf"{_COUNT}[-\s]+(month|week)s(?=\s*(?:$|\||(?:fy\s?)?20\d\d\b|fy\s?\d))", _length),
    # With no quarter, the length of a year to date is not known: only its last day is.
    (rf"{_TO_DATE}(?=\s*(?:$|{'|'.join(_MONTH_NUMBERS)}))", lambda: {"months": 0}),
    (rf"half[-\s]years?(?:{_ENDED}|(?=\s*(?:$|20\d\d\b)))", lambda: {"months": 6}),
    (rf"(?:fiscal\s+)?quarters?{_ENDED}(?<!\send)", lambda: {"months": 3}),
    (r"(?:(?:fiscal|financial)\s+)?(?:year|quarter)[-\s]?end\b", lambda: {"months": 0}),
    (rf"(?:(?:fiscal|financial)\s+)?years?{_ENDED}|full[-\s]year\b", lambda: {"months": 12}),
    (r"(?:end|close)(?:[-\s]+of(?:\s+the)?(?:\s+year)?)?\b|as\s+(?:of|at|on)\b", lambda: {"months": 0}),
    (
        rf"{_DAY}(?:[-/]|\s(?=[a-z]{{3,9}}(?:\s\d\d\s*(?:$|[|$£€])|\s?['’]\d)))"
        rf"{_MONTH}(?:\s?['’]|[-/\s]){_SHORT_OR_LONG}{_END}",
        lambda day, month, year: {"year": _year(year), "month": _month(month), "day": int(day)},
    ),
    (rf"{_DAY}(?:\s+of)?[-\s]?{_MONTH}", lambda day, month: {"month": _month(month), "day": int(day)}),
    (rf"{_MONTH}(?:\s?{_DASH}\s?|\s(?:to|through)\s){_MONTH}", _month_range),
    (
        rf"{_MONTH}(?:{_DASH}|/|\s?['’]|(?!3[01])(?=\d\d{_END}(?!,\s?(?:\d{{4}}|$))))(\d\d){_NO_AMOUNT}{_MARK}",
        lambda month, year, *marks: _marked({"month": _month(month), "year": _year(year)}, *marks),
    ),
    (rf"{_MONTH}\s1\s?{_DASH}\s?(?:2[89]|3[01]){_END}", lambda month: {"month": _month(month)}),
    (rf"{_MONTH}(?:\s{_YEAR})?\s(quarter|half)\b(?![-\s]end)", _named_for_month),
    (rf"{_MONTH}\s*{_DAY}{_END}{_NO_AMOUNT}", lambda month, day: {"month": _month(month), "day": int(day)}),
    (_MONTH, lambda month: {"month": _month(month)}),
]
_READERS = [(lazy(pattern, re.IGNORECASE), reader) for pattern, reader in _RULES]
_OPENING_WORDS = (
    *_MONTH_NUMBERS,
    r"fy|f\.y|[fqh][-.]?\d|hy|fq|qtr|ytd|ye\b|ye\d|efy|cy|calendar|fiscal|financial y|full",
    r"last|final|first|second|third|fourth|half|quarter|year|end|close|as\s+(?:of|at|on)",
    rf"(?:{'|'.join(SMALL_NUMBERS)})\b",
)
# Trying every rule is slow, so they are tried only where a piece could start.
_OPENING = lazy(
    rf"(?<![a-z0-9])(?:\d|{'|'.join(_OPENING_WORDS)})|(?<=\d)(?:[qh][1-4]|fy)|(?<=[a-z])(?:fy|20\d\d)",
    re.IGNORECASE,
)
_SCALE_AFTER = lazy(rf"\s?{SCALE_PATTERN}(?!\s(?:of|change|point)\b)|\s(?:tonnes|tons|employees|people)\b")
_SHORT_RANGE_END = lazy(rf"{_DASH}(\d\d)(?![\w%]|[.,]\d)")
_RUN_OF_YEARS = lazy(r"(20[01]\d)-(0\d|1[0-2])(?![\w/-]|\.\d)")
_ISO_MONTH = lazy(r"\b20(?:[2-9]\d|1[2-9])-(?:0\d|1[0-2])\b|\bmonth\b")
_WORDS = lazy(r"[a-z]{2} ")


def find_pieces(text: str) -> Iterator[Piece]:
    """Every piece of a period in the text, left to right."""
    position = 0
    while opening := _OPENING.search(text, position):
        piece = _piece_at(text, opening.start())
        position = piece.end if piece else opening.end()
        if piece is None or (text[piece.start].isdigit() and _is_amount(text, piece)):
            continue
        yield piece
        year = piece.fields.get("year")
        last = _SHORT_RANGE_END.match(text, position) if year and "month" not in piece.fields else None
        if last and year is not None and _year(last[1]) > year:
            yield Piece({"year": _year(last[1])}, last.start(1), last.end())
            position = last.end()


def _piece_at(text: str, start: int) -> Piece | None:
    run = _RUN_OF_YEARS.match(text, start)
    if run and int(run[2]) > int(run[1]) % 100 + 1 and _WORDS.search(text) and not _ISO_MONTH.search(text):
        # In a sentence, "2000-09" is far more often ten years than a month.
        return Piece({"year": int(run[1])}, start, run.end(1))
    for pattern, reader in _READERS:
        if (match := pattern.match(text, start)) and (fields := reader(*match.groups())):
            return Piece(fields, start, match.end())
    return None


def _is_amount(text: str, piece: Piece) -> bool:
    """Whether digits that look like a year or a day have a currency or a scale, or end a longer number."""
    before = text[max(0, piece.start - _CURRENCY_LOOKBACK) : piece.start]
    if before[-1:] == "," and (_YEAR_END.search(before) or text[piece.start : piece.start + 4].isdigit()):
        return False
    if _SIGN_THEN_YEAR.search(before):
        return True
    if set(piece.fields) != {"year"} or not text[piece.end - 1].isdigit():
        return False
    scale = _SCALE_AFTER.match(text, piece.end)
    # "2021 %" and "2021 Cents", and nothing more, head a column.
    heads_a_column = scale and (piece.start, scale.end()) == (0, len(text)) and piece.fields["year"] % 100
    return bool((scale and not heads_a_column) or _CURRENCY_BEFORE.search(before))
