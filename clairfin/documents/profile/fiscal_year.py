"""When the issuer's year ends, and whether it is named for the year that it starts in."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from clairfin.documents.model import ReportKind, Table
from clairfin.documents.profile.clues import Evidence
from clairfin.documents.profile.dates import (
    DATE,
    MONTH,
    MONTHS,
    column_dates,
    ended_dates,
    periods_of,
    printed_date,
)
from clairfin.documents.profile.kind import ACCOUNTS
from clairfin.documents.profile.names import is_company
from clairfin.documents.profile.weeks import closings_of
from clairfin.finance.periods import ERA_CLOSING_MONTHS, FiscalCalendar, Period, month_closed_by, month_number

STATED_WEIGHT = 10
"""A sentence that says when the year ends counts for this many mentions of a year that ended."""
BALANCE_SHEET_WEIGHT = 3
IMPLIED_WEIGHT = 2
MIN_WEIGHT = 2
MIN_NAMES = 4
LAST_MONTH_NAMED_FOR_START = 3
MAX_FISCAL_SHARE = 0.03
"""In a report that goes by calendar years, no more of the years that it names are fiscal ones."""
MIN_CLOSING_DAY = 24

_YEAR_ENDED = re.compile(rf"years?(?:[”\"]\))? (?:ended:?|to) (?:on )?{DATE}")
_WEEKS_ENDED = re.compile(rf"5[23][ -]weeks?(?: period)?[^.\d]{{0,20}} (?:ended|to) {DATE}")
_STATED = re.compile(
    r"year(?:(?<=fiscal year)|(?<=financial year)|(?<=budget year))s?(?: \(fy\))?,? (?:which |that )?"
    rf"(?:ends?|ending|end is)\b[^.\d]{{0,50}}?{DATE}"
)
_RUNS_TO = re.compile(
    r"(?:fiscal year|financial year|budget year|for the period|for the year)\b"
    r"[^.\d]{0,30}?(?:\d\d?(?:st|th)? )?"
    rf"\b(?P<first>{'|'.join(MONTHS)})[a-z]*(?: \d\d?(?:st|th)?)?(?:,? \d{{4}})?"
    rf" ?(?:-|–|to|through|until|and ends(?: on| in)?) ?{DATE}"
)
_RANGE_OF_FISCAL_YEAR = re.compile(rf"\b{MONTH} ?[-–] ?{MONTH},? \(?(?:of )?(?:fy ?\d|20\d\d[-/]\d\d)")
_ENDED = re.compile(rf" ended (?:on )?{DATE}")
_PART_OF_YEAR = re.compile(
    r"(?:(first|second|third|fourth)[ -]quarter(?: of)?(?: fiscal)?(?: year)?(?: \d{4})?,?"
    r"|(six|nine|twelve)[ -]months?(?: period)?|(half)[ -]year|(26|39|fifty)[ -](?:two |three )?weeks)$"
)
_PART_LETTERS = 45
_MONTHS_LEFT = {"first": 9, "second": 6, "third": 3, "fourth": 0, "six": 6, "nine": 3, "twelve": 0}
_MONTHS_LEFT |= {"half": 6, "26": 6, "39": 3, "fifty": 0}
_FISCAL_NAME = re.compile(r"f(?:iscal|y|iscal year) ?(20\d\d)\b")
_BARE_NAME = re.compile(r" (?:in|during|for|quarter(?: of)?|q[1-4]) (20\d\d)\b")
_ANY_FISCAL_YEAR = re.compile(r"f(?:y ?['’]?\d|iscal (?:year|20)|inancial year)")
_ANY_YEAR = re.compile(r"((?:20|19)\d\d)\b(?:[-/–](\d\d)\b(?![-/]))?")
_A_FIRMS_ROW = re.compile(r"(?i)(?:net|gross|operating) (?:income|profit|sales)$|(?:adjusted )?ebitda?\b")

_ON_ECONOMIES = ("economic report", "statistical release", "minutes", "policy statement", "budget")

YearEnd = tuple[int, int | None]
Votes = Counter[YearEnd]


def calendar_of(text: str) -> FiscalCalendar:
    """By the text alone, for building the tables."""
    return _elected(_said(text.lower()))


def year_end_of(evidence: Evidence, kind: ReportKind, issuer: str) -> FiscalCalendar:
    calendar = _elected(_said(evidence.lower) + _shown(evidence.tables))
    if calendar.end_month is None and _goes_by_calendar_years(evidence, kind, issuer):
        return FiscalCalendar(12, 31)
    # Without this, "fiscal 2024" would vote for the year before the one that ended in February 2025.
    for day, _ in ended_dates(evidence.lower).most_common(1):
        likely = Period("", day.year, month=day.month, day=day.day)
        return replace(calendar, named_for_start=_is_named_for_start(evidence, calendar, likely))
    return calendar


def settled_calendar(
    calendar: FiscalCalendar, evidence: Evidence, kind: ReportKind, own: Period | None
) -> FiscalCalendar:
    """With what can only be told once the report's own period is known."""
    if own and own.months == 12 and own.month and own.day:
        calendar = replace(calendar, end_month=own.month, end_day=own.day)
    elif own and own.era:
        return FiscalCalendar(ERA_CLOSING_MONTHS[own.era])
    elif own and own.year and (own.quarter or own.half) and calendar.end_month is None:
        calendar = _by_own_quarter(own, evidence)
    elif own and own.month and kind in ACCOUNTS and calendar.end_month is None:
        calendar = _by_own_months(own, evidence.title)
    if calendar.end_month is None:
        return calendar
    named_for_start = calendar.named_for_start or _is_named_for_start(evidence, calendar, own)
    # A report that names its own fiscal year bare, as "Budget 2024" does, names the others so too.
    bare = own is not None and not (own.fiscal or own.month)
    mixed = kind in _ON_ECONOMIES and not bare and month_closed_by(calendar.end_month, calendar.end_day) != 12
    return replace(calendar, named_for_start=named_for_start, closings=closings_of(evidence), mixed=mixed)


def _elected(votes: Votes) -> FiscalCalendar:
    """The month first, since a year counted in weeks ends on another day each time."""
    months = Counter[int]()
    for end, count in votes.items():
        months[month_closed_by(*end)] += count
    if max(months.values(), default=0) < MIN_WEIGHT:
        return FiscalCalendar()
    return FiscalCalendar(*max(votes, key=lambda e: (months[month_closed_by(*e)], bool(e[1]), votes[e])))


def _year_end(match: re.Match[str]) -> YearEnd:
    before, month, after = match.groups()[-3:]
    day = int(before or after or 0)
    return MONTHS.index(month) + 1, day if 1 <= day <= 31 else None


def _said(text: str) -> Votes:
    votes = Votes()
    for pattern in (_YEAR_ENDED, _WEEKS_ENDED):
        # Statisticians write "the year ended May" of any twelve months, but only accounts name the day.
        for match in pattern.finditer(text):
            if (end := _year_end(match))[1]:
                votes[end] += MIN_WEIGHT if "ended" in match[0] else 1
    for match in _STATED.finditer(text):
        votes[_year_end(match)] += STATED_WEIGHT if "ends" in match[0] else MIN_WEIGHT
    for match in _RUNS_TO.finditer(text):
        first, last = MONTHS.index(match["first"]) + 1, _year_end(match)[0]
        # A year from April 6 ends in April too, but a period of "1 June to 30 June" is no year.
        if (first - last) % 12 == 1 or (first == last and not match[0].startswith("for")):
            votes[_year_end(match)] += MIN_WEIGHT if match[0].startswith("for") else STATED_WEIGHT
    for month in _implied_months(text):
        votes[month, None] += IMPLIED_WEIGHT
    return votes or _by_ranges(text)


def _implied_months(text: str) -> Iterator[int]:
    """From "second quarter ended June 30" or "nine months ended September 30"."""
    for match in _ENDED.finditer(text):
        part = _PART_OF_YEAR.search(text, max(0, match.start() - _PART_LETTERS), match.start())
        if part and (end := _year_end(match))[1]:
            yield (month_closed_by(*end) + _MONTHS_LEFT[part[part.lastindex or 0]] - 1) % 12 + 1


def _by_ranges(text: str) -> Votes:
    """A year to date, such as "July-May FY26", starts with the year's first month."""
    return Votes(
        (MONTHS.index(first) or 12, None)
        for first, last in _RANGE_OF_FISCAL_YEAR.findall(text)
        if (MONTHS.index(last) - MONTHS.index(first)) % 12 > 2
    )


def _shown(tables: Sequence[Table]) -> Votes:
    """Columns for whole years, and the date that a balance sheet is compared with: the last year's end."""
    votes = Votes((day.month, day.day) for day, period in column_dates(tables) if period.months == 12)
    for table in tables:
        days = sorted({day for day, _ in column_dates([table])}) if table.statement == "balance" else []
        if len(days) > 1 and month_number(days[-1]) - month_number(days[-2]) in (3, 6, 9, 12):
            votes[days[-2].month, days[-2].day] += BALANCE_SHEET_WEIGHT
    return votes


def _goes_by_calendar_years(evidence: Evidence, kind: ReportKind, issuer: str) -> bool:
    """A firm's "2024" may be any twelve months. Anyone else says so when a year is not the calendar's."""
    if kind in (*ACCOUNTS, "presentation", "budget") or any(table.statement for table in evidence.tables):
        return False
    return _has_plain_years(evidence.lower) and (bool(kind) or not _may_be_a_firms(evidence, issuer))


def _may_be_a_firms(evidence: Evidence, issuer: str) -> bool:
    rows = (label.text for table in evidence.tables for label in table.labels)
    return is_company(issuer) or bool(ended_dates(evidence.lower)) or any(map(_A_FIRMS_ROW.match, rows))


def _has_plain_years(text: str) -> bool:
    years = _ANY_YEAR.findall(text)
    split = sum(bool(second) and int(second) == (int(first) + 1) % 100 for first, second in years)
    return bool(years) and split + len(_ANY_FISCAL_YEAR.findall(text)) <= MAX_FISCAL_SHARE * len(years)


def _by_own_quarter(own: Period, evidence: Evidence) -> FiscalCalendar:
    """From when "Q2" closed: on the latest date that has figures, or just before the file was made."""
    left = 12 - (3 * (own.quarter or 0) or 6 * (own.half or 0))
    ended = set(map(month_number, ended_dates(evidence.lower)))
    closed = ended | {month_number(d) for d, _ in column_dates(evidence.tables) if d.day >= MIN_CLOSING_DAY}
    by_calendar = 12 * (own.year or 0) + 12 - left
    last = max((number for number in closed if abs(number - by_calendar) < 12), default=None)
    # A balance may be for any day, unless it is compared with the end of the year before.
    if last and (last in ended or last + left - 12 in closed):
        return FiscalCalendar((last + left - 1) % 12 + 1)
    if own.fiscal or not _has_plain_years(evidence.lower):
        return FiscalCalendar()
    created = evidence.created
    soon_after = created is not None and 12 * created.year + created.month == by_calendar + 1
    return FiscalCalendar(12, 31) if last == by_calendar or soon_after else FiscalCalendar()


def _by_own_months(own: Period, title: str) -> FiscalCalendar:
    """Interim accounts for six or nine months start with the year."""
    months = 6 if "half" in title.lower() else own.months
    if own.month is None or months not in (6, 9):
        return FiscalCalendar()
    return FiscalCalendar((month_closed_by(own.month, own.day) + 11 - months) % 12 + 1)


def _is_named_for_start(evidence: Evidence, calendar: FiscalCalendar, own: Period | None) -> bool:
    """A report speaks most of its own year, so the name that it uses most is that year's."""
    closing = month_closed_by(calendar.end_month or 12, calendar.end_day)
    if closing > LAST_MONTH_NAMED_FOR_START or own is None or own.split:
        return False
    day = printed_date(own) or next((day for day, _ in ended_dates(evidence.lower).most_common(1)), None)
    if day is None:
        return _is_said_to_start_in(own, evidence.lower)
    ends_in = (month_number(day) - closing + 11) // 12
    if own.month is None:
        return own.year == ends_in - 1
    names = Counter(map(int, _FISCAL_NAME.findall(evidence.lower)))
    if names[ends_in - 1] + names[ends_in] < MIN_NAMES:
        names = Counter(map(int, _BARE_NAME.findall(evidence.lower)))
    names.update(p.year or 0 for t in evidence.tables for p in periods_of(t) if not (p.month or p.split))
    return names[ends_in - 1] > 2 * names[ends_in]


def _is_said_to_start_in(own: Period, text: str) -> bool:
    """ "Budget 2024" is for "the financial year 1 April 2024 to 31 March 2025"."""
    return own.month is None and any(str(own.year) in match[0] for match in _RUNS_TO.finditer(text))
