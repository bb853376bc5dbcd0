"""The series that a candidate belongs to: its line through time, or the rows or columns of its set."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from clairfin.documents.tables.phrases import is_period
from clairfin.facts.model import Fact, Line
from clairfin.finance.periods import FiscalCalendar, is_month_and_year, time_order
from clairfin.finance.units import RATE_SCALES
from clairfin.query.model import Operand
from clairfin.ranking.ranker import Candidate, Ranker
from clairfin.ranking.stems import stems_of
from clairfin.ranking.whole_periods import PLANNED

Series = tuple[Candidate, ...]

MONTHS_A_YEAR = 12
MOST_MEMBERS = 60
SET_FEATURES = 4
AXES = ("parts", "siblings", "block", "sections", "columns", "rows")
NAMES_A_WHOLE = re.compile(
    r"(?i)\b(?:total|consolidated|group|all|overall|eliminations?|change|variance)\b|%"
)


def through_time(operand: Operand, anchor: Candidate, ranker: Ranker) -> Series:
    """The figures of one length, within the period or the range asked."""
    when, order = operand.when, ranker.catalogue.order
    every = _facts_through_time(operand, anchor, ranker)
    facts = [fact for fact in every if fact.period]
    if not (when.period or operand.basis):
        facts = [fact for fact in facts if fact.basis not in PLANNED]
    if when.since:
        first = order(when.since)[0] - max((when.since.months or 1) - 1, 0)
        facts = [fact for fact in facts if order(fact.period)[0] >= first]
    if when.period:
        last, length = order(when.period)[0], when.period.months or MONTHS_A_YEAR
        if any(fact.period and is_month_and_year(fact.period, when.period) for fact in facts):
            last = time_order(when.period, FiscalCalendar())[0]
        inside = (fact for fact in facts if order(fact.period)[0] <= last)
        facts = [
            f for f in inside if when.since or (order(f.period)[0] > last - length and _months(f) < length)
        ]
    lengths = Counter(map(_months, facts))
    wanted = when.months if when.months in lengths else max(lengths, key=lengths.__getitem__, default=None)
    if (when.months and wanted not in (when.months, 0)) or _starts_late(every, facts, operand, ranker):
        return ()
    once = {order(fact.period): fact for fact in facts if _months(fact) == wanted}
    return tuple(replace(anchor, fact=once[time]) for time in sorted(once)) if len(once) > 1 else ()


def _facts_through_time(operand: Operand, anchor: Candidate, ranker: Ranker) -> Sequence[Fact]:
    """With months down and years across, a choice among months runs through every row."""
    if is_period(anchor.line.own) and operand.when.months == _months(anchor.fact):
        return ranker.catalogue.series_of(anchor.line) or anchor.line.facts
    return anchor.line.facts


def pooled(series: Series, candidates: Sequence[Candidate]) -> Series:
    """The rows of such a series share one probability between them, and the series has all of it."""
    if not series or all(each.fact in each.line.facts for each in series):
        return series
    ids, own = {each.fact.id for each in series}, series[0].rating
    ratings = {e.fact.value: e.rating for e in candidates if any(f.id in ids for f in e.line.facts)}.values()
    score = math.log(sum(math.exp(each.score) for each in ratings))
    rating = replace(own, score=score, probability=min(sum(each.probability for each in ratings), 1))
    return tuple(replace(each, rating=rating) for each in series)


def _starts_late(every_fact: Sequence[Fact], facts: list[Fact], operand: Operand, ranker: Ranker) -> bool:
    """A series that opens in the middle of a year and runs past it says nothing of that year as a whole."""
    inside, every = (sorted(ranker.catalogue.order(f.period) for f in each) for each in (facts, every_fact))
    part = operand.when.period and not operand.when.since and 0 < sum(map(_months, facts)) < MONTHS_A_YEAR
    return bool(part) and inside[0] == every[0] and inside[-1] < every[-1]


def _months(fact: Fact) -> int:
    return fact.period.months or 0 if fact.period else 0


def sets_of(operand: Operand, anchor: Candidate, ranker: Ranker) -> Iterator[Series]:
    catalogue, seen = ranker.catalogue, set()
    lines = [catalogue.lines[at] for at in catalogue.by_item[anchor.line.item]]
    for axis, members in _groups(anchor.line, lines) if anchor.modality != "text" else ():
        found = [each for line in members if (each := beside(anchor, line, ranker))]
        ids = tuple(each.fact.id for each in found)
        if 1 < len(ids) <= MOST_MEMBERS and ids not in seen:
            seen.add(ids)
            names = " ".join(
                {"columns": e.line.across, "sections": e.line.above}.get(axis, e.line.own) for e in found
            )
            told = (AXES.index(axis), *_category_fit(operand, names, anchor.line, ranker))
            yield tuple(replace(each, of_set=told) for each in found)


def _groups(anchor: Line, lines: list[Line]) -> Iterator[tuple[str, list[Line]]]:
    column = [line for line in lines if line.across == anchor.across]
    plain = [line for line in column if not line.total]
    if anchor.total:
        yield "parts", [line for line in column if line.block == anchor.position]
    yield (
        "siblings",
        [
            line
            for line in plain
            if line.above == anchor.above and (anchor.total or line.block == anchor.block)
        ],
    )
    yield (
        "block",
        [line for line in plain if line.block == (anchor.position if anchor.total else anchor.block)],
    )
    yield (
        "sections",
        [
            line
            for line in column
            if line.own == anchor.own and line.above and not NAMES_A_WHOLE.search(line.above)
        ],
    )
    row = (line for line in lines if (line.position, line.own) == (anchor.position, anchor.own))
    yield (
        "columns",
        [line for line in row if line.across and not NAMES_A_WHOLE.search(line.across.rpartition(" ; ")[2])],
    )
    yield "rows", plain


def beside(anchor: Candidate, line: Line, ranker: Ranker) -> Candidate | None:
    def kind(fact: Fact) -> object:
        return fact.period, fact.basis, fact.unit.scale in RATE_SCALES

    whole = ranker.whole(line, anchor.whole.period, anchor.fact.basis) if anchor.whole else None
    fact = next((f for f in ([whole.fact] if whole else line.facts) if kind(f) == kind(anchor.fact)), None)
    return replace(anchor, line=line, fact=fact, whole=whole) if fact else None


def _category_fit(operand: Operand, names: str, anchor: Line, ranker: Ranker) -> tuple[float, ...]:
    """Whether the members are of the kind asked, and whether the question's words chose just one of them."""
    vectors, exhibit = ranker.catalogue.texts.known, ranker.catalogue.exhibits[anchor.item]
    category, members = stems_of(operand.category), list(dict.fromkeys(stems_of(names)))
    examples = category + stems_of(ranker.lexicon.members_of(operand.category))
    likeness = vectors.of(members or [""]) @ vectors.of(examples or [""]).T
    around = stems_of(" ".join([exhibit.title, *exhibit.headings[-2:], anchor.above, anchor.across, names]))
    printed = len(set(category) & set(around)) / len(category) if category else -1
    asked = len(set(members) & set(stems_of(operand.words))) / max(len(members), 1)
    return float(likeness.max(axis=1).mean()), printed, asked
