"""The period and the status of each cell, from its column, its row and the stub.

What a table leaves to its surroundings is settled in `facts`.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from functools import lru_cache
from itertools import pairwise
from typing import cast

from clairfin.documents.model import Status
from clairfin.documents.tables.body_lines import Line
from clairfin.documents.tables.phrases import is_period, names_year, status_named
from clairfin.finance.period_parser import bears_on_a_period, find_periods, period_of
from clairfin.finance.period_runs import spelt_out, with_years
from clairfin.finance.periods import FiscalCalendar, Period, relabelled
from clairfin.finance.spans import may_close_a_week, span_of

Path = tuple[str, ...]

# A date after these words belongs to the thing named, not to the figure: "Notes due 2025", "2019 Plan".
_DATES_THE_FIGURE = re.compile(
    r"\b(?:at|as of|as on|ended|ending|end of|in|for|during|fiscal|fy)\b"
    r"|^(?:balances?|outstanding|total|(?:non-?|un)vested)\b"
    r"|[,(–—-]\s?[A-Z][a-z]+\.? \d|\b(?:2[89]|3[01])(?:,| [a-z]+,?) \d{4}$",
    re.IGNORECASE,
)
_DATES_THE_THING = re.compile(
    r"\b(?:due|matur\w+|expir\w+|thereafter|beyond|after|prior to|before|since)\b|=", re.IGNORECASE
)
_AN_EVENT = re.compile(r"(?<![Aa]s)(?<![Bb]alance) on (?:\d|[A-Z][a-z]+\.? \d)")
_VINTAGE = re.compile(r"[A-Z][a-z]{2,8}\.? (?:[01]\d|2[0-7])")
_COUPON = re.compile(r"\d\s?%")
_YEAR_APART = re.compile(r"^(?:FY ?)?\d{4} ?[-–—:] ?[A-Za-z]|[A-Za-z] ?[-–—:,] ?(?:FY ?)?\d{4}$")
_DAYS_PER_MONTH = 30.4
_REPORTING_MONTHS = (3, 6, 9, 12)
_DESCRIBES_NEXT = frozenset({"estimated", "projected", "target"})
_COMPARES = re.compile(r"\d\d (?:over \D{0,12}\d\d|vs\.? |versus )", re.IGNORECASE)
_YEARLY_GROWTH = re.compile(r"\b(?:growth|y-?o-?y)\b", re.IGNORECASE)
_BASE_YEAR = re.compile(r"\([^()]*(?:=\s?100|\b[Bb]ase\b|prices)[^()]*\)|\S+\s?=\s?100")
_STATUS_LETTERS: dict[str, Status] = {"P": "provisional", "R": "revised", "E": "estimate", "F": "forecast"}


@lru_cache(maxsize=16384)
def _row_parts(path: Path) -> tuple[Path, Path]:
    """The labels that are periods, and those that only mention the period of their figures."""
    pure = tuple(part for part in path if is_period(part) and not _COUPON.search(part))
    mentioning = tuple(
        part
        for part in path
        if part not in pure
        and names_year(part)
        and len(find_periods(part)) == 1
        and (_DATES_THE_FIGURE.search(part) or (part != path[-1] and part[:2] in ("19", "20")))
        and not _DATES_THE_THING.search(part)
    )
    return pure, mentioning


def _is_a_day(label: str) -> bool:
    return label.lower().startswith("balance") or bool((period := period_of([label])) and period.months == 0)


def _dates_the_rows(stub: str) -> bool:
    """As "Year ended June 30", "Balances at 31 March 2024" and "Consolidated - 2021" do."""
    if not names_year(stub):
        return is_period(stub) or period_of([stub]) is not None
    return any(_row_parts((stub,))) or bool(_YEAR_APART.search(stub) and not _DATES_THE_THING.search(stub))


def _movement_periods(lines: list[Line]) -> dict[int, Period]:
    """Lines between two dated balances cover the time from the one to the other."""
    balances = []
    for position, line in enumerate(lines):
        balance = line.values and any(_row_parts((line.label,))) and not _AN_EVENT.search(line.label)
        dated = period_of([line.label]) if balance else None
        if dated and dated.year and dated.month and dated.day and not dated.months:
            balances.append((position, dated, date(dated.year, dated.month, 1).toordinal() + dated.day))
    periods = {}
    for (start, _, opened), (end, closing, closed) in pairwise(balances):
        months = round((closed - opened) / _DAYS_PER_MONTH)
        if months in _REPORTING_MONTHS:
            covered = relabelled(replace(closing, months=months))
            periods.update({line.index: covered for line in lines[start + 1 : end]})
    return periods


def _plain_paths(paths: Sequence[Path]) -> dict[Path, Path]:
    """Each path without the base of an index, and with "2000-09" spelt out as its neighbours show."""
    spelt = spelt_out([part for path in paths for part in path])
    return {path: tuple(_BASE_YEAR.sub("", spelt.get(part, part)) for part in path) for path in paths}


def _without_vintages(plain: dict[Path, Path]) -> dict[Path, Path]:
    """A "Mar 21" that comes again under each year says when a forecast was made."""
    under_years = [path[-1] for path in plain.values() if len(path) > 1 and names_year(path[-2])]
    made = {part for part in under_years if under_years.count(part) > 1 and _VINTAGE.fullmatch(part)}
    return {printed: path[:-1] if path and path[-1] in made else path for printed, path in plain.items()}


def _with_years(paths: Sequence[Path], calendar: FiscalCalendar) -> list[Path]:
    """In a run of months or quarters, only some may print their year."""
    printed = [period_of(path) if path else None for path in paths]
    return [
        (dated.label,) if dated and dated is not own else path
        for path, own, dated in zip(paths, printed, with_years(printed, calendar), strict=True)
    ]


def _moves_yearly(closing: Period) -> bool:
    """The year before "the 52 weeks ended 28 September 2024" ended on another day."""
    end = span_of(closing, FiscalCalendar()).end
    return "week" in closing.label.lower() or (end is not None and may_close_a_week(end))


def _placed(period: Period | None) -> Period | None:
    """A length alone is no period."""
    return period if period and (period.year or period.month or period.quarter or period.half) else None


class PeriodReader:
    """Reads the periods of one block of lines, one line at a time."""

    def __init__(
        self,
        columns: Iterable[Path],
        stub: Path,
        captions: Sequence[str],
        lines: list[Line],
        calendar: FiscalCalendar,
    ) -> None:
        self._stub = tuple(filter(_dates_the_rows, stub))
        mentions = [m.period for text in captions for m in find_periods(_BASE_YEAR.sub("", text))]
        self._named = list({replace(period, label=""): period for period in mentions}.values())
        self._calendar = calendar
        printed = list(columns)
        plain = _without_vintages(_plain_paths(printed))
        self._columns = dict(
            zip(printed, _with_years([plain[path] for path in printed], calendar), strict=True)
        )
        self._columns.update({path: plain[path] for path in printed if printed.count(path) > 1})
        self._dated = [period for path in plain.values() if (period := period_of(path)) and period.year]
        self._years = {period.year for period in self._dated if period.year}
        self._wants_a_year = not self._years and all((p := period_of(path)) and p.day for path in printed)
        self._rows = self._dating_labels(lines)
        self._row: tuple[Path, Path] = ((), ())
        self._silent: dict[Path, bool] = {}
        self._known: dict[tuple[Path, tuple[Path, Path]], Period | None] = {}

    def _dating_labels(self, lines: list[Line]) -> dict[int, tuple[Path, Path]]:
        movements = {} if self._years else _movement_periods(lines)
        valued = {line.label for line in lines if line.values}
        rows = {}
        for line in lines:
            pure, mentioning = _row_parts(line.path)
            # A balance at a date does not date the movements that are indented under it.
            balances = {part for part in line.path[:-1] if part in valued and _is_a_day(part)}
            pure, mentioning = (tuple(p for p in parts if p not in balances) for parts in (pure, mentioning))
            if self._wants_a_year and not pure and names_year(line.label[:4]):
                mentioning = (line.label[:4],)
            if not pure and not mentioning and line.index in movements:
                mentioning = (movements[line.index].label,)
            dated = period_of([line.label]) if self._years and pure[-1:] == line.path[-1:] else None
            if dated and dated.day and (dated.year or dated.day == 1 != dated.month):
                # The columns date the figures. "At 1 April" under 2024 may well be in 2023.
                pure = pure[:-1]
            rows[line.index] = pure, mentioning
        dating = {index: pure for index, (pure, _) in rows.items() if pure}
        plain = _plain_paths(list(dating.values()))
        paths = [plain[pure] for pure in dating.values()]
        for index, pure in zip(
            dating, paths if self._years else _with_years(paths, self._calendar), strict=True
        ):
            rows[index] = pure, rows[index][1]
        return rows

    def enter_row(self, line: Line) -> None:
        self._row = self._rows[line.index]

    def period(self, column: Path) -> Period | None:
        if column not in self._silent:
            self._silent[column] = not any(map(bears_on_a_period, column)) and not _YEARLY_GROWTH.search(
                " ".join(column)
            )
        # Down a sheet of dates, all the columns that say nothing of time share one reading of each row.
        column = () if self._silent[column] else column
        key = (column, self._row)
        if key not in self._known:
            self._known[key] = self._read(self._columns.get(column, column))
        return self._known[key]

    def _read(self, column: Path) -> Period | None:
        pure, mentioning = self._row
        own = period_of(column)
        if (own is None and any(map(names_year, column))) or _COMPARES.search(" ".join(column)):
            return None  # The column compares periods.
        if own and own.year and (row := self._overruling(own)):
            return row
        if own and own.year:
            period = period_of((*self._stub, *column, *pure)) or (own if own.day else None)
            return self._with_closing_day(period) if period and not pure else period
        if any(map(names_year, pure)) and period_of(pure) is None:
            return None  # The row spans several periods.
        if self._years and not pure and not mentioning:
            return _placed(own)
        if (
            own is None
            and pure
            and len(self._dated) == len(self._years) == 2
            and _YEARLY_GROWTH.search(" ".join(column))
        ):
            column = (max(self._dated, key=lambda period: period.year or 0).label,)
        dated_row = (*mentioning, *pure)
        day = period_of(dated_row[-1:]) if own is None and any(map(names_year, self._stub)) else None
        if day and day.year and day.day:
            return day  # An opening balance is not for the year that the stub names.
        parts = (*column, *dated_row) if own is None or own.day or not own.months else (*dated_row, *column)
        return _placed(period_of((*self._stub, *parts)))

    def _overruling(self, column: Period) -> Period | None:
        """A row's own year is the figure's under the date of a forecast, or of a schedule."""
        pure = self._row[0]
        row = period_of(pure[-1:]) if column.day and not column.months else None
        return row if row and row.year and not row.day else None

    def _with_closing_day(self, period: Period) -> Period:
        """A bare year under a caption such as "for the years ended June 30"."""
        if period.month or period.quarter or period.half or period.fiscal:
            return period
        dates = [named for named in self._named if named.day]
        shapes = {(named.month, named.day, named.months) for named in dates}
        years = {named.year for named in dates}
        # A statement "for the year ended 30 June 2022" sets the year before beside it.
        compared = all(named.months for named in dates) and max(self._years, default=None) in years
        if len(shapes) != 1 or not (None in years or self._years <= years or compared):
            return period
        if None not in years and period.year not in years and _moves_yearly(dates[0]):
            return period
        return relabelled(replace(dates[0], year=period.year, mark=period.mark))


def status_of(
    labels: Path, column: Path, marks: Path, notes: dict[str, str], period: Period | None
) -> Status:
    """`labels` are the row's, nearest first."""
    for mark in marks:
        note = notes.get(mark) or notes.get(mark.swapcase())
        named = status_named(note) if note else _STATUS_LETTERS.get(mark.upper() if mark in "pr" else mark)
        if named:
            return named
    # "Estimated" over "useful life" is one wrapped header.
    parts = [
        a for a, b in pairwise((*column, "")) if a.lower() not in _DESCRIBES_NEXT or not b or is_period(b)
    ]
    for part in (*labels, *reversed(parts)):
        if named := status_named(part):
            return named
    return cast(Status, period.mark) if period and period.mark else "actual"
