"""Puts one character in place of each period and issuer in a question, so that it can be cut anywhere."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from clairfin.finance.number_words import SMALL_NUMBERS
from clairfin.finance.period_parser import find_periods
from clairfin.finance.periods import FiscalCalendar, Period, periods_between, relabelled, shift, time_order
from clairfin.finance.relative import Present
from clairfin.finance.terms import STOP_WORDS
from clairfin.query.cues import TO_DATE, cue
from clairfin.query.model import When

IssuerFinder = Callable[[str], Sequence[tuple[int, int, tuple[str, ...]]]]
"""The start and end of each issuer's name in a text, with the ids of that issuer's documents."""

_FIRST_TIME, _FIRST_ISSUER = 0xE000, 0xF000
TIME, ISSUER = "[\ue000-\uefff]", "[\uf000-\uf8ff]"
_MARK = re.compile(f"{TIME}|{ISSUER}")
MOST_PERIODS_LISTED = 12
_CLOSING_DAYS = (1, 28, 29, 30, 31)
_LENGTHS = {"year": 12, "fy": 12, "half": 6, "quarter": 3, "qtr": 3, "month": 1}
_UNIT = r"(?:(?:fiscal|financial|full|reported|reporting) )?(?P<unit>year|fy|half|quarter|qtr|month|period)"
_LATEST = cue(
    rf"(?:latest|most recent|current|this|past|last) {_UNIT}(?:[ -]end)?(?! end(?:ed|ing))(?! of \w+ ?\d)",
    r"latest|most recent(?:ly)?",
)
_BEFORE = cue(
    r"(?:(?:same|corresponding|comparable) \w+ (?:of |in )?(?:the |a |one )?)?(?:(?:prior|previous"
    rf"|preceding)[ -]{_UNIT}"
    r"(?:[ -](?:end|period|quarter))?|(?:a |one |the )?(?P<before>year|quarter|month)[ -](?:earlier"
    r"|before|ago)(?: period| quarter)?)",
    r"(?:same|corresponding|comparable) \w+ (?:of |in )?last year|PY|pcp",
)
_RECENT_YEARS = cue(
    r"(?:(?:last|past|latest) )?(?P<count>[2-9]|10"
    rf"|{'|'.join(w for w, n in SMALL_NUMBERS.items() if 1 < n <= 10)})"
    r"[ -](?:fiscal )?(?:years?|yrs?)(?: period)?"
)
_RANGE = re.compile(rf"{TIME}\s*(?P<link>[-–—]|to|through|thru|until|and)\s*(?:the )?{TIME}", re.IGNORECASE)
_LEADS_TO_MARK = re.compile(
    r"(?:\b(?:in|for|at|on|of|as|during|from|to|between|over|by|the|years?|fiscal|ended|ending|period"
    r"|and)\s+)*"
    rf"(?:{TIME}|{ISSUER})(?:'s?\b|'(?= ))?",
    re.IGNORECASE,
)
_MONTH_COMPARED = re.compile(
    r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*(?= (?:vs\.?|versus) )"
)
_COMPARED = re.compile(r"(?i)\b(?:from|than|vs\.?|versus|with|to|over|on|against|and|or)(?: \w+){0,2} $")
_DOCUMENT_NAMED = re.compile(
    r"(?i)\s+(?:\w+\s+){0,2}(?:review|report|filing|release|deck|meeting|minutes|10-?[KQ])\b"
)


class Marks:
    def __init__(self, find_issuers: IssuerFinder, present: Present) -> None:
        self._find_issuers, self.present = find_issuers, present
        self._whens: dict[str, When] = {}
        self._documents: dict[str, tuple[str, ...]] = {}
        self._printed: dict[str, str] = {}

    def mark(self, text: str) -> str:
        text = TO_DATE.sub(lambda found: "TTM" if found["trailing"] else "YTD", _MARK.sub(" ", text))
        for start, end, documents in reversed(self._find_issuers(text)):
            mark = chr(_FIRST_ISSUER + len(self._documents))
            self._documents[mark], self._printed[mark] = documents, text[start:end]
            text = text[:start] + mark + text[end:]
        text = _MONTH_COMPARED.sub(lambda found: found[0].title(), text)
        mentions = find_periods(text)
        figures = [m for m in mentions if not _DOCUMENT_NAMED.match(text, m.end)] or mentions
        anchor = next((m.period for m in figures if m.period.year), None)
        for mention in reversed(mentions):
            printed = text[mention.start : mention.end]
            when = When(_as_typed(mention.period, anchor))
            mark = self._time(when, printed) if mention in figures else " "
            if mention in figures and " to " in printed and re.search(r"(?i)\bfrom $", text[: mention.start]):
                months = [self._time(When(month), month.label) for month in _ends(mention.period)]
                mark = " to ".join(months) or mark
            text = text[: mention.start] + mark + text[mention.end :]
        return self._mark_relatives(text)

    def _mark_relatives(self, text: str) -> str:
        dated = self.whens(text)

        def latest(found: re.Match[str]) -> str:
            if not dated and "YTD" in text and found[0].lower().startswith("last"):
                return self._time(When(back=1), found[0])
            if not dated:
                return self._time(When(months=_LENGTHS.get((found["unit"] or "").lower())), found[0])
            if found[0].lower() == "last year" and dated[0].period and not dated[0].period.year:
                self._whens[re.findall(TIME, text)[0]] = dated[0].earlier()
            elif found[0].lower() == "last year":
                return self._time(dated[0].earlier(), found[0])
            return " "

        def before(found: re.Match[str]) -> str:
            anchor = next(iter(self.whens(text)), When())
            # Beside a date, "prior year" that is not compared with is a part of a name, as in a tax note.
            if dated and found["unit"] and (len(dated) > 1 or not _COMPARED.search(text, 0, found.start())):
                return found[0]
            months = _LENGTHS.get((found["unit"] or found["before"] or "year").lower())
            if months == _LENGTHS["year"]:
                return self._time(anchor.earlier(), found[0])
            if anchor.period and anchor.period.year and anchor.period.months == months:
                unit = "month" if months == 1 else "quarter"
                return f"{self._time(When(shift(anchor.period, steps=-1)), found[0])} {unit}-on-{unit}"
            return self._time(replace(anchor, step=True, months=months), found[0])

        text = _LATEST.sub(latest, text) if not re.search(r"(?i)same \w+ (?:of |in )?last", text) else text
        return _BEFORE.sub(before, text)

    def _time(self, when: When, printed: str) -> str:
        mark = chr(_FIRST_TIME + len(self._whens))
        self._whens[mark], self._printed[mark] = when, printed
        return mark

    def whens(self, text: str) -> list[When]:
        return list(dict.fromkeys(self._whens[mark] for mark in re.findall(TIME, text)))

    def run(self, text: str) -> list[When]:
        """Every period of a range, or of "the last three years". Empty if the text has neither."""
        whens, link, recent = self.whens(text), _RANGE.search(text), _RECENT_YEARS.search(text)
        if recent and len(whens) < 2:
            count = SMALL_NUMBERS.get(recent["count"].lower()) or int(recent["count"])
            return [(whens or [When()])[0].earlier(years) for years in reversed(range(count))]
        periods = [when.period for when in whens if when.period]
        if link is None or len(periods) != 2 or (link["link"] == "and" and "between" not in text.lower()):
            return []
        return [When(period) for period in periods_between(periods[0], periods[1])]

    def documents(self, text: str) -> tuple[str, ...]:
        return tuple(id for mark in re.findall(ISSUER, text) for id in self._documents[mark])

    def issuers(self, text: str) -> str:
        return " ".join(self._printed[mark] for mark in re.findall(ISSUER, text))

    def as_words(self, text: str, kept: When | None) -> str:
        """With every period but one taken as a part of a name."""
        return re.sub(TIME, lambda m: m[0] if self._whens[m[0]] == kept else self._printed[m[0]], text)


def words_of(text: str) -> str:
    """A marked text's own words, without the small ones at its ends."""
    words = re.sub(r"[?:;]|,(?!\d{3})|\(\s*\)|\.(?= |$)", " ", _LEADS_TO_MARK.sub(" ", text)).split()
    telling = [at for at, word in enumerate(words) if _is_telling(word)]
    return " ".join(words[telling[0] : telling[-1] + 1]) if telling else ""


def without_runs(text: str) -> str:
    return _RECENT_YEARS.sub(" ", text)


def in_time_order(whens: Sequence[When]) -> list[When]:
    def order(when: When) -> tuple[int, ...]:
        place = time_order(when.period, FiscalCalendar()) if when.period else (10**6, 0, 0)
        return place[0] - 12 * when.back - when.step, *place[1:]

    return sorted(whens, key=order)


def _is_telling(word: str) -> bool:
    plain = word.lower().removesuffix("'s")
    return (plain not in STOP_WORDS or word in ("US", "IT")) and any(
        each.isalnum() or each == "%" for each in word
    )


def _ends(months: Period) -> list[Period]:
    """ "From February to April" compares two months, where "in February to April" is one period."""
    if (
        not (months.month and months.months)
        or months.day
        or len(mentioned := months.label.split(" to ")) != 2
    ):
        return []
    last = relabelled(replace(months, months=1))
    return (
        [shift(last, steps=1 - months.months), last]
        if mentioned[0].isalpha() and "month" not in mentioned[0]
        else []
    )


def _as_typed(period: Period, anchor: Period | None) -> Period:
    """People type "Dec 25" for December 2025, and give a year once for all the dates of a question."""
    if period.year is None and period.day and period.day not in _CLOSING_DAYS and anchor is None:
        return relabelled(Period("", 2000 + period.day, month=period.month, months=period.months or 1))
    if period.year is None and anchor and (period.month or period.quarter or period.half):
        return relabelled(replace(period, year=anchor.year, fiscal=anchor.fiscal and not period.month))
    return period
