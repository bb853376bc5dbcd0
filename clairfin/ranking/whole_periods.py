"""A period's figure from a line that has only shorter periods, or what stands in the way of one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from clairfin.facts.model import Fact
from clairfin.finance.parts import Part, Stretch, is_a_day, stretches_of, tiling
from clairfin.finance.periods import FiscalCalendar, Period, closing_number, is_month_and_year, length_of
from clairfin.query import cues
from clairfin.query.model import Operand, When
from clairfin.ranking.period_fits import asked_months

YEAR, DAYS_A_MONTH = 12, 30.4
PLANNED = ("forecast", "budget", "target")
LOOKS_CUMULATIVE = (0.8, 1.3)
"""The bounds of a running total's nth figure, as a multiple of n times its first."""
FEWEST_TO_LOOK = 3
NO_FISCAL_YEAR = "The table does not say when its fiscal year ends."
IS_A_RATE = "It is a rate, a price or an average, which does not add up from the shorter periods given."
UNKNOWN_NATURE = (
    "The table gives it only for shorter periods, and does not say whether it adds up over them or is a "
    "balance. Ask for its sum, or for one date."
)
REPEATED = "The table gives it more than once for the same date, so its figures may overlap."
RUNNING = "The table gives it as a running total, and none of them is for just that period."
MAY_BE_RUNNING = "Its figures climb through each year and start again, so they may be running totals."


@dataclass(frozen=True)
class Whole:
    period: Period
    parts: tuple[Fact, ...]
    """In time order. A balance has one, and so has a whole that cannot be had: the nearest."""
    obstacle: str = ""

    @property
    def fact(self) -> Fact:
        """What is ranked in its place. Its value is never published: the calculator adds the parts."""
        total = sum(part.value for part in self.parts[:-1]) + self.parts[-1].value
        return replace(self.parts[-1], value=total, period=self.period, part=None)


def whole_of(period: Period, series: Sequence[Fact], calendar: FiscalCalendar, basis: str) -> Whole | None:
    """None if the series has nothing in that period."""
    facts = on_basis(series, basis)
    if not facts or is_a_day(period):
        return None
    last, part = facts[-1]
    stretch = stretch_for(period, last, calendar)
    if stretch is None:
        near = period.fiscal and any(each.last.year == period.year for _, each in facts)
        return Whole(period, (last,), NO_FISCAL_YEAR) if near else None
    inside = [pair for pair in facts if pair[1].lies_in(stretch)]
    if not inside or all(length_of(f.period or period) > length_of(period) > 0 for f, _ in inside):
        return None
    last, part = inside[-1]
    if part.nature == "balance" or not length_of(period):
        cause = "" if part.closes(stretch) else f"The table stops short of the end of {period.label}."
        return Whole(period, (last,), cause or _repeated([pair for pair in inside if pair[1] == part]))
    if part.step == "irregular" and len(inside) == 1:
        return Whole(period, (last,))  # It is the one entry of a list of events.
    if part.running:
        return Whole(period, (last,), "" if (part.first, part.last) == stretch else RUNNING)
    parts, cause = cover(stretch, inside)
    if cause or parts[1:]:
        cause = {"rate": IS_A_RATE, "": cause or UNKNOWN_NATURE}.get(part.nature, cause)
    cause = cause or MAY_BE_RUNNING * (len(parts) > 1 and _looks_cumulative(facts))
    return Whole(period, (last,), cause) if cause else Whole(period, parts)


def length_asked(operand: Operand) -> int | None:
    """In months, where it is asked for without a date: "which year", "monthly" or "annual"."""
    return asked_months(operand) or (YEAR if cues.WHOLE_YEAR.search(operand.words) else None)


def is_shorter(part: Part, months: int) -> bool:
    return part.running or (part.last - part.first).days < DAYS_A_MONTH * (months - 0.5)


def is_within(period: Period, when: When, calendar: FiscalCalendar) -> bool:
    """Whether it lies in the period or the range asked. "March" with no year is any March."""
    asked, opening, closes = when.period, when.since or when.period, closing_number(period, calendar)
    if asked and asked.year is None:
        return (asked.month, asked.quarter, asked.half) == (period.month, period.quarter, period.half)
    if opening and closes <= closing_number(opening, calendar) - (length_of(opening) or 1):
        return False
    return asked is None or closes <= closing_number(asked, calendar)


def on_basis(series: Sequence[Fact], basis: str) -> list[tuple[Fact, Part]]:
    """In time order. What happened is not added to what is only planned."""
    planned = basis in PLANNED
    facts = ((fact, fact.part) for fact in series if fact.part and (fact.basis in PLANNED) == planned)
    return sorted(facts, key=lambda pair: pair[1].last)


def stretch_for(period: Period, fact: Fact, calendar: FiscalCalendar) -> Stretch | None:
    """Of months, and of days, a plain year is the calendar's."""
    assert fact.part and fact.period
    by_calendar = fact.part.step != "month" or is_month_and_year(fact.period, period)
    stretches = stretches_of(period, calendar, fact.part.year_end)
    return stretches[-1 if by_calendar else 0] if stretches else None


def cover(stretch: Stretch, inside: Sequence[tuple[Fact, Part]]) -> tuple[tuple[Fact, ...], str]:
    """The figures that cover these days once, or why none do."""
    taken, missed = tiling(stretch, {at: part for at, (_, part) in enumerate(inside)})
    cause = _repeated(inside)
    if missed and not cause:
        cause = _gap(missed, inside[0])
    return tuple(inside[at][0] for at in taken), cause


def _repeated(inside: Sequence[tuple[Fact, Part]]) -> str:
    return REPEATED * (len({part for _, part in inside}) < len(inside))


def _gap(missed: date, first: tuple[Fact, Part]) -> str:
    fact, part = first
    if part.step == "week":
        return (
            "The table's weeks do not cover just that period: one is missing, or runs over its start or end."
        )
    if part.step != "month":
        return (
            f"The table has no figure for {missed:%B} {missed.day}, {missed.year}, so it covers only a part."
        )
    if fact.period and fact.period.month and not fact.period.fiscal:
        return f"The table has no figure that covers {missed:%B %Y}, so it covers only a part."
    return "The table lacks a figure for a part of that period."


def _looks_cumulative(facts: Sequence[tuple[Fact, Part]]) -> bool:
    """One year's rise may be growth. The same rise again, from the same low start, is hardly that."""
    runs: list[list[float]] = []
    for size in (abs(float(fact.value)) for fact, _ in facts):
        if not runs or size < runs[-1][-1]:
            runs.append([])
        runs[-1].append(size)
    low, high = LOOKS_CUMULATIVE
    climbs = all(
        low * n * run[0] <= size <= high * n * run[0] for run in runs for n, size in enumerate(run, 1)
    )
    return climbs and sum(len(run) >= FEWEST_TO_LOOK and run[0] > 0 for run in runs) > 1
