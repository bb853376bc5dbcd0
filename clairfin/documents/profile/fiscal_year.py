"""When the issuer's year ends, and whether it is named for the year that it starts in."""

import re
from collections import Counter
from dataclasses import replace

from clairfin.finance.period_parser import find_periods
from clairfin.finance.periods import (
    ERA_CLOSING_MONTHS,
    MONTH_NAMES,
    FiscalCalendar,
    Period,
    end_date,
    month_closed_by,
)

STATED_WEIGHT = 10
"""A sentence that says when the year ends counts for this many mentions of a year that ended."""
MIN_RANGES = 2
MIN_NAMES = 4
LAST_MONTH_NAMED_FOR_START = 3

# The patterns are for lower-cased text, which is searched several times faster.
_MONTHS = [name[:3].lower() for name in MONTH_NAMES]
_MONTH = rf"({'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(\d{1,2})(?:st|nd|rd|th)?\b"
_DATE = rf"(?:{_DAY} (?:of )?)?\b{_MONTH}(?: {_DAY})?"
_YEAR_ENDED = re.compile(rf"years?(?:[”\"]\))? ended:? (?:on )?{_DATE}")
_WEEKS_ENDED = re.compile(
    rf"(?:5[23]|fifty-two|fifty-three)[ -]weeks?(?: period)?[^.\d]{{0,20}} ended {_DATE}"
)
_TWELVE_MONTHS = re.compile(rf"twelve months ended {_DATE}")
_STATED = re.compile(
    rf"(?:fiscal|financial|budget) years?(?: \(fy\))?,? (?:which |that )?(?:ends?|ending|end is)\b"
    rf"[^.\d]{{0,50}}?{_DATE}"
)
_RUNS_TO = re.compile(
    rf"(?:fiscal|financial|budget) year\b[^.\d]{{0,30}}?(?:\d\d?(?:st|th)? )?\b(?P<first>{'|'.join(_MONTHS)})"
    rf"[a-z]*(?: \d\d?(?:st|th)?)? ?(?:-|–|to|through|until|and ends(?: on| in)?) ?{_DATE}"
)
_RANGE_OF_FISCAL_YEAR = re.compile(rf"\b{_MONTH} ?[-–] ?{_MONTH},? (?:of )?(?:fy ?\d|20\d\d[-/]\d\d)")
_QUARTER_ENDED = re.compile(
    rf"(first|second|third|fourth)[ -]quarter(?: of)?(?: fiscal)?(?: \d{{4}})?,? ended {_DATE}"
)
_YEAR_TO_DATE = re.compile(rf"(six|nine) months ended {_DATE}")
_MONTHS_LEFT = {"first": 9, "second": 6, "third": 3, "fourth": 0, "six": 6, "nine": 3}
_FISCAL_NAME = re.compile(r"(?:fiscal|fy|fiscal year) ?(20\d\d)\b")
_BARE_NAME = re.compile(r" (?:in|during|for) (20\d\d)\b")

YearEnd = tuple[int, int | None]


def calendar_of(text: str, reported: Period | None) -> FiscalCalendar:
    text = text.lower()
    if reported and reported.months == 12 and reported.month and reported.day:
        end: YearEnd | None = (reported.month, reported.day)
    else:
        end = _stated_end(text) or _implied_end(text) or _era_end(reported)
    if end is None:
        return FiscalCalendar()
    calendar = FiscalCalendar(*end)
    return replace(calendar, named_for_start=_is_named_for_start(text, calendar, reported))


def _year_end(match: re.Match[str]) -> YearEnd:
    before, month, after = match.groups()[-3:]
    day = int(before or after or 0)
    return _MONTHS.index(month) + 1, day if 1 <= day <= 31 else None


def _stated_end(text: str) -> YearEnd | None:
    votes = Counter[YearEnd]()
    for pattern in (_YEAR_ENDED, _WEEKS_ENDED, _TWELVE_MONTHS):
        # Statisticians write "the year ended May" of any twelve months, but only accounts name the day.
        votes.update(end for end in map(_year_end, pattern.finditer(text)) if end[1])
    for match in _STATED.finditer(text):
        votes[_year_end(match)] += STATED_WEIGHT if "ends" in match[0] else 1
    for match in _RUNS_TO.finditer(text):
        if (_MONTHS.index(match["first"]) + 1 - _year_end(match)[0]) % 12 <= 1:
            votes[_year_end(match)] += STATED_WEIGHT
    months = Counter[int]()
    for end, count in votes.items():
        months[month_closed_by(*end)] += count
    return max(votes, key=lambda end: (months[month_closed_by(*end)], bool(end[1]), votes[end]), default=None)


def _implied_end(text: str) -> YearEnd | None:
    """From "second quarter ended June 30", "nine months ended", or ranges such as "July-May FY26"."""
    votes = Counter[int]()
    for match in (*_QUARTER_ENDED.finditer(text), *_YEAR_TO_DATE.finditer(text)):
        if (end := _year_end(match))[1]:
            votes[(month_closed_by(*end) + _MONTHS_LEFT[match[1]] - 1) % 12 + 1] += MIN_RANGES
    for first, last in _RANGE_OF_FISCAL_YEAR.findall(text):
        if (_MONTHS.index(last) - _MONTHS.index(first)) % 12 > 2:
            votes[_MONTHS.index(first) or 12] += 1
    return next(((month, None) for month, count in votes.most_common(1) if count >= MIN_RANGES), None)


def _era_end(reported: Period | None) -> YearEnd | None:
    return (ERA_CLOSING_MONTHS[reported.era], None) if reported and reported.era else None


def _is_named_for_start(text: str, calendar: FiscalCalendar, reported: Period | None) -> bool:
    """A report speaks most of its own year, so the name that it uses most is that year's."""
    closing = month_closed_by(calendar.end_month or 12, calendar.end_day)
    if closing > LAST_MONTH_NAMED_FOR_START or reported is None or reported.split:
        return False
    dated = reported if reported.day else _first_dated(text)
    if dated is None or (day := end_date(dated, calendar)) is None:
        return False
    ends_in = day.year + (month_closed_by(day.month, day.day) > closing and day.month > closing)
    if not reported.day:
        return reported.year == ends_in - 1 and reported.month is None
    names = Counter(map(int, _FISCAL_NAME.findall(text)))
    if names[ends_in - 1] + names[ends_in] < MIN_NAMES:
        names = Counter(map(int, _BARE_NAME.findall(text)))
    return names[ends_in - 1] > 2 * names[ends_in]


def _first_dated(text: str) -> Period | None:
    """The end of the first period that is said to have ended, which is the one reported on."""
    for match in re.finditer(r" ended (.{6,20})", text):
        for mention in find_periods(match[1].title()):
            if mention.period.year and mention.period.day:
                return mention.period
    return None
