"""What period a figure is for when it has no year of its own."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from clairfin.documents.model import Document, Passage, Table
from clairfin.facts.model import Fact, Source
from clairfin.finance.period_parser import find_periods
from clairfin.finance.periods import FiscalCalendar, Period, is_the_year_to, period_fit, time_order

LEAST_SHARE_OF_CELLS = 0.25
"""A period dates the document only if it has this share of the cells that the commonest period has."""
LONGEST_OUTLOOK_YEARS = 10


class Dating(NamedTuple):
    """The fields of a Fact that say when."""

    period: Period | None
    source: Source
    implied: tuple[Period, ...] = ()
    base: Period | None = None
    as_of: Period | None = None


class Surroundings:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._named_on_page: dict[int | None, list[Period]] = {}
        self.calendar = document.profile.calendar
        self.has_statements = any(table.statement for table in document.tables)

    @cached_property
    def own_period(self) -> Period | None:
        """The profile's, unless the tables go on past it: then the latest that they often report on."""
        profile = self._document.profile
        cells = (cell for table in self._document.tables for cell in table.cells if cell.status == "actual")
        counts = Counter(cell.period for cell in cells if cell.period and cell.period.year)
        least = LEAST_SHARE_OF_CELLS * max(counts.values(), default=0)
        often = [period for period, count in counts.items() if count >= least]
        latest = max(often, key=lambda period: time_order(period, profile.calendar), default=None)
        if profile.period and latest and abs((profile.period.year or 0) - (latest.year or 0)) > 1:
            printed = {period.year for period in counts}
            outlook = (latest.year or 0) > (profile.period.year or 0) and not self._is_a_long_series(printed)
            return profile.period if outlook else latest
        return profile.period or latest

    def implied(self, named: Sequence[Period], page: int | None) -> tuple[tuple[Period, ...], Source]:
        """The periods that an exhibit names, or else the text of its page, and then the document's."""
        own = [self.own_period] if self.own_period else []
        if named:
            return tuple(dict.fromkeys([*named, *own])), "title"
        if page not in self._named_on_page:
            self._named_on_page[page] = named_periods(self._on_page.get(page, []) if page else [])
        return tuple(dict.fromkeys([*self._named_on_page[page], *own])), "document" if own else ""

    def passages_before(self, table: Table, count: int) -> list[Passage]:
        """The last few before it on its page, in reading order."""
        last = self._document.passages[max(0, table.passages_before - count) : table.passages_before]
        return [passage for passage in last if passage.place.page == table.place.page]

    def passages_between(self, first: Table, second: Table) -> Sequence[Passage]:
        return self._document.passages[first.passages_before : second.passages_before]

    def banners(self, table: Table) -> tuple[str, ...]:
        return self._document.banners.get(table.place.page or 0, ())

    def dated(self, fact: Fact, texts: Sequence[str], page: int | None = None) -> Fact:
        if fact.period and fact.period.year:
            return fact
        implied, dated_by = self.implied(named_periods(texts), page)
        return replace(fact, implied=implied, dated_by=dated_by)

    def _is_a_long_series(self, years: set[int | None]) -> bool:
        """Forecasts reach a few years ahead. Actual figures for more show that the profile is wrong."""
        own = self._document.profile.period
        return sum((year or 0) > (own.year or 0) for year in years) > LONGEST_OUTLOOK_YEARS if own else False

    @cached_property
    def _on_page(self) -> dict[int | None, list[str]]:
        texts = defaultdict(list)
        for passage in self._document.passages:
            texts[passage.place.page].append(passage.text)
        return texts


def named_periods(texts: Iterable[str]) -> list[Period]:
    return [found.period for text in texts for found in find_periods(text) if found.period.year]


def is_for(
    asked: Period, found: Period | None, implied: Sequence[Period], calendar: FiscalCalendar, rate: bool
) -> bool:
    """Whether a figure may be for the period asked. `rate` says that it is a percentage."""
    fit = period_fit(asked, found, calendar) if found else "unknown"
    # Inflation "in May" is the rise in prices "over the 12 months to May", and the other way round.
    if found and rate and (is_the_year_to(asked, found) or is_the_year_to(found, asked)):
        return True
    if fit != "unknown" or asked.year is None:
        return fit != "different"
    if found and found.year:
        return found.year == asked.year
    whole_year = asked.month is None and asked.quarter is None and asked.half is None
    return any(
        period_fit(asked, each, calendar) != "different"
        or (each.year == asked.year and (whole_year or found is not None))
        for each in implied
    )
