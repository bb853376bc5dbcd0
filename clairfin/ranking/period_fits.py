"""The shortlisted lines' Facts that could be for the time asked, and how their context fits."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import get_args

import numpy as np

from clairfin.documents.model import Status
from clairfin.facts.dating import as_a_part, is_for
from clairfin.facts.model import Fact
from clairfin.finance.figures import numbers_in
from clairfin.finance.parts import is_a_day
from clairfin.finance.periods import FiscalCalendar, Period, period_fit, time_order
from clairfin.query import cues
from clairfin.query.model import Kind, Operand, When
from clairfin.ranking.catalogue import UNIT_KINDS, Catalogue
from clairfin.ranking.lexicon import Lexicon
from clairfin.ranking.lines import Shortlist, behind_best, rank_within
from clairfin.ranking.models import Table
from clairfin.ranking.trees import Floats, Ints

FACTS_OF_A_LINE = 3
FITS = ("exact", "compatible", "unknown", "likeliest", "titled", "implied", "unasked", "undated", "different")
LONG_SERIES, DAYS_AROUND = 500, 550
SAME_SIZE = 0.003
"""In powers of ten: two printings of one figure differ by rounding."""
ALIKE_LABELS = 0.12
_FIRST_OUTLOOK = get_args(Status).index("estimate")
_TIME_FEATURES = ("fit", "ruled out", "months", "same length", "years from asked", "months from report")
_CHANGE_LABEL = re.compile(
    r"(?i)\b(?:chang|var\b|variance|growth|increase|decrease|diff|vs\b|yoy|qoq|[yq]/[yq]|[yq]-o-[yq])|∆|Δ"
)
_FITTING: dict[Kind, tuple[str, ...]] = {
    **dict.fromkeys(("", "level"), UNIT_KINDS),
    "money": ("amount", "small amount", "per unit"),
    "count": ("bare", "measure"),
    "percent": ("percent", "points"),
}
_PER_UNIT = cues.cue(r"per \w+|a share|[ED]PS|price|cents?|pence|NAV")


@dataclass(frozen=True)
class Field:
    """The Facts that contend for one operand in one document."""

    lines: Ints
    facts: Ints
    table: Table


def asked_months(operand: Operand) -> int | None:
    """The length of period that an operand asks for without a date: "latest quarter", or "monthly"."""
    by_word = (months for months, cue in cues.FREQUENCIES.items() if cue.search(operand.words))
    return operand.when.months or next(by_word, None)


def field_of(
    operand: Operand, shortlist: Shortlist, catalogue: Catalogue, lexicon: Lexicon, wholes: Mapping[int, Fact]
) -> Field:
    """`wholes` has the Facts that some lines' parts make up, each by the index of the last of them."""
    places, facts, timing, lateness = _in_time(operand, shortlist.lines, catalogue, wholes)
    lines, period = shortlist.lines[places], operand.when.period
    columns: dict[str, object] = {
        name: column[places] if isinstance(column, np.ndarray) else column
        for name, column in shortlist.features.items()
    }
    columns |= {name: column[facts] for name, column in catalogue.fact_traits.items() if name != "end"}
    columns |= dict(zip((*_TIME_FEATURES, "is the report's"), timing.T, strict=True))
    columns |= {
        "months before its line's latest": lateness,
        "months asked": -1 if period is None or period.months is None else period.months,
        "day asked": bool(period and period.day),
        "year asked": bool(period and period.year),
        "length asked": asked_months(operand) or 0,
        "asks for a flow": lexicon.is_flow(shortlist.wording.stems),
        "spread": ("", "periods", "members").index(operand.spread),
        "lines in document": np.log(len(catalogue.lines)),
        **_of_the_unit(operand, shortlist, catalogue, lexicon, lines, facts),
        **_among_rivals(
            np.asarray(columns["rough"]), np.asarray(columns["ruled out"]), catalogue, lines, facts
        ),
    }
    return Field(lines, facts, Table.of(columns, len(facts)))


def _in_time(
    operand: Operand, lines: Ints, catalogue: Catalogue, wholes: Mapping[int, Fact]
) -> tuple[Ints, Ints, Floats, Floats]:
    """The best few Facts of each line. A line with none for the period keeps one, to show what it has."""
    sizes = catalogue.sizes[lines]
    places = np.repeat(np.arange(len(lines), dtype=np.int32), sizes)
    facts = (catalogue.starts[lines][places] + rank_within(places)).astype(np.int32)
    when = When() if operand.spread == "periods" else operand.when
    near = _may_matter(when, catalogue.days[facts], places) | np.isin(facts, list(wholes))
    places, facts = places[near], facts[near]
    times, inverse = np.unique(catalogue.times[facts], return_inverse=True)
    months = asked_months(operand)
    timing = np.array(
        [_timing(when, months, catalogue.by_time[time], catalogue) for time in times.tolist()], np.float32
    )[inverse]
    for at in np.flatnonzero(np.isin(facts, list(wholes))).tolist():
        timing[at] = _timing(when, months, wholes[int(facts[at])], catalogue)
    fit, ruled_out, length, same_length = timing.T[:4]
    ends, ahead = catalogue.fact_traits["end"][facts], catalogue.fact_traits["basis"][facts] >= _FIRST_OUTLOOK
    latest = np.zeros(len(lines), np.float32)
    np.maximum.at(latest, places, np.where(ahead, 0, ends))
    lateness = latest[places] - ends
    days = catalogue.days[facts]
    order = np.lexsort((-days, -length, np.abs(lateness), -same_length, fit, ruled_out, places))
    ranks = rank_within(places[order])
    # With no period asked, the latest is meant.
    in_time = (ruled_out == 0) & ((lateness <= 0) | (when.period is not None))
    if when.period is None:
        last_day = np.zeros(len(lines), np.int32)
        np.maximum.at(last_day, places, np.where(ahead, 0, days))
        in_time &= (days == 0) | (days >= last_day[places])
    kept = order[(ranks == 0) | ((ranks < FACTS_OF_A_LINE) & in_time[order])]
    return places[kept], facts[kept], timing[kept], lateness[kept]


def _may_matter(when: When, days: Ints, places: Ints) -> np.ndarray:
    """Of a long series, only the years around the one asked and its latest figures are worth weighing."""
    latest = np.zeros(places[-1] + 1, np.int32)
    np.maximum.at(latest, places, days)
    near: np.ndarray = (
        (days == 0) | (days > latest[places] - DAYS_AROUND) | (np.bincount(places)[places] < LONG_SERIES)
    )
    if when.period and when.period.year:
        near |= np.abs(days - date(when.period.year, 7, 1).toordinal()) < DAYS_AROUND
    return near


def _timing(when: When, months: int | None, fact: Fact, catalogue: Catalogue) -> tuple[float, ...]:
    asked, found, own, calendar = when.period, fact.period, catalogue.period, catalogue.calendar
    length = -1 if found is None or found.months is None else found.months
    dated = found if found and found.year else next(iter(fact.implied), None)
    wanted = asked.months if asked else months
    by_length = (
        "" if asked or not when.months or length <= 0 else "exact" if length == wanted else "different"
    )
    # Which of a series' figures stands for a period, if any does, is for `wholes` to say.
    if asked and fact.part and _is_left_to_wholes(asked, fact, calendar):
        by_length = "different"
    rate = fact.unit.scale == "percent"
    return (
        FITS.index(by_length or _fit(asked, fact, calendar)),
        by_length == "different" or bool(asked and not is_for(asked, found, fact.implied, calendar, rate)),
        length,
        -1 if wanted is None or length < 0 else wanted == length,
        (dated.year or 0) - asked.year if asked and asked.year and dated else -99,
        time_order(dated, calendar)[0] - time_order(own, calendar)[0] if dated and own else -999,
        FITS.index(period_fit(asked, own, calendar)) if asked and own else -1,
    )


def _is_left_to_wholes(asked: Period, fact: Fact, calendar: FiscalCalendar) -> bool:
    if fact.part and fact.part.step != "month" and asked.year and not is_a_day(asked):
        return True
    return as_a_part(asked, fact.period, fact.part, calendar) is False


def _fit(asked: Period | None, fact: Fact, calendar: FiscalCalendar) -> str:
    if asked is None:
        return "unasked" if fact.period else "undated"
    if fact.period:
        return period_fit(asked, fact.period, calendar)
    fitting = [period_fit(asked, each, calendar) != "different" for each in fact.implied]
    if any(fitting[:1]):
        return "likeliest"
    return "titled" if any(fitting[:-1]) else "implied" if any(fitting) else "undated"


def _of_the_unit(
    operand: Operand, shortlist: Shortlist, catalogue: Catalogue, lexicon: Lexicon, lines: Ints, facts: Ints
) -> dict[str, object]:
    """Whether each Fact is the kind of figure asked for: its unit, its basis, and a level or a change."""
    words, traits = operand.words, catalogue.fact_traits
    votes = [lexicon.habits.units[stem] for stem in shortlist.wording.stems if stem in lexicon.habits.units]
    odds = np.sum([[0.0] * len(UNIT_KINDS), *votes], axis=0)
    way = bool(cues.RISES.search(words)) - bool(cues.FALLS.search(words))
    labels = [catalogue.lines[line] for line in lines.tolist()]
    given = {abs(number.value) for number in numbers_in(f"{words} {operand.hints}")}
    bases = get_args(Status)
    return {
        "kind asked": get_args(Kind).index(operand.kind),
        "kind fits": np.isin(
            traits["unit kind"][facts], [UNIT_KINDS.index(kind) for kind in _FITTING[operand.kind]]
        ),
        "asks per unit": bool(_PER_UNIT.search(words)),
        "unit's odds": (odds - odds.max())[traits["unit kind"][facts].astype(int)],
        "asks for a change": bool(way or _CHANGE_LABEL.search(words)),
        "is a change": [
            each.role == "change" or bool(not each.role and _CHANGE_LABEL.search(f"{each.own} {each.across}"))
            for each in labels
        ],
        "same way": way * catalogue.line_traits["direction"][lines],
        "basis asked": bases.index(operand.basis) if operand.basis else -1,
        "same basis": traits["basis"][facts] == bases.index(operand.basis or "actual"),
        "is in the question": [abs(catalogue.facts[fact].value) in given for fact in facts.tolist()]
        if given
        else 0,
    }


def _among_rivals(
    rough: Floats, ruled_out: Floats, catalogue: Catalogue, lines: Ints, facts: Ints
) -> dict[str, object]:
    """How each stands among the others that could be meant: who agrees with it, and who is larger."""
    traits, live = catalogue.fact_traits, np.where(ruled_out, 0, rough)
    size, kind, items = traits["size"][facts], traits["unit kind"][facts], catalogue.items[lines]
    agrees = (np.abs(size[:, None] - size) < SAME_SIZE) & (items[:, None] != items)
    alike = (np.abs(rough[:, None] - live) < ALIKE_LABELS) & (kind[:, None] == kind)
    others = ~agrees & (lines[:, None] != lines)
    sentences = np.where(catalogue.in_prose[lines], catalogue.fields["title"][lines], -1 - lines)
    return {
        "behind best in time": rough - live.max(),
        "better in time": (live > rough[:, None] + 1e-6).sum(axis=1),
        "ahead of rivals": rough - (others * live).max(axis=1),
        "places that agree": (agrees & (live > 0)).sum(axis=1),
        "best that agrees": (agrees * live).max(axis=1) - live.max(),
        "rivals alike": (alike & others).sum(axis=1),
        "larger rivals": (alike & others & (size > size[:, None])).sum(axis=1),
        "behind best of sentence": behind_best(live, sentences),
    }
