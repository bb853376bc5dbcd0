"""Sets a grid column's period on a row's Queries, and counts the row's "prior year" from it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from clairfin.finance.period_parser import find_periods
from clairfin.finance.periods import (
    Period,
    closing_month_of,
    closing_number,
    ending_on,
    length_of,
    month_number,
    relabelled,
    with_year,
)
from clairfin.finance.relative import QUARTER, YEAR, Present
from clairfin.finance.spans import span_of
from clairfin.query import cues
from clairfin.query.marks import TIME, Marks
from clairfin.query.model import Operand, Query, When, swapped
from clairfin.query.operations import added_up
from clairfin.query.parser import Parsed

_FULL_YEAR = cues.cue(r"(?:full|whole|entire)[ -](?:fiscal )?year")
_WHOLE = cues.cue(r"full|whole|entire|fiscal|financial|fy|end")
_UNDER_WAY = cues.cue(r"(?:this|current) year")
_AS_A_BASE = re.compile(
    rf"(?i)\b(?:from|than|vs\.?|versus|with|to|over|on|against|and|or|since)(?: the| a)? {TIME}"
)
_MENTION = rf"(?i)(?:\b(?:in|for|of|at|during|the) )*(?:{TIME}|{_FULL_YEAR.pattern})(?:['’]s)?"
_LEFT_OVER = re.compile(r"\( *\)|[ ,:–—-]+(?=\??$)|^[ ,:–—-]+")


def meant_by(row: str, present: Present) -> tuple[str, Period | None]:
    """The row without its "prior quarter" or "full year", and the period that it then asks about.

    None where the column's period does not settle that. A period that is compared with stays in the row.
    """
    marks = Marks(lambda _: [], present)
    text = marks.mark(row)
    if cues.BASES["forecast"].search(row):
        return row, None
    whens = marks.whens(text)
    if whens[1:] or _AS_A_BASE.search(text):
        return row, present.period
    if not (whens or _FULL_YEAR.search(text)):
        # "Annual revenue" is a year's, but "annual recurring revenue" is a quarter's balance.
        is_short = present.period and 0 < length_of(present.period) < YEAR
        return row, None if is_short and cues.WHOLE_YEAR.search(row) else present.period
    when = next(iter(whens), When(months=YEAR))
    if _UNDER_WAY.search(row):
        when = When()
    elif when.back and any(_WHOLE.search(each) for each in _words_for_time(marks, text)):
        when = replace(when, back=0, step=True, months=YEAR)
    period, rest = period_at(when, present), _LEFT_OVER.sub("", " ".join(re.sub(_MENTION, " ", text).split()))
    return (" ".join(rest.split()), period) if period and rest.strip("?") else (row, None)


def _words_for_time(marks: Marks, text: str) -> list[str]:
    return [marks.as_words(each, None) for each in re.findall(f"{TIME}|{_FULL_YEAR.pattern}", text, re.I)]


def period_at(when: When, present: Present) -> Period | None:
    """A time that has no date, counted from the present. None if its calendar is needed and is not known."""
    own, calendar = present.period, present.calendar
    if own is None:
        return None
    if when.period and when.period.month:
        own = with_year(when.period, own, calendar)
    elif when.period:  # "Q1" is the latest that has ended, and the issuer may name it for the year to come.
        fiscal = own.fiscal or closing_month_of(own, calendar) not in (None, YEAR)
        years = (
            replace(when.period, year=(own.year or 0) + by, fiscal=fiscal, split=own.split)
            for by in (1, 0, -1, -2)
        )
        now = closing_number(own, calendar)
        own = relabelled(next(each for each in years if closing_number(each, calendar) <= now))
    months, back = when.months or length_of(own), YEAR * when.back
    if months != length_of(own) and months > QUARTER:
        into = YEAR - QUARTER * (4 - own.quarter) if own.quarter else present.months_into_year(own)
        if into is None:
            return None
        # The latest is the last that is complete, and the one before is the last that ended earlier.
        back += (into - when.step) % months + when.step
    elif when.step:
        back += months or YEAR
    return own if (months, back) == (length_of(own), 0) else _ending(own, back, months, present)


def _ending(own: Period, back: int, months: int, present: Present) -> Period:
    """The period of this length that ends some months before another, named as that one is."""
    closes = closing_number(own, present.calendar) - back
    if own.month is None and months in (QUARTER, 2 * QUARTER, YEAR):
        year_closes = closing_number(replace(own, quarter=None, half=None, months=YEAR), present.calendar)
        years, into = divmod(closes - year_closes + YEAR - 1, YEAR)
        quarter, half = (into // size + 1 if months == size else None for size in (QUARTER, 2 * QUARTER))
        year = (own.year or 0) + years
        return relabelled(replace(own, year=year, quarter=quarter, half=half, months=months, mark=""))
    year, month = divmod(closes - 1, YEAR)
    period = relabelled(Period("", year, month=month + 1, months=months, era=own.era))
    # Only the calendar knows the day on which a year of 52 or 53 weeks closed.
    closing = (each for each in present.calendar.closings if month_number(each) == closes)
    end = next(closing, None if present.calendar.closings else span_of(period, present.calendar).end)
    return ending_on(end, months) if end and own.day else period


def anchored(parsed: Parsed, present: Present) -> Parsed:
    """With each operand that has no date of its own set at the present's period, or counted from it."""
    queries = (each for query in parsed.queries for each in _anchored(query, present))
    return replace(parsed, queries=tuple(dict.fromkeys(queries)))


def _anchored(query: Query, present: Present) -> Iterator[Query]:
    def dated(operand: Operand) -> Operand:
        when = operand.when
        period = None if when.period and when.period.year else period_at(when, present)
        return replace(operand, when=When(period, since=when.since)) if period else operand

    new = {each: dated(each) for each in query.operands()}
    yield replace(query, results=tuple(swapped(each, new) for each in query.results))
    is_a_lookup = (query.operation, query.measure, query.form) == ("lookup", "printed", "figure")
    if is_a_lookup and present.period and [each.when for each in new] == [When()]:
        yield from added_up(query, present.period, present)


def understood(row: str, period: Period | None) -> str:
    """The cell's question as it is shown, and as its evidence is checked against."""
    if period is None:
        return row
    is_plain = [replace(each.period, label=period.label) for each in find_periods(period.label)] == [period]
    return f"{row} ({period.label if is_plain else relabelled(period).label})"
