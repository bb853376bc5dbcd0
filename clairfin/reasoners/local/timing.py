"""Finds a line's figure for a moment, and says how well its period and basis fit."""

from typing import NamedTuple

from clairfin.finance.periods import Period, is_month_and_year, is_the_year_to, period_fit, shift, time_order
from clairfin.reasoners.local.expressions import Moment
from clairfin.reasoners.local.lexicon import stems
from clairfin.reasoners.local.sheets import Fact, Line

_PERIOD_FITS = {"exact": 1.0, "compatible": 0.99, "unknown": 0.9}
IMPLIED_FIT = 0.9
"""An undated figure, where its caption or its document is for the period asked."""
UNASKED_FIT = 0.97
"""The latest of several, where the question names no period."""
YEAR_TO_MONTH_FIT = 0.93
"""A rate for June, where the question is about the year to June."""
LATER_STAND_IN = 0.01
UNMARKED_BASIS_FIT = 0.95
MONTHS_A_YEAR = 12

_PLANNED = ("forecast", "budget", "target", "estimate")
_SETTLED = ("actual", "revised", "provisional", "estimate")
# The bases that can stand for the one asked, the nearest first.
_STAND_INS: dict[str, tuple[str, ...]] = {
    "": (*_SETTLED, "budget", "forecast", "target"),
    "actual": _SETTLED,
    "latest": ("revised", "actual", "provisional", "estimate", "forecast", "budget", "target"),
    "outturn": ("actual", "provisional"),
    "provisional": ("provisional", "estimate"),
    "revised": ("revised",),
    "estimate": ("estimate", "forecast", "revised", "budget", "provisional", "actual"),
    "forecast": _PLANNED,
    "budget": ("budget", "target", "estimate"),
    "target": ("target", "budget"),
}
_CUES = {"forecast": "forecast projected projections outlook expected guidance", "target": "target budget"}


class Timed(NamedTuple):
    fact: Fact
    fit: float


def fact_at(line: Line, moment: Moment) -> Timed | None:
    found = _for_period(line, moment.period) if moment.period else _latest(line, moment.status)
    if moment.back:
        found = _earlier(line, moment, found)
    fits = [Timed(fact, fit * _basis_fit(line, fact, moment)) for fact, fit in found]
    return max((timed for timed in fits if timed.fit), key=lambda timed: timed.fit, default=None)


def facts_within(line: Line, moment: Moment) -> list[Timed]:
    """A line's series: the parts of the period asked, or else all its periods of the commonest length."""
    dated = [fact for fact in line.facts if fact.period and _basis_fit(line, fact, moment)]
    if moment.period and moment.onward:
        start = time_order(moment.period, line.sheet.setting.calendar)[0]
        length = moment.period.months or MONTHS_A_YEAR
        dated = [fact for fact in dated if _length(fact) == length and _order(line, fact)[0] > start - length]
    elif moment.period:
        parts = [fact for fact in dated if fact.period and _is_part(fact.period, moment.period, line)]
        dated = [] if _starts_late(line, parts, moment.period) else parts
    lengths = [_length(fact) for fact in dated]
    usual = max(lengths, key=lambda length: (lengths.count(length), length), default=0)
    by_period = {fact.period: fact for fact in dated if _length(fact) == usual}
    return [Timed(fact, 1.0) for fact in sorted(by_period.values(), key=lambda fact: _order(line, fact))]


def _starts_late(line: Line, parts: list[Fact], whole: Period) -> bool:
    """A series that opens in the middle of a year and runs past it says nothing of that year as a whole."""
    if not parts:
        return False
    inside, every = ([_order(line, fact) for fact in facts if fact.period] for facts in (parts, line.facts))
    covered = sum(fact.period.months or 0 for fact in parts if fact.period)
    is_short = 0 < covered < (whole.months or MONTHS_A_YEAR)
    return is_short and min(inside) == min(every) and max(inside) < max(every)


def stands_among_quarters(line: Line, fact: Fact) -> bool:
    if fact.period is None or fact.period.months:
        return False
    gaps = (_order(line, fact)[0] - _order(line, other)[0] for other in line.facts if other.period)
    return any(0 < gap < MONTHS_A_YEAR // 2 for gap in gaps)


def _length(fact: Fact) -> int:
    """Balances count as years, since a line mixes them only through its labels."""
    return (fact.period.months if fact.period else 0) or MONTHS_A_YEAR


def _is_part(part: Period, whole: Period, line: Line) -> bool:
    calendar = line.sheet.setting.calendar
    span = whole.months or MONTHS_A_YEAR
    if part.year is None:
        return any(implied.year == whole.year for implied in line.sheet.implied_periods)
    if is_month_and_year(part, whole):
        return part.year == whole.year
    before_end = time_order(whole, calendar)[0] - time_order(part, calendar)[0]
    return (part.months or 0) < span and 0 <= before_end < span


def _order(line: Line, fact: Fact) -> tuple[int, int, int]:
    return time_order(fact.period, line.sheet.setting.calendar) if fact.period else (0, 0, 0)


def _for_period(line: Line, asked: Period) -> list[Timed]:
    return [Timed(fact, fit) for fact in line.facts if (fit := _period_fit(line, fact, asked))]


def _period_fit(line: Line, fact: Fact, asked: Period) -> float:
    calendar, found = line.sheet.setting.calendar, fact.period
    if found is not None:
        fit = period_fit(asked, found, calendar)
        if fit == "different" and line.is_rate and is_the_year_to(asked, found):
            return YEAR_TO_MONTH_FIT
        if fit != "unknown" or found.year is not None:
            return _PERIOD_FITS.get(fit, 0.0) if fit != "unknown" or found.year == asked.year else 0.0
    whole_year = not (asked.month or asked.quarter or asked.half)
    implied = any(
        period_fit(asked, period, calendar) != "different"
        or (period.year == asked.year and (whole_year or found))
        for period in line.sheet.implied_periods
    )
    return IMPLIED_FIT if implied else 0.0


def _latest(line: Line, status: str) -> list[Timed]:
    """The latest figure that is not still to come, unless the question looks ahead."""
    facts, setting = line.facts, line.sheet.setting
    if status not in _PLANNED:
        horizon = (setting.period.year or 0) if setting.period else None
        past = [f for f in facts if not (f.period and f.period.year and horizon and f.period.year > horizon)]
        facts = [fact for fact in past if fact.status in _SETTLED] or past or facts
    last = max(_order(line, fact) for fact in facts)
    year = next((f.period.year for f in facts if f.period and _order(line, f) == last), None)
    stale = year and setting.period and setting.period.year and year < setting.period.year
    fit = IMPLIED_FIT if stale else UNASKED_FIT if len(facts) > 1 else 1.0
    return [Timed(fact, fit) for fact in facts if _order(line, fact) == last]


def _earlier(line: Line, moment: Moment, anchors: list[Timed]) -> list[Timed]:
    if not anchors or anchors[0].fact.period is None:
        return _for_period(line, shift(moment.period, years=-moment.back)) if moment.period else []
    anchor, fit = max(anchors, key=lambda timed: timed.fit)
    end = _order(line, anchor)[0]
    before = [
        f for f in line.facts if f.period and _length(f) == _length(anchor) and _order(line, f)[0] < end
    ]
    gaps = {fact: abs(end - _order(line, fact)[0] - MONTHS_A_YEAR * moment.back) for fact in before}
    # A year counted in weeks may close in the neighbouring month.
    slack = 1 if anchor.period and anchor.period.day else 0
    found = [fact for fact, gap in gaps.items() if gap <= slack]
    if not found and moment.period is None and moment.back == 1 and before:
        found = [max(before, key=lambda fact: _order(line, fact))]
    return [Timed(fact, fit) for fact in found]


def _basis_fit(line: Line, fact: Fact, moment: Moment) -> float:
    stand_ins = _STAND_INS[moment.status]
    if fact.status in stand_ins:
        return 1 - LATER_STAND_IN * min(stand_ins.index(fact.status), 3)
    if fact.status != "actual":
        return 0.0
    # A table that marks no basis may still be all budget, or look ahead.
    setting, period = line.sheet.setting, fact.period
    reported = setting.period.year if setting.period else None
    ahead = period is not None and period.year is not None and reported is not None and period.year > reported
    cues = set(stems(_CUES.get(moment.status, moment.status)))
    if (ahead and moment.status in _PLANNED) or cues & line.stems:
        return 1.0
    return UNMARKED_BASIS_FIT if cues & (line.sheet.title_stems | setting.ambient) else 0.0
