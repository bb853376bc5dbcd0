"""The period that a document reports on."""

import re
from collections.abc import Sequence
from dataclasses import replace

from clairfin.finance.period_parser import find_periods
from clairfin.finance.periods import FiscalCalendar, Period, relabelled, time_order

OPENING_PASSAGES = 25

_FILED_FOR = re.compile(
    r"(?:for the (?:fiscal )?(year|quarter)(?:ly period)? ended|date of report[^:]{0,50}):? *(.{6,22})", re.I
)
_LOOKS_AHEAD = re.compile(
    r"(?:[;,]| and) (?:provides|raises|issues|updates|reaffirms|lowers|initiates|introduces|confirms)\b.*",
    re.I,
)
_SERIAL = re.compile(
    r"\b(?:volume|vol\.|no\.|issue|number) *[\d/.-]+|©.*|\bact,? (?:of )?\d{4}", re.IGNORECASE
)
_ENDED = re.compile(r"\bended\b", re.IGNORECASE)


def reported_period(
    title: str, lines: Sequence[str], front: Sequence[str], running: Sequence[str], *, filing: bool
) -> Period | None:
    """The one that a filing or the title names, else one on the cover. The date of issue comes last."""
    if filing and (period := _filed_for(" ".join(front[:OPENING_PASSAGES]))):
        return period
    cover = [period for line in lines if (period := _named_in(line))]
    ended = [
        mention.period
        for text in front[:OPENING_PASSAGES]
        if _ENDED.search(text)
        for mention in find_periods(text)
        if mention.period.year and mention.period.day and mention.period.months
    ]
    titled = _named_in(title)
    if titled and _is_bare_year(titled):
        # "Annual Report 2024" says less than "for the year ended 30 June 2024".
        titled = next((p for p in ended if p.months == 12 and p.year == titled.year), titled)
    spans = [period for period in cover if (period.months or 0) > 1 and not _is_bare_year(period)]
    in_margins = [period for text in running[:3] if (period := _named_in(text))]
    return titled or next(iter([*spans, *ended, *cover, *in_margins]), None)


def _is_bare_year(period: Period) -> bool:
    return not (period.fiscal or period.month or period.quarter or period.half)


def _filed_for(cover: str) -> Period | None:
    for match in _FILED_FOR.finditer(cover):
        for mention in find_periods(match[2])[:1]:
            if mention.period.year and mention.period.day:
                months = {"year": 12, "quarter": 3, "": 0}[(match[1] or "").lower()]
                return relabelled(replace(mention.period, months=months))
    return None


def _named_in(text: str) -> Period | None:
    """The last of a range of years. "Results and outlook for 2025" is not about 2025."""
    text = _SERIAL.sub(" ", _LOOKS_AHEAD.sub("", text))
    mentions = [mention for mention in find_periods(text) if mention.period.year]
    if len(mentions) > 1 and text[mentions[0].end : mentions[1].start].strip() in ("-", "–", "—", "to"):
        return max((m.period for m in mentions[:2]), key=lambda period: time_order(period, FiscalCalendar()))
    return mentions[0].period if mentions else None
