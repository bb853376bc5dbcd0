"""Periods that are counted from an issuer's latest report, and the printed periods that add up to another."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from clairfin.finance.periods import (
    FiscalCalendar,
    Period,
    closing_month_of,
    closing_number,
    ending_on,
    length_of,
    relabelled,
    shift,
)
from clairfin.finance.spans import span_of

QUARTER, YEAR = 3, 12
Term = tuple[int, Period]
"""A period that is added (1) or taken away (-1)."""


@dataclass(frozen=True)
class Present:
    """Where an issuer's reporting stands."""

    period: Period | None = None
    calendar: FiscalCalendar = FiscalCalendar()  # noqa: RUF009  (It is frozen.)

    def to_date(self, named: Period | None, trailing: bool) -> Period | None:
        """The issuer's year so far, or twelve trailing months, to the end of this period or of its latest."""
        last = self._last(named)
        # A sheet of calendar months that states no year end runs from January.
        if last and last.months == 1 and not last.fiscal and self.calendar.end_month is None:
            return replace(self, calendar=FiscalCalendar(YEAR, 31)).to_date(named, trailing)
        end = span_of(last, self.calendar).end
        months = YEAR if trailing else last and self.months_into_year(last)
        if end is None or not months:
            return None
        return ending_on(end, months)

    def ways_to_add_up(self, period: Period) -> Iterator[list[Term]]:
        """A last quarter from its year, a trailing year from the last full one, or a run of quarters."""
        months, into = length_of(period), self.months_into_year(period)
        if period.year and months and (period.quarter == YEAR // QUARTER or period.half == 2):
            year = relabelled(Period("", period.year, period.fiscal, months=YEAR))
            yield [(1, year), (-1, relabelled(replace(year, months=YEAR - months)))]
        if period.month is None or into is None or months % QUARTER or months <= QUARTER:
            return
        ends = [_months_earlier(period, back) for back in range(0, months, QUARTER)]
        if months == YEAR and into != YEAR:
            so_far = relabelled(replace(period, months=into))
            yield [
                (1, _months_earlier(period, into)),
                (1, so_far),
                (-1, shift(replace(so_far, day=None), years=-1)),
            ]
        yield [(1, relabelled(replace(end, months=QUARTER))) for end in reversed(ends)]

    def _last(self, named: Period | None) -> Period | None:
        """ "2023 to date" ends where the latest report does, in that year."""
        if named is None or (named.year and (named.month or named.quarter or named.half)):
            return named or self.period
        if self.period is None or self.period.year is None or named.year is None:
            return None
        years = (closing_number(named, self.calendar) - closing_number(self.period, self.calendar)) // YEAR
        return shift(self.period, years=years)

    def months_into_year(self, period: Period) -> int | None:
        year_end = closing_month_of(period, self.calendar)
        return year_end and (closing_number(period, self.calendar) - year_end - 1) % YEAR + 1


def _months_earlier(period: Period, months: int) -> Period:
    if not months:
        return period
    year, month = divmod(closing_number(period, FiscalCalendar()) - months - 1, YEAR)
    return relabelled(Period("", year, month=month + 1, months=period.months))


def adds_up_to(whole: Period, terms: Iterable[Term], calendar: FiscalCalendar) -> bool:
    """Whether the terms cover each of its months once, and no other. A balance covers none."""
    covered = Counter[int]()
    for sign, period in [(-1, whole), *terms]:
        closes, months = closing_number(period, calendar), length_of(period)
        if period.year is None or not months:
            return False
        covered.update(dict.fromkeys(range(closes - months, closes), sign))
    return not any(covered.values())
