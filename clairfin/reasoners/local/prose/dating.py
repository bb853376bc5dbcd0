"""What period a sentence is about, where it does not date the very words in question."""

from collections.abc import Iterator, Sequence

from clairfin.facts.prose.grammar import CLAUSE_BREAK, COMPARISON, pattern
from clairfin.facts.prose.periods import period_mentions
from clairfin.finance.periods import FiscalCalendar, Period, period_fit, shift, with_year
from clairfin.reasoners.local.prose.sentences import Sentence

# How surely words are about the period asked, by what dates them.
OWN_WORDS, SURROUNDINGS, DOCUMENT, UNKNOWN = 1.0, 0.9, 0.7, 0.4
OVERLAPS = 0.6
"""The share of that for a part of the year asked, or the year of a part."""
_COMPARISON = pattern(rf"\b(?:{COMPARISON}|(?:up|down) from)\b")


def timeliness(asked: Period, sentence: Sentence, own_words: Sequence[str] = ()) -> float:
    """By the nearest words that are dated. Zero if those are about another period."""
    source = sentence.paragraph.source
    profile = source.document.profile
    scopes = [
        *((text, OWN_WORDS) for text in own_words),
        *((text, SURROUNDINGS) for text in _around(sentence)),
    ]
    for text, credit in scopes:
        if periods := _periods_of(text, profile.period):
            return credit * max(_fit(asked, period, profile.calendar) for period in periods)
    own = source.own_period
    if own is None or own.year is None:
        return UNKNOWN
    # A report early in a year looks back on the year before.
    looks_back = asked.year == own.year - 1 and not (own.months == 12 and source.document.pages)
    # A bulletin for June is not about April, though both are in its year.
    if asked.year == own.year and asked.months == own.months == 1 and asked.month != own.month:
        return UNKNOWN
    return DOCUMENT if asked.year == own.year else UNKNOWN if looks_back else 0.0


def holds_from(asked: Period, question: str, sentence: Sentence) -> bool:
    """Whether both the question and the sentence count from the period asked: "since", or "above its"."""
    profile = sentence.paragraph.source.document.profile

    def counts_from_it(text: str) -> bool:
        starts = (m.period for m in period_mentions(text, profile.period) if m.base or m.term)
        dated = (_in_its_year(period, profile.period) for period in starts if period)
        return any(period_fit(asked, period, profile.calendar) == "exact" for period in dated)

    return counts_from_it(question) and counts_from_it(sentence.text)


def _around(sentence: Sentence) -> Iterator[str]:
    """The main clauses of the sentence and those before it, nearest first, then what they stand under."""
    paragraph = sentence.paragraph
    earlier = [
        *(paragraph.begun_in.sentences if paragraph.begun_in else ()),
        *paragraph.sentences[: sentence.place],
    ]
    for each in (sentence, *reversed(earlier)):
        cause = next((found for found in CLAUSE_BREAK.finditer(each.text) if found["cause"]), None)
        yield each.text[: cause.start()] if cause else each.text
    yield paragraph.lead_in
    yield from paragraph.passage.headings[-1:]


def _periods_of(text: str, own: Period | None) -> list[Period]:
    """What is compared with a period is about the same period a year on."""
    comparison = _COMPARISON.search(text)
    compared = comparison.start() if comparison and comparison.start() else len(text)
    mentions = [each for each in period_mentions(text, own) if not each.term]
    found = [(_in_its_year(m.period, own), m.base or m.span.start > compared) for m in mentions if m.period]
    dated = [(period, base) for period, base in found if period.year]
    named = [period for period, base in dated if not base]
    return named or [shift(period, years=1) for period, _ in dated if comparison and period.months != 1]


def _in_its_year(period: Period, own: Period | None) -> Period:
    """In a report dated by its month, a bare "January" or "first quarter" is the latest one."""
    return with_year(period, own) if own and own.month and not own.fiscal and not own.day else period


def _fit(asked: Period, found: Period, calendar: FiscalCalendar) -> float:
    if period_fit(asked, found, calendar) != "different":
        return 1.0
    whole = any(period.months == 12 for period in (asked, found))
    return OVERLAPS if whole and asked.year == found.year else 0.0
