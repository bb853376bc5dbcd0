"""Whether a table's figure covers its period or stands at a date, where its header does not settle that."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import cached_property, lru_cache

from clairfin.documents.model import Cell, Table
from clairfin.documents.tables.phrases import is_period, names_year
from clairfin.facts.balances import End, Tagger, end_named
from clairfin.facts.dating import Dating, Surroundings, named_periods
from clairfin.finance.periods import FiscalCalendar, Period, closing_number, length_of, relabelled
from clairfin.finance.spans import span_of

LIKELY = 0.5
"""The log odds that make a balance of a figure whose header is only a year or a quarter."""
SURE = 2.5
"""The log odds that overrule a header's "year ended", or its bare date."""
_DAY, _WEEK = timedelta(days=1), timedelta(weeks=1)
_FLOWS = ("income", "cash_flow", "comprehensive_income")
_AS_AT = re.compile(r"(?i)\b(?:at|as of|balances?)\b")
_SCHEDULE = re.compile(
    r"(?i)matur|future|\bdue\b|thereafter|payments|commitments|obligations|amorti[sz]ation"
)


class Lengths:
    def __init__(self, table: Table, cells: Sequence[Cell], surroundings: Surroundings) -> None:
        self._table, self._cells, self._surroundings = table, cells, surroundings
        self._calendar, self._tagger = surroundings.calendar, Tagger(table)

    def settled(self, cell: Cell, dating: Dating) -> Dating:
        period = dating.period
        if (
            period is None
            and any(map(self._falls_due, self._periods))
            and not names_year(" ".join(cell.column))
        ):
            # The totals of a schedule, and what falls due "thereafter".
            return dating._replace(as_of=self._schedule_date(cell))
        if period is None or period.year is None or period.months == 1:
            return dating
        if period.months and self._falls_due(period):
            return dating._replace(as_of=self._schedule_date(cell))
        end = self._end_named(cell)
        if end == "opening":
            covered = period if period.months else self._year_to(period)
            opens = covered and period.day != 1 and not names_year(cell.row[-1] if cell.row else "")
            if opens or (period.months and covered):
                return dating._replace(as_of=_day_before(covered, self._calendar))
            return dating
        if dating.source == "tag":
            return dating
        if period.months and (day := self._day_in_row(cell, period)):
            return dating._replace(period=day)
        if period.months and (end or self._is_balance(cell, dating)):
            base = dating.base and _closing(dating.base, self._calendar)
            return dating._replace(period=_closing(period, self._calendar), base=base)
        if not (period.months or end) and (year := self._year_to(period)) and self._is_flow(cell, dating):
            return dating._replace(
                period=year, base=dating.base and (self._year_to(dating.base) or dating.base)
            )
        return dating

    def _end_named(self, cell: Cell) -> End:
        return end_named(cell.row[-1] if cell.row else "") or end_named(" ".join(cell.column[-2:])) * (
            not any(map(names_year, cell.column))
        )

    def _is_balance(self, cell: Cell, dating: Dating) -> bool:
        assert dating.period
        if self._table.statement == "balance":
            return self._has_closed(dating.period)
        if not self._surroundings.has_statements or cell.row_index in self._movements:
            return False
        stated = dating.source in ("own", "title", "text") and dating.period.month
        least = SURE if stated or self._table.statement else LIKELY
        return self._tagger.odds(cell) > least and self._has_closed(dating.period)

    def _is_flow(self, cell: Cell, dating: Dating) -> bool:
        if cell.row_index in self._movements:
            return True
        if self._table.statement == "balance" or (cell.row and names_year(cell.row[-1])):
            return False
        if any(_AS_AT.search(part) for part in cell.column) or not self._surroundings.has_statements:
            return False
        return self._tagger.odds(cell) < (SURE if self._table.statement in _FLOWS else -SURE)

    def _year_to(self, day: Period) -> Period | None:
        """In annual accounts, the year that a date closes, if all the table's dates close one."""
        own = self._surroundings.own_period
        if (
            own is None
            or length_of(own) != 12
            or day.month is None
            or (day.day == 1 and not self._calendar.closings)
        ):
            return None
        month = closing_number(own, self._calendar) % 12
        closes = self._months <= {month} and closing_number(day, self._calendar) % 12 == month
        return _lasting(day, 12) if closes else None

    def _day_in_row(self, cell: Cell, period: Period) -> Period | None:
        """A row's own date, if it opens or closes the period, or lies within the table's only one."""
        days = named_periods(cell.row[-1:]) if cell.row and names_year(cell.row[-1]) else []
        if len(days) != 1 or days[0].months or not days[0].day:
            return None
        day, (start, end) = span_of(days[0], self._calendar).end, span_of(period, self._calendar)
        if not (day and start and end and start - _WEEK <= day <= end):
            return None
        return (
            days[0]
            if day < start or day == end or (len(self._periods) == 1 and is_period(cell.row[-1]))
            else None
        )

    def _has_closed(self, period: Period) -> bool:
        end, last = span_of(period, self._calendar).end, self._reported
        return bool(end and last and end <= last + _WEEK)

    def _falls_due(self, period: Period) -> bool:
        if period.month or not (self._reported and self._surroundings.has_statements):
            return False
        end = span_of(period, self._calendar).end
        return bool(end and end > self._reported + _WEEK and self._is_a_schedule)

    def _schedule_date(self, cell: Cell) -> Period | None:
        days = [p for p in named_periods([*cell.column, self._table.caption]) if p.day and not p.months]
        return days[0] if len(set(days)) == 1 else self._reported and _at(self._reported)

    @cached_property
    def _is_a_schedule(self) -> bool:
        table = self._table
        return bool(
            _SCHEDULE.search(" ".join([table.caption, table.stub, *(each.text for each in table.labels)]))
        )

    @cached_property
    def _reported(self) -> date | None:
        return span_of(self._surroundings.own_period, self._calendar).end

    @cached_property
    def _periods(self) -> set[Period]:
        return {cell.period for cell in self._cells if cell.period and cell.period.year}

    @cached_property
    def _months(self) -> set[int]:
        return {closing_number(period, self._calendar) % 12 for period in self._periods}

    @cached_property
    def _movements(self) -> set[int]:
        """The rows between an opening and a closing balance."""
        rows: set[int] = set()
        opened = None
        for label in self._table.labels:
            end = end_named(label.text)
            if end == "closing" and opened is not None:
                rows.update(range(opened + 1, label.row_index))
            opened = {"opening": label.row_index, "closing": None, "": opened}[end]
        return rows


def _at(day: date) -> Period:
    return relabelled(Period("", day.year, month=day.month, day=day.day, months=0))


@lru_cache(maxsize=4096)
def _day_before(period: Period, calendar: FiscalCalendar) -> Period | None:
    start = span_of(period, calendar).start
    return start and _at(start - _DAY)


@lru_cache(maxsize=4096)
def _lasting(period: Period, months: int) -> Period:
    return relabelled(replace(period, months=months))


@lru_cache(maxsize=4096)
def _closing(period: Period, calendar: FiscalCalendar) -> Period:
    """The balance that closes a period. "End of 2022" would mean December, so another year end is fiscal."""
    if period.month and not period.fiscal:
        return _lasting(period, 0)
    if not (period.month or period.quarter or period.half or length_of(period) == 12):
        return period
    fiscal = period.fiscal or closing_number(Period("", 1), calendar) % 12 != 0
    whole = {"month": None, "day": None} if length_of(period) == 12 else {}
    return _lasting(replace(period, fiscal=fiscal, **whole), 0)
