"""The two periods that a change column compares."""

import re
from collections.abc import Sequence
from itertools import dropwhile, takewhile

from clairfin.documents.tables.phrases import CHANGE
from clairfin.facts.columns import Column
from clairfin.facts.dating import named_periods
from clairfin.finance.period_parser import period_of
from clairfin.finance.periods import FiscalCalendar, Period, closing_number, length_of, time_order

_YEARLY = re.compile(r"(?i)\b(?:y-?o-?y|y/y|year[- ](?:on|over|to)[- ]year|annual|(?:prior|last) year)\b")
_SEQUENTIAL = re.compile(
    r"(?i)\b(?:[qm]-?o-?[qm]|[qm]/[qm]|sequential|monthly|(?:quarter|month)[- ](?:on|over|to))\b"
)
_COMPARES = re.compile(
    r"(?i)\b(?:vs|vrs|versus|compared|deviation|chg|[qmy]-?o-?[qmy]|[qmy]/[qmy])\b|\d over \w*\d|Δ|\+/[-−]"
)
_AGAINST = re.compile(r"(?i)(?:\b(?:vs\.?|versus|compared (?:to|with))|change (?:from|on|over|since)) \S*\d")


def is_change(header: Sequence[str]) -> bool:
    return any(CHANGE.search(part) or _COMPARES.search(part) for part in header)


def compared_by(
    at: int, columns: dict[int, Column], calendar: FiscalCalendar
) -> tuple[Period, Period] | None:
    """The later and the earlier period."""
    column = columns[at]
    levels = {i: each.period for i, each in columns.items() if each.period and not is_change(each.header)}
    ordered = sorted(set(levels.values()), key=lambda period: time_order(period, calendar), reverse=True)
    named = list(dict.fromkeys(named_periods(column.header)))
    if len(named) == 2:
        pair = [_as_printed(period, column, ordered) for period in named]
    elif len(named) == 1 and _AGAINST.search(column.text):
        base = _as_printed(named[0], column, ordered)
        pair = [*[period for period in ordered if length_of(period) == length_of(base)][:1], base]
    elif named or (column.first.period and column.first.period.year):
        return None
    else:
        pair = _by_neighbours(at, columns, levels, calendar)
    if len(pair) != 2 or length_of(pair[0]) != length_of(pair[1]) or pair[0].era != pair[1].era:
        return None
    earlier, later = sorted(pair, key=lambda period: time_order(period, calendar))
    return (later, earlier) if time_order(later, calendar) != time_order(earlier, calendar) else None


def _as_printed(named: Period, column: Column, levels: Sequence[Period]) -> Period:
    """In "2022 vs. 2021" under "Three months ended", each year stands for that year's column."""
    if named.month or length_of(named) != 12:
        return named
    above = period_of([*(part for part in column.header if not named_periods([part])), named.label])
    if above and above.month:
        return above
    alike = [period for period in levels if period.year == named.year]
    return alike[0] if len(alike) == 1 else named


def _by_neighbours(
    at: int, columns: dict[int, Column], levels: dict[int, Period], calendar: FiscalCalendar
) -> list[Period]:
    """From the dated columns of its own group: those under the same header, or else those before it."""
    column = columns[at]
    under = [period for index, period in levels.items() if columns[index].header[:1] == column.header[:1]]
    group = under if len(set(under)) > 1 else [period for index, period in levels.items() if index < at]
    alike = {period for period in group if length_of(period) == length_of(group[-1])}
    latest_first = sorted(alike, key=lambda period: time_order(period, calendar), reverse=True)
    gaps = {
        closing_number(latest_first[0], calendar) - closing_number(p, calendar): p for p in latest_first[1:]
    }
    if gaps and _SEQUENTIAL.search(column.text):
        return latest_first[:2] if min(gaps) < 12 else []
    if 12 in gaps and _YEARLY.search(column.text) and max(gaps) < 24:
        return [latest_first[0], gaps[12]]
    run = list(dict.fromkeys(under)) if len(set(under)) > 1 else _run_before(at, columns, levels)
    if len(run) == 1 and len(set(levels.values())) > 1:
        # As in "2024, change, 2023, change, 2022", or "2023, change, 2024".
        run += [period for index, period in levels.items() if index > at and period != run[0]][:1]
        descending = time_order(run[0], calendar) > time_order(run[-1], calendar)
        run = run if descending or len(set(levels.values())) == 2 else []
    yearly = len(run) == 2 and abs(closing_number(run[0], calendar) - closing_number(run[1], calendar)) == 12
    return run if yearly or not _YEARLY.search(column.text) else []


def _run_before(at: int, columns: dict[int, Column], levels: dict[int, Period]) -> list[Period]:
    """The periods between it and the change column of the group before."""
    leftwards = dropwhile(
        lambda index: index not in levels, (index for index in reversed(columns) if index < at)
    )
    run = takewhile(lambda index: not is_change(columns[index].header), leftwards)
    periods = list(dict.fromkeys(levels[index] for index in run if index in levels))
    return [period for period in periods if length_of(period) == length_of(periods[0])]
