"""Names the periods that a Query leaves unsaid, where its line has only shorter ones.

Of a monthly table, "last year" is the latest year that it covers, and "which year" is a choice among those.
"""

from collections.abc import Sequence
from dataclasses import replace

from clairfin.facts.model import Fact
from clairfin.finance.parts import DAY, Part
from clairfin.finance.periods import FiscalCalendar, Period, length_of, relabelled, shift
from clairfin.query import cues
from clairfin.query.model import Operand, Query, When, for_each, swapped
from clairfin.ranking.binding import Rankers
from clairfin.ranking.series import MOST_MEMBERS
from clairfin.ranking.whole_periods import YEAR, is_shorter, is_within, length_asked, on_basis, stretch_for

WEEKEND = 2
PARTS_LEFT_OUT = "Periods that the table covers only in part are left out."
_STEPS = {("day", "weekday"): cues.cue("daily|(?:per|a) day"), ("week",): cues.cue("weekly|(?:per|a) week")}
_WHEN_LISTED = {"sum of series": "sum", "average of series": "average"}


def restated(query: Query, rankers: Rankers) -> Query:
    if query.form == "words":
        return query
    plain = {each: _without_basis(_without_own_step(each, rankers), rankers) for each in query.operands()}
    query = replace(query, results=tuple(swapped(each, plain) for each in query.results))
    for operand in query.operands():
        listed, cut = _for_each_period(operand, rankers)
        if operand.spread == "periods" and 1 < len(listed) <= MOST_MEMBERS:
            members = [{operand: each} for each in listed]
            results = tuple(each for result in query.results for each in for_each(result, members))
            operation = _WHEN_LISTED.get(query.operation, query.operation)
            query = replace(query, results=results, operation=operation, assumption=PARTS_LEFT_OUT * cut)
        elif operand.spread != "periods" and listed:
            query = replace(
                query, results=tuple(swapped(each, {operand: listed[-1]}) for each in query.results)
            )
    return query


def _for_each_period(operand: Operand, rankers: Rankers) -> tuple[list[Operand], bool]:
    """The operand at each period that it may mean, and whether any was dropped for being incomplete."""
    when, months = operand.when, length_asked(operand)
    if operand.spread != "periods" and when.period:
        dated = when.period.year and not cues.WHOLE_YEAR.search(operand.words)
        months = None if dated else length_of(when.period)
    if not months:
        return [], False
    plain = replace(operand, words=_without_frequency(operand.words))
    best = next(iter(rankers.candidates(replace(plain, when=replace(when, back=0, step=False)))), None)
    if best is None or any(fact.period and fact.period.months == months for fact in best.line.facts):
        return [], False
    catalogue = rankers.of(best.document).catalogue
    series = on_basis(catalogue.series_of(best.line), operand.basis)
    if not series or not is_shorter(series[-1][1], months):
        return [], False
    # "Annual inflation" is a monthly figure, and "annual recurring revenue" a balance.
    in_name = _without_frequency(label := f"{best.line.own} {best.line.across}") != " ".join(label.split())
    if plain != operand and (in_name or (series[-1][0].unit.scale == "percent" and not when.months)):
        return [], False
    if operand.spread != "periods" and when.period and when.period.year:
        return [plain], False
    periods = _periods(series, months, catalogue.calendar)
    meant = [each for each in periods if is_within(each, when, catalogue.calendar)]
    complete = [each for each in meant if periods[each]]
    if operand.spread == "periods":
        return [replace(plain, when=When(each), spread="") for each in complete], complete != meant
    moved = (shift(each, years=-when.back, steps=-when.step) for each in (complete or meant)[-1:])
    return [replace(plain, when=When(each)) for each in moved], False


def _without_own_step(operand: Operand, rankers: Rankers) -> Operand:
    """A table of days need not print "daily". Only a series, and not its sum over a year, is that."""
    for steps, cue in _STEPS.items():
        if operand.spread == "periods" and cue.search(operand.words):
            plain = replace(operand, words=" ".join(cue.sub(" ", operand.words).split()))
            parts = [each.fact.part for each in rankers.candidates(plain)[:1]]
            if any(part and part.step in steps for part in parts):
                return plain
    return operand


def _without_basis(operand: Operand, rankers: Rankers) -> Operand:
    """Under columns for Budget and Actual, the word chooses the column and is no part of the row's name."""
    if operand.basis not in cues.BASES:
        return operand
    plain = replace(operand, words=" ".join(cues.BASES[operand.basis].sub(" ", operand.words).split()))
    best = rankers.candidates(operand)[:1] if plain.words else []
    beside = {f.basis for each in best for f in each.line.facts if f.period == each.fact.period}
    return plain if operand.basis in beside and len(beside) > 1 else operand


def _without_frequency(words: str) -> str:
    for cue in (cues.WHOLE_YEAR, *cues.FREQUENCIES.values()):
        words = cue.sub(" ", words)
    return " ".join(words.split())


def _periods(
    series: Sequence[tuple[Fact, Part]], months: int, calendar: FiscalCalendar
) -> dict[Period, bool]:
    """Those of this length that the series reaches into, and whether it runs through all of each."""
    (fact, first), last = series[0], series[-1][1]
    own = fact.period or Period("")
    fiscal = own.fiscal or (months > 1 and calendar.end_month is not None and first.year_end != YEAR)
    found = {}
    for year in range(first.last.year - 1, last.last.year + 2):
        for number in range(1, YEAR // months + 1):
            month, quarter, half = (number if months == length else None for length in (1, 3, 6))
            period = relabelled(Period("", year, fiscal, month, None, quarter, half, months, own.split))
            days = stretch_for(period, fact, calendar)
            if days and days.first <= last.last and first.last <= days.last:
                opened = first.first <= days.first + WEEKEND * DAY or first.nature == "balance"
                found[period] = opened and (days.last <= last.last or last.closes(days))
    return found
