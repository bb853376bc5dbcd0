"""The period that flows to a table from what stands around it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from clairfin.documents.model import Table
from clairfin.documents.sentences import sentence_spans
from clairfin.facts.dating import Surroundings, named_periods
from clairfin.facts.model import Source
from clairfin.finance.period_parser import find_periods, without_base
from clairfin.finance.periods import Period, closing_number, length_of

SENTENCES_OF_A_TITLE = 2
PASSAGES_NEARBY = 3
LONGEST_HEADING = 160
_INTRODUCES = re.compile(r"(?i):$|\b(?:table|below|follow(?:s|ing))\b")
_COMPARATIVE = re.compile(r"\((?:[A-Z][a-z]+ \d\d?, |\d\d? [A-Z][a-z]+ |FY ?)?\d{4} ?[:–—-] ?\D[^()]*\)")
_BEFORE_A_NAME = re.compile(
    r"(?i)\b(?:due|matur\w+|expir\w+|since|after|before|until|beyond|prior to|act|regulations?|rules|code|ASU"
    r"|dated|effective)(?: in| on| from)?,? $"
)
_AFTER_A_NAME = re.compile(
    r"(?: [A-Z][\w-]*){0,4} (?:Plan|Notes?|Act|Program(?:me)?|Scheme|Facility|Agreement)\b"
)
_AN_EVENT = re.compile(
    r"(?i)acqui|purchase (?:price|consideration)|business combination|merger|dispos|divest"
)
"""Such a table is for the day of the deal, in whatever year."""


class Context(NamedTuple):
    periods: tuple[Period, ...]
    """Several leave open which is meant."""
    source: Source


def context_of(table: Table, surroundings: Surroundings) -> Context:
    """The nearest words that name a period decide."""
    own, calendar = surroundings.own_period, surroundings.calendar
    for text, source in _nearest_first(table, surroundings):
        periods = _stated(text)
        if source == "section" and len(periods) == 1:
            # A page's "30 June 2022" or "Annual Report 2022" only repeats which report this is.
            if own and closing_number(periods[0], calendar) == closing_number(own, calendar):
                exact = _is_exact(periods[0]) and periods[0].months
                return Context(tuple(periods), source) if exact else _own(table, surroundings)
            if not _is_exact(periods[0]) and text.strip() != periods[0].label:
                continue
        if periods:
            return Context(tuple(periods), source)
    return _own(table, surroundings)


def _nearest_first(table: Table, surroundings: Surroundings) -> Iterator[tuple[str, Source]]:
    for sentence in _last_sentences(table.caption):
        yield sentence, "title"
    for passage in surroundings.passages_before(table, 1):
        last = "".join(_last_sentences(passage.text)[:1])
        if passage.kind != "heading" and _INTRODUCES.search(last):
            yield last, "text"
    for heading in (*reversed(table.headings), *surroundings.banners(table)):
        if len(heading) <= LONGEST_HEADING:
            yield heading, "section"


def _own(table: Table, surroundings: Surroundings) -> Context:
    """Accounts are about their own period, unless the text nearby speaks of another. Other reports roam."""
    own = surroundings.own_period
    titles = " ".join([table.caption, *table.headings[-1:]])
    if own is None or not surroundings.has_statements or _AN_EVENT.search(titles):
        return Context((), "")
    nearby = [passage.text for passage in surroundings.passages_before(table, PASSAGES_NEARBY)]
    texts = (_COMPARATIVE.sub("", text) for text in (table.caption, table.stub, *nearby))
    years = {own.year, (own.year or 0) - surroundings.calendar.named_for_start}
    others = any(period.year not in years for period in named_periods(texts))
    return Context((), "") if others else Context((own,), "document")


def _last_sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in reversed(sentence_spans(text)[-SENTENCES_OF_A_TITLE:])]


def _stated(text: str) -> list[Period]:
    """The periods that a text gives to figures. The year in "2019 Plan" or "due 2030" names a thing."""
    text = without_base(_COMPARATIVE.sub("", text))
    found = [
        mention.period
        for mention in find_periods(text)
        if mention.period.year
        and not _BEFORE_A_NAME.search(text, 0, mention.start)
        and not (_AFTER_A_NAME.match(text, mention.end) and not _is_exact(mention.period))
    ]
    return _finest(list({replace(period, label=""): period for period in found}.values()))


def _finest(periods: Sequence[Period]) -> list[Period]:
    """Beside "first quarter 2025", "2025" adds nothing, and nor does the last day of "the year ended"."""
    exact = {period.year for period in periods if _is_exact(period)}
    ends = {(period.year, period.month, period.day) for period in periods if period.day and period.months}
    return [
        period
        for period in periods
        if (_is_exact(period) or period.year not in exact)
        and (period.months or (period.year, period.month, period.day) not in ends)
    ]


def _is_exact(period: Period) -> bool:
    return bool(period.month) or length_of(period) != 12
