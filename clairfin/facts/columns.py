"""The periods that a table's columns take from each other, and from the report's own period."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from clairfin.documents.model import Cell
from clairfin.facts.dating import named_periods
from clairfin.finance.period_parser import TO_DATE, TRAILING, period_of
from clairfin.finance.periods import (
    FiscalCalendar,
    Period,
    closing_number,
    length_of,
    relabelled,
    shift,
)
from clairfin.finance.spans import span_of

MOST_YEARS_COMPARED = 3
YEARS_BACK, YEARS_AHEAD = 12, 3
"""How far from the report's own year the 24 of "Dec 24" may lie, to be a year."""
SHORTEST_MONTH = 28
_A_FIGURE = re.compile(r"[$£€]? ?\d+[.,]\d+(?:[%,]| years|$)")
_YEAR_BEFORE = re.compile(r"(?i)\b(?:prior|previous|last (?:year|ytd)|year[- ]ago|[PL]Y)\b")
_RELATIVE = re.compile(
    r"(?i)(?:for the |figures for the )?(?:(?P<now>current|this)|prior|previous|last|preceding)"
    r"(?: financial| fiscal| reporting)?[ -](?P<unit>year|quarter|period|month)(?: (?:actuals?|total))?\W*"
    r"(?:\(.*\)|[$£€].*)?"
)


@dataclass(slots=True)
class Column:
    header: tuple[str, ...]
    first: Cell
    period: Period | None
    """The commonest among its figures, if its header dates them."""
    rows: frozenset[int]

    @property
    def text(self) -> str:
        return " ".join(self.header)


def columns_of(cells: Sequence[Cell]) -> dict[int, Column]:
    by_index = defaultdict(list)
    for cell in cells:
        by_index[cell.column_index].append(cell)
    return {index: _column(by_index[index]) for index in sorted(by_index)}


def _column(cells: Sequence[Cell]) -> Column:
    first = cells[0]
    printed = period_of(first.column)
    periods = Counter(cell.period for cell in cells if cell.period and cell.period.year)
    dated = periods and printed and (printed.year or len(periods) == 1)
    rows = frozenset(cell.row_index for cell in cells)
    return Column(first.column, first, periods.most_common(1)[0][0] if dated else None, rows)


def have_lost_their_years(columns: Sequence[Column]) -> bool:
    """A few columns that no header tells apart are most likely this year's and the last's."""
    counts = Counter(each.header for each in columns)
    most = max(counts.values())
    blank = () in counts or any(_A_FIGURE.match(each.text) for each in columns)
    # Items in one column and their subtotals in the next are not a comparison.
    figures = Counter(row for each in columns for row in each.rows)
    side_by_side = 2 * sum(count > 1 for count in figures.values()) > len(figures)
    return side_by_side and (blank or 1 < most <= MOST_YEARS_COMPARED)


def between_balances(at: int, columns: dict[int, Column], calendar: FiscalCalendar) -> Period | None:
    """The columns between an opening and a closing balance cover the time from the one to the other."""
    dated = {index: each.period for index, each in columns.items() if each.period}
    before, after = [index for index in dated if index < at], [index for index in dated if index > at]
    if not (before and after):
        return None
    opening, closing = dated[before[-1]], dated[after[0]]
    months = closing_number(closing, calendar) - closing_number(opening, calendar)
    balances = opening.months == closing.months == 0 and closing.day
    return relabelled(replace(closing, months=months)) if balances and months in (3, 6, 9, 12) else None


def is_relative(part: str) -> bool:
    return _RELATIVE.fullmatch(part) is not None


def relative_to(header: Sequence[str], own: Period, calendar: FiscalCalendar) -> Period | None:
    """What "Prior year", "This quarter", "YTD" or "LTM" means in a report for `own`."""
    text = " ".join(header)
    if TO_DATE.search(text) or TRAILING.search(text):
        backs = {(own.year or 0) - (period.year or 0) for period in named_periods(header)}
        back = max(backs, default=int(bool(_YEAR_BEFORE.search(text))))
        if len(backs) > 1 or back not in (0, 1) or (length_of(own) == 12 and not own.month):
            return None
        return up_to(shift(own, years=-back), text, calendar)
    match = next(filter(None, map(_RELATIVE.fullmatch, (*header, text))), None)
    if match is None:
        return None
    unit = match["unit"].lower()
    if length_of(own) != {"quarter": 3, "month": 1, "year": 12}.get(unit, length_of(own)):
        return None
    if match["now"]:
        return own
    return shift(own, steps=-1, calendar=calendar) if unit != "period" or length_of(own) == 12 else None


def up_to(end: Period, header: str, calendar: FiscalCalendar) -> Period | None:
    """The twelve months, or the year so far, that close with `end`."""
    day = span_of(end, calendar).end
    if day is None or not (TRAILING.search(header) or calendar.end_month):
        return None
    opened = closing_number(Period("", day.year), calendar)
    months = 12 if TRAILING.search(header) else (closing_number(end, calendar) - opened - 1) % 12 + 1
    return relabelled(Period("", day.year, month=day.month, day=day.day, months=months))


def as_month_and_year(period: Period, own: Period) -> Period | None:
    """Over a column, "Dec 24" is a month of 2024: no period closes on that day."""
    if period.year or period.months or not (period.day and 1 < period.day < SHORTEST_MONTH):
        return None
    year = 2000 + period.day
    if not period.label[0].isalpha() or not -YEARS_BACK <= year - (own.year or 0) <= YEARS_AHEAD:
        return None
    return relabelled(Period("", year, month=period.month, months=1))
