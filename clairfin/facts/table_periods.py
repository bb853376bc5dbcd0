"""Gives each figure of a table its period: its own, else its neighbours', else the one that flows to it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from clairfin.documents.model import Cell, Table
from clairfin.documents.tables.phrases import is_unit, names_year
from clairfin.documents.titles import CONTINUED
from clairfin.facts.change_columns import compared_by, is_change
from clairfin.facts.columns import (
    Column,
    as_month_and_year,
    between_balances,
    columns_of,
    have_lost_their_years,
    relative_to,
    up_to,
)
from clairfin.facts.dating import Dating, Surroundings, named_periods
from clairfin.facts.lengths import Lengths
from clairfin.facts.table_context import Context, context_of
from clairfin.finance.period_parser import TO_DATE, period_of
from clairfin.finance.period_runs import spelt_out
from clairfin.finance.periods import Period, closing_number, length_of, relabelled, time_order, with_year

TABLES_APART = 2
"""This year's table and the last's follow each other closely."""
ALIGNED = 0.015
"""How far apart, in page widths, the right edges of one column may lie in two parts of a table."""
_ANOTHER_TIME = re.compile(
    r"(?i)\b(?:prior|previous|last|next|preceding)[ -](?:\w+ )?(?:year|quarter|period|month)"
    r"|\b(?:year[- ]ago|comparative|since|inception|to[- ]date|ytd|cumulative|targets?|guidance|forecasts?"
    r"|outlook|\d+[- ]y(?:ea)?rs? av\w+)\b"
)
_FROM_AFAR = ("section", "document", "table before")
_RUN_OF_YEARS = re.compile(r"\b(?:19|20)\d\d(?: (?:19|20)\d\d\b)+")


class TablePeriods:
    """Dates the tables of one document, which must come in reading order."""

    def __init__(self, surroundings: Surroundings) -> None:
        self._surroundings = surroundings
        self._before: _OneTable | None = None
        self._count = 0
        self._flowed: dict[object, int] = {}

    def of(self, table: Table, cells: Sequence[Cell]) -> list[Dating]:
        one = _OneTable(table, cells, self._surroundings, self._before)
        lengths = Lengths(table, cells, self._surroundings)
        self._count += 1
        datings = [one.dating(cell) for cell in cells]
        if self._repeats(cells, datings):
            pairs = zip(cells, datings, strict=True)
            datings = [one.guess(cell) if each.source in _FROM_AFAR else each for cell, each in pairs]
        one.before, self._before = None, one
        return [lengths.settled(cell, dating) for cell, dating in zip(cells, datings, strict=True)]

    def _repeats(self, cells: Sequence[Cell], datings: Sequence[Dating]) -> bool:
        """Other figures for the same lines and period show a comparative whose own year was not read."""
        keys = [
            (cell.row, cell.column, dating.period)
            for cell, dating in zip(cells, datings, strict=True)
            if dating.period and cell.row and dating.source in _FROM_AFAR
        ]
        again = sum(self._count - self._flowed.get(key, -TABLES_APART) <= TABLES_APART for key in keys)
        self._flowed.update(dict.fromkeys(keys, self._count))
        return 2 * (again + 2 * (len(keys) - len(set(keys)))) > len(keys)


class _OneTable:
    def __init__(
        self, table: Table, cells: Sequence[Cell], surroundings: Surroundings, before: "_OneTable | None"
    ) -> None:
        self.table, self.before = table, before
        self._cells, self._surroundings, self._calendar = cells, surroundings, surroundings.calendar
        self._known: dict[tuple[int, Period | None], Dating | None] = {}

    @cached_property
    def columns(self) -> dict[int, Column]:
        return columns_of(self._cells)

    def dating(self, cell: Cell) -> Dating:
        if cell.concept and cell.period:
            return Dating(cell.period, "tag")
        key = cell.column_index, cell.period
        if key not in self._known:
            self._known[key] = self._of_column(*key)
        found = self._known[key]
        if found is None or (found.source != "own" and self._is_of_another_time(cell)):
            return self.guess(cell)
        return found

    def guess(self, cell: Cell) -> Dating:
        """No one period is clearly meant, so those that may be are kept, likeliest first."""
        labels = [*cell.column, *cell.row, self.table.stub]
        named = named_periods([*labels, *spelt_out(labels).values()])
        likely = dict.fromkeys([*named, *self._printed[:1], *self._context.periods])
        likely.update(dict.fromkeys(named_periods([self.table.caption])))
        implied, source = self._surroundings.implied(list(likely), self.table.place.page)
        return Dating(
            cell.period, source if named or self._printed else self._context.source or source, implied
        )

    def _of_column(self, at: int, printed: Period | None) -> Dating | None:
        header, own = self.columns[at].header, self._surroundings.own_period
        if not printed and (covered := between_balances(at, self.columns, self._calendar)):
            return Dating(covered, "own")
        if is_change(header) and (pair := compared_by(at, self.columns, self._calendar)):
            later, base = pair
            # Over several years, the change is no one year's.
            if closing_number(later, self._calendar) - closing_number(base, self._calendar) > 12:
                return Dating(None, "own", (later,), base)
            return Dating(later, "own", base=base)
        if printed and printed.year:
            so_far = printed.months == 0 and TO_DATE.search(text := " ".join(header))
            return Dating((so_far and up_to(printed, text, self._calendar)) or printed, "own")
        if own and printed and printed == period_of(header) and (month := as_month_and_year(printed, own)):
            return Dating(month, "own")
        latest = self._printed[0] if self._has_dated_columns else own
        if latest and not printed and (meant := relative_to(header, latest, self._calendar)):
            return Dating(meant, "document")
        if any(map(names_year, header)) or _ANOTHER_TIME.search(" ".join(header)):
            return None
        if self._has_dated_columns:
            return None if printed else self._beside(at)
        return self._continued(at) or self._swallowed(at) or self._flowing(printed)

    def _beside(self, at: int) -> Dating | None:
        """An undated column among dated ones."""
        header = self.columns[at].header
        if all(map(is_unit, header)):
            return None
        dated = {index: each.period for index, each in self.columns.items() if each.period}
        group = [period for index, period in dated.items() if self.columns[index].header[:1] == header[:1]]
        periods = list(dict.fromkeys(group or dated.values()))
        ends = [closing_number(period, self._calendar) for period in periods]
        titled, source = self._context
        if source == "title" and len(titled) == 1 and closing_number(titled[0], self._calendar) < min(ends):
            return Dating(titled[0], source)  # The dated columns say when an amount falls due.
        if len(periods) == 1:
            return Dating(periods[0], "own")
        if len(periods) > 2 or is_change(header):
            return None
        # As in "Salary, Bonus, 2024 total, 2023 total", and "Opening, Added, Closing, Due within a year".
        if ends[0] > ends[1]:
            return Dating(periods[0], "own") if at < min(dated) else None
        return Dating(periods[1], "own") if at > max(dated) and periods[0].months == 0 else None

    def _continued(self, at: int) -> Dating | None:
        """A table with no header of its own, or the same one again, goes on from the table before."""
        before = self.before
        if before is None or self._printed or not self._follows(before):
            return None
        mine, titled = self.columns[at], self._context.source in ("title", "text")
        if titled and not have_lost_their_years(list(self.columns.values())):
            return None
        same = [each.header for each in self.columns.values()] == [e.header for e in before.columns.values()]
        again = same and (not self.table.caption or CONTINUED.search(self.table.caption))
        if not (again or all(map(is_unit, mine.header))):
            return None
        if same:
            theirs = [dict(zip(self.columns, before.columns.values(), strict=True))[at]]
        else:
            theirs = [each for each in before.columns.values() if _aligned(each.first, mine.first)]
        found = before.throughout(theirs[0]) if len(theirs) == 1 else None
        # What flowed to all of a table does not tell the next one's columns apart.
        by_column = before._has_dated_columns or (found and found.source == "table before")
        return (
            Dating(found.period, "table before", base=found.base) if found and (again or by_column) else None
        )

    def throughout(self, column: Column) -> Dating | None:
        """The period of a column whose figures all have the same one."""
        found = {each for (at, _), each in self._known.items() if at == column.first.column_index}
        dating = found.pop() if len(found) == 1 else None
        return dating if dating and dating.period and dating.period.year else None

    def _follows(self, before: "_OneTable") -> bool:
        pages = (self.table.place.page or 0) - (before.table.place.page or 0)
        between = self._surroundings.passages_between(before.table, self.table)
        return pages <= 1 and all(passage.kind in ("heading", "footnote") for passage in between)

    def _swallowed(self, at: int) -> Dating | None:
        """A header row that was read as the end of the title: "Year ended December 31, 2022 2021 2020"."""
        run = _RUN_OF_YEARS.search(self.table.caption)
        years = run[0].split() if run else []
        if run is None or len(self.columns) % len(years):
            return None
        named = named_periods([self.table.caption[: run.start() + len(years[0])]])
        year = int(years[list(self.columns).index(at) * len(years) // len(self.columns)])
        return Dating(relabelled(replace(named[-1], year=year)), "title") if named else None

    def _flowing(self, partial: Period | None) -> Dating | None:
        periods, source = self._context
        if len(periods) != 1 or (self._printed and source not in ("title", "text")):
            return None
        if partial:
            completed = self._completed(partial, periods[0])
            return Dating(completed, source) if completed else None
        if have_lost_their_years(list(self.columns.values())):
            return None
        return Dating(periods[0], source)

    def _completed(self, partial: Period, around: Period) -> Period | None:
        """A quarter, a month or a day with no year, within the period that flows to it."""
        if partial.month and around.month:
            within = length_of(around) > length_of(partial) or around.month == partial.month
            return with_year(partial, around, self._calendar) if within else None
        if length_of(around) == 12 or (partial.quarter, partial.half) == (around.quarter, around.half):
            return (
                period_of([around.label, partial.label])
                if not partial.month or length_of(around) == 12
                else None
            )
        return None

    def _is_of_another_time(self, cell: Cell) -> bool:
        label = "".join(cell.row[-1:])
        dates_itself = names_year(label) and not period_of([label])
        return dates_itself or (cell.status in ("forecast", "target") and self._context.source != "title")

    @cached_property
    def _context(self) -> Context:
        return context_of(self.table, self._surroundings)

    @cached_property
    def _printed(self) -> list[Period]:
        """The periods of its dated figures, latest first."""
        periods = dict.fromkeys(cell.period for cell in self._cells)
        dated = (period for period in periods if period and period.year)
        return sorted(dated, key=lambda period: time_order(period, self._calendar), reverse=True)

    @property
    def _has_dated_columns(self) -> bool:
        return any(column.period for column in self.columns.values())


def _aligned(one: Cell, other: Cell) -> bool:
    boxes = one.place.box, other.place.box
    return bool(boxes[0] and boxes[1] and abs(boxes[0].right - boxes[1].right) <= ALIGNED)
