"""The period that flows to a table from what stands around it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from clairfin.documents.model import Table
from clairfin.documents.sentences import sentence_spans
from clairfin.facts.dating import Surroundings, named_periods
from clairfin.facts.model import Source
from clairfin.finance.number_words import SMALL_NUMBERS
from clairfin.finance.period_parser import TO_DATE, TRAILING, find_periods, without_base
from clairfin.finance.periods import Period, closing_number, length_of

SENTENCES_OF_A_TITLE = 2
PASSAGES_NEARBY = 3
PASSAGES_OF_A_SECTION = 10
YEARS_COMPARED = 3
LONGEST_HEADING = 160
_INTRODUCES = re.compile(r"(?i):$|\b(?:table|below|follow(?:s|ing))\b")
_NUMBERED = re.compile(r"\b(?:Table|TABLE) [\dIVX]")
_HEADS_THE_PAGE = re.compile(
    r"(?i)\bnotes to (?:the )?(?:\w+ ){0,3}(?:statements|accounts)\b(?!.*\b(?:as (?:of|at)|during) )"
)
_AS_AT = re.compile(r"\b[Aa]s (?:at|of) \w")
_COMPARATIVE = re.compile(r"\((?:[A-Z][a-z]+ \d\d?, |\d\d? [A-Z][a-z]+ |FY ?)?\d{4} ?[:–—-] ?\D[^()]*\)")
_BEFORE_A_NAME = re.compile(
    r"(?i)\b(?:due|matur\w+|expir\w+|since|after|before|until|beyond|prior to|act|regulations?|rules|code|ASU"
    r"|dated|effective|began|commenced)(?: in| on| from)?,? $"
)
_BEFORE_A_BASE = re.compile(r"(?i)\b(?:compared (?:with|to)|versus|vs\.?|relative to)(?: the)? $")
_AFTER_A_NAME = re.compile(
    r"(?: [A-Z][\w-]*){0,4} (?:Plan|Notes?|Act|Program(?:me)?|Scheme|Facility|Agreement)\b"
)
_ANOTHER_YEAR = re.compile(
    r"(?i)\bfor (?:the )?(?:prior|previous|preceding|last|next|coming) (?:fiscal |financial )?year\b"
)
_OF_MONTHS = re.compile(r"(?i)\b(?:for|during|in) the (?:first )?(three|six|nine)[ -]months?\b")
_OF_ITS_OWN_DAY = re.compile(
    r"(?i)acqui|purchase (?:price|consideration)|business combination|merger|dispos|divest|assumptions"
    r"|(?:largest|top \w+|substantial|major|principal|distribution of|security) \w*holder|\bexhibit"
)
"""A deal, a grant or a register of shareholders is for a day of its own, in whatever year."""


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
        if own and surroundings.has_statements and any(_is_history(each, own) for each in periods):
            return Context((own, *periods), source)
        if periods:
            return Context(tuple(periods), source)
    return _own(table, surroundings)


def _nearest_first(table: Table, surroundings: Surroundings) -> Iterator[tuple[str, Source]]:
    for sentence in _last_sentences(table.caption):
        numbered = _NUMBERED.search(sentence)
        if numbered and _stated(title := sentence[numbered.start() :]):
            yield title, "title"  # What stands before a table's number is the page's.
        yield sentence, "section" if _HEADS_THE_PAGE.search(sentence) else "title"
    for passage in surroundings.passages_before(table, 1):
        last = "".join(_last_sentences(passage.text)[:1])
        if passage.kind != "heading" and _INTRODUCES.search(last):
            yield last, "text"
    # A month in a running header is that of publication.
    banners = (text for text in surroundings.banners(table) if any(p.months != 1 for p in _stated(text)))
    for heading in (*reversed(table.headings), *banners):
        if len(heading) <= LONGEST_HEADING:
            yield heading, "section"


def _own(table: Table, surroundings: Surroundings) -> Context:
    """Accounts are about their own period, unless the text nearby speaks of another. Other reports roam."""
    own = surroundings.own_period
    titles = " ".join([table.caption, *table.headings[-1:]])
    if own is None or not surroundings.has_statements or _OF_ITS_OWN_DAY.search(titles):
        return Context((), "")
    if any(_is_of_another_span(title, own) for title in _last_sentences(table.caption)[:1]):
        return Context((), "")
    nearby = [passage.text for passage in surroundings.passages_before(table, PASSAGES_NEARBY)]
    texts = (_COMPARATIVE.sub("", text) for text in (table.caption, table.stub, *nearby))
    years = {own.year, (own.year or 0) - surroundings.calendar.named_for_start}
    others = any(period.year not in years for period in named_periods(texts))
    last = closing_number(own, surroundings.calendar)
    section = (passage.text for passage in surroundings.passages_before(table, PASSAGES_OF_A_SECTION))
    days = (period for text in section if _AS_AT.search(text) for period in _stated(text) if period.day)
    later = any(closing_number(day, surroundings.calendar) > last for day in days)
    return Context((), "") if others or later else Context((own,), "document")


def _is_of_another_span(title: str, own: Period) -> bool:
    """With no year, "fourth quarter results" and "for the prior year" still rule out the report's period."""
    lengths = {length_of(m.period) for m in find_periods(title) if m.period.quarter or m.period.half}
    lengths.update(SMALL_NUMBERS[count.lower()] for count in _OF_MONTHS.findall(title))
    running = length_of(own) != 12 and (TO_DATE.search(title) or TRAILING.search(title))
    return bool(lengths - {length_of(own)} or running or _ANOTHER_YEAR.search(title))


def _last_sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in reversed(sentence_spans(text)[-SENTENCES_OF_A_TITLE:])]


def _stated(text: str) -> list[Period]:
    """The periods that a text gives to figures. The year in "2019 Plan" or "due 2030" names a thing."""
    text = without_base(_COMPARATIVE.sub("", text))
    found = [
        mention
        for mention in find_periods(text)
        if mention.period.year
        and not _BEFORE_A_NAME.search(text, 0, mention.start)
        and not (_AFTER_A_NAME.match(text, mention.end) and not _is_exact(mention.period))
    ]
    if all(_BEFORE_A_BASE.search(text, 0, mention.start) for mention in found):
        return []  # "Compared with 2023" alone does not say what is compared.
    return _finest(list({replace(each.period, label=""): each.period for each in found}.values()))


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


def _is_history(period: Period, own: Period) -> bool:
    """In accounts, a day long past is when something began, and not what a table reports on."""
    return bool(period.day) and not period.months and (own.year or 0) - (period.year or 0) > YEARS_COMPARED


def _is_exact(period: Period) -> bool:
    return bool(period.month) or length_of(period) != 12
