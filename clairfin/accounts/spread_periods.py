"""The periods across a spread: which are the same, which are a year apart, and which can be derived."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import permutations

from clairfin.accounts.model import Reported
from clairfin.finance.periods import length_of

DAY, YEAR, NEAR = timedelta(days=1), timedelta(days=365), timedelta(days=10)
"""Years of 52 or 53 weeks end within NEAR of the same day."""
DAYS_A_MONTH = 365.25 / 12
GROUPS = ("Years", "Quarters", "Year to date, and other periods", "Trailing twelve months")


@dataclass(frozen=True)
class Interval:
    start: date | None
    end: date
    months: int | None
    """0 for a balance, and None where the report does not say."""
    trailing: bool = False

    @property
    def opening(self) -> date:
        """The day before it starts, or near that day."""
        return self.start - DAY if self.start else self.end - DAYS_A_MONTH * (self.months or 0) * DAY

    @property
    def group(self) -> str:
        if self.months == 0:
            return ""
        return GROUPS[3 if self.trailing else 0 if self.months == 12 else 1 if self.months == 3 else 2]

    @property
    def order(self) -> tuple[int, date, int]:
        return GROUPS.index(self.group) if self.group else 0, self.end, self.months or 0

    @property
    def length(self) -> str:
        """What stands over its date in a heading."""
        if self.start and (weeks := _weeks(self.start, self.end)):
            return f"{weeks} weeks to"
        return {0: "At", 1: "Month to", None: "Period to"}.get(self.months, f"{self.months} months to")

    def __str__(self) -> str:
        return f"{self.length} {self.end}".lower()

    def among(self, others: Iterable["Interval"]) -> "Interval | None":
        """A closing balance and the next day's opening one are two columns, so a balance's day is exact."""
        alike = (each for each in others if each.months == self.months)
        return next((e for e in alike if e.end == self.end or (e.months and near(e.end, self.end))), None)

    def year_before(self, others: Iterable["Interval"]) -> "Interval | None":
        return Interval(None, self.end - YEAR, self.months).among(others) if self.months else None


Recipe = tuple[tuple[int, Interval], ...]
"""Printed periods, each with the sign that it is added with."""


def near(first: date, second: date) -> bool:
    return abs(first - second) <= NEAR


def between(start: date | None, end: date) -> Interval:
    """With no start, a balance."""
    if start is None:
        return Interval(None, end, 0)
    # A quarter may have 12 weeks, or 16.
    quarters = round(_weeks(start, end) / 13)
    return Interval(start, end, 3 * quarters or max(1, round((end - start).days / DAYS_A_MONTH)))


def interval_of(statement: Reported, at: int) -> Interval:
    column = statement.columns[at]
    if statement.kind == "balance" or column.period_start:
        return between(column.period_start, column.period_end)
    named = (figure.citation.period for row in statement.rows if (figure := row.figures[at]))
    return Interval(None, column.period_end, next(map(length_of, filter(None, named)), 0) or None)


def derivable(printed: Sequence[Interval]) -> dict[Interval, Recipe]:
    found: dict[Interval, Recipe] = {}
    known = [each for each in printed if each.months]
    for interval, recipe in (*_remainders(known), *_trailing(known)):
        if not interval.among([*printed, *found]):
            found[interval] = recipe
    return found


def _remainders(printed: Sequence[Interval]) -> Iterator[tuple[Interval, Recipe]]:
    """A quarter as a longer period less its start or its end. With no nine months, a half year too."""
    wanted = (3,) if any(each.months == 9 for each in printed) else (3, 6)
    for longer, shorter in permutations(printed, 2):
        if longer.end > shorter.end and near(longer.opening, shorter.opening):
            rest = between(shorter.end + DAY, longer.end)
        elif longer.end == shorter.end and longer.opening < shorter.opening:
            rest = between(longer.opening + DAY, shorter.opening)
        else:
            continue
        if rest.months in wanted:
            yield rest, ((1, longer), (-1, shorter))


def _trailing(printed: Sequence[Interval]) -> Iterator[tuple[Interval, Recipe]]:
    for part, year in permutations(printed, 2):
        earlier = part.year_before(printed)
        if earlier and year.months == 12 and earlier.end < year.end and near(year.end, part.opening):
            trailing = Interval(earlier.end + DAY, part.end, 12, trailing=True)
            yield trailing, ((1, year), (1, part), (-1, earlier))


def _weeks(start: date, end: date) -> int:
    """0 unless it is counted in weeks. A calendar's quarter of 91 days is not."""
    weeks, days = divmod((end - start).days + 1, 7)
    return 0 if days or start.day == (end + DAY).day == 1 else weeks
