"""Replaces each period and issuer in a question with one character, so that the grammar sees its shape."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from clairfin.finance.period_parser import find_periods, resolve_relative
from clairfin.finance.periods import FiscalCalendar, Period, periods_between, shift, time_order
from clairfin.library import Entry
from clairfin.reasoners.local.expressions import Kind, Moment, Spread
from clairfin.reasoners.local.parsing.issuers import each_issuer, find_issuers

_FIRST_PERIOD, _FIRST_ISSUER, _MOST_MARKS = 0xE000, 0xE100, 0x100
PERIOD, ISSUER, MARK = "[\ue000-\ue0ff]", "[\ue100-\ue1ff]", "[\ue000-\ue1ff]"

# In order of precedence: a "revised estimate" is revised.
_STATUSES = {
    "revised": r"revised",
    "target": r"target(?:s|ed|ing)?",
    "budget": r"budget(?:ed|s)?(?! (?:deficit|surplus|balance))",
    "forecast": r"forecasts?|forecast(?:ed|ing)|project(?:ed|ions?)|projects?(?= (?:for|in)\b)|guidance",
    "provisional": r"provisional",
    "estimate": r"estimate[ds]?|expect(?:s|ed)?",
    "outturn": r"actual(?:ly)?|outturn",
}
_STATUS = re.compile("|".join(rf"\b(?P<{name}>{words})\b" for name, words in _STATUSES.items()), re.I)
_CLAUSE_BREAK = re.compile(r"\b(?:than|over|compared|versus|vs|against|and|short of|from)\b", re.I)
_PAST = re.compile(r"\b(?:was|were|did|had)\b", re.I)
_RANGE = re.compile(
    rf"{PERIOD}\s*(?:[-–]|to|through|until)\s*(?:\w+ ){{0,2}}{PERIOD}"
    rf"|between (?:\w+ ){{0,2}}{PERIOD} and (?:\w+ ){{0,2}}{PERIOD}",
    re.I,
)
_SINCE = re.compile(rf"\bsince (?:\w+ ){{0,2}}{PERIOD}", re.I)
# "Fell short of the original budget" compares one period on two bases.
_FIRST_BUDGET = re.compile(
    r"\bthe (?:original(?:ly)?|initial) (?:budget(?:ed)?|estimate|target)\b(?! (?:for|of|in))"
)
_SAME_PART = re.compile(r"\b(?:same|corresponding) (?:period|months?|quarter|half)(?: of| in)? $", re.I)
_RELATIVE = re.compile(
    r"\b(?:(?:the )?(?:same|corresponding) (?:period|quarter|months?|half) (?:of |in )?)?"
    r"(?:(?:the |a )?(?:last|prior|previous|preceding) (?:fiscal |financial )?(?:year|quarter|month)"
    r"|(?:a|one|the) (?:year|quarter|month) (?:earlier|ago|before))\b(?!['-]| of\b)",
    re.I,
)
_COMPARING = re.compile(r"\b(?:over|from|than|with|to|versus|vs\.?|against|on|since|and) (?:in )?$", re.I)
_EVERY_ISSUER = re.compile(
    r"\b(?:which|each|every|both|all|the two) (?:of )?(?:the |these )?(?:compan(?:y|ies)|issuers?|firms?)\b",
    re.I,
)
_BASES = {1: "month-on-month", 3: "quarter-on-quarter", 12: "year-on-year"}
_OWNING = re.compile(r"(?:,? (?:Inc|Corp|Corporation|Company|Co|Ltd|plc)\b\.?)?(?:'s?(?!\w))?")


@dataclass(frozen=True)
class Scope:
    """What a phrase takes from the question around it."""

    moments: tuple[Moment, ...] = ()
    ranged: bool = False
    """Whether two moments are the ends of a run."""
    since: bool = False
    """Whether its one moment is where a change starts."""
    status: str = ""
    issuers: tuple[tuple[str, ...], ...] = ((),)
    hints: str = ""
    kind: Kind = ""
    spread: Spread = ""
    category: str = ""
    currency: str = ""
    in_points: bool = False
    """Whether the answer is wanted in percentage or basis points."""

    def at(self, *moments: Moment) -> "Scope":
        return replace(self, moments=moments, ranged=False, since=False)

    def hinted(self, words: str) -> "Scope":
        return replace(self, hints=f"{self.hints} {words}".strip())

    def of_kind(self, kind: Kind) -> "Scope":
        return replace(self, kind=kind)

    def spread_over(self, spread: Spread, category: str = "") -> "Scope":
        return replace(self, spread=spread, category=category)


class Marks:
    """The periods and issuers of one question."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        self.calendar = entries[0].profile.calendar if entries else FiscalCalendar()
        self._moments: list[Moment] = []
        self._issuers: list[tuple[str, ...]] = []
        self._words: dict[str, str] = {}

    def mark(self, text: str) -> str:
        text = self._mark_periods(self._mark_issuers(re.sub(MARK, " ", text)))
        return _FIRST_BUDGET.sub(self._mark_budget, _RELATIVE.sub(self._mark_relative, text))

    def issuer_in(self, text: str) -> str:
        """The first issuer that a text names, as it names it."""
        return next((text[each.start : each.end] for each in find_issuers(text, self._entries)), "")

    def spelled(self, text: str) -> str:
        """A marked text in the question's own words again."""
        return re.sub(MARK, lambda mark: self._words[mark[0]], text)

    def said(self, moment: Moment) -> str:
        """The question's words for a moment."""
        marks = (chr(_FIRST_PERIOD + at) for at, each in enumerate(self._moments) if each == moment)
        return next((self._words[mark] for mark in marks), "")

    def scope_of(self, text: str, hints: str) -> Scope:
        status = _status_in(text) or ("actual" if _PAST.search(text) else "")
        scope = self.within(text, Scope(status=status, hints=hints))
        if len(scope.moments) > 1 and any(moment.status == status for moment in scope.moments):
            # The word belongs to one of the periods, and says nothing of the others.
            scope = replace(scope, status="")
        if (
            _EVERY_ISSUER.search(text)
            and scope.issuers == ((),)
            and len(every := each_issuer(self._entries)) > 1
        ):
            return replace(scope, issuers=every)
        return scope

    def within(self, phrase: str, outer: Scope) -> Scope:
        """A phrase's own periods and issuers take the place of those around it."""
        moments = [self._moments[ord(mark) - _FIRST_PERIOD] for mark in re.findall(PERIOD, phrase)]
        issuers = [self._issuers[ord(mark) - _FIRST_ISSUER] for mark in re.findall(ISSUER, phrase)]
        if moments:
            outer = replace(outer, moments=tuple(dict.fromkeys(moments)), ranged=bool(_RANGE.search(phrase)))
            outer = replace(outer, since=len(moments) == 1 and bool(_SINCE.search(phrase)))
        return replace(outer, issuers=tuple(dict.fromkeys(issuers))) if issuers else outer

    def in_time_order(self, moments: Sequence[Moment]) -> list[Moment]:
        def order(moment: Moment) -> tuple[int, int]:
            end = time_order(moment.period, self.calendar)[0] if moment.period else 0
            return end - 12 * moment.back, moment.status == "revised"

        return sorted(moments, key=order)

    def base_of(self, scope: Scope) -> str | None:
        """The base of a rate that sets the last moment against the first. None if no report prints one."""
        if len(scope.moments) < 2:
            return None if scope.since else ""
        first, *_, last = self.in_time_order(scope.moments)
        if len(scope.moments) > 2 or last.back:
            return None
        if first.back == 1 and first.period == last.period:
            return "year-on-year"
        if not (first.period and last.period):
            return None
        months = time_order(last.period, self.calendar)[0] - time_order(first.period, self.calendar)[0]
        alike = first.period.months == last.period.months
        return _BASES.get(months) if alike and months in (last.period.months, 12) else None

    def run_of(self, scope: Scope) -> tuple[Moment, ...]:
        """The scope's moments, with those between the ends of a range."""
        periods = [moment.period for moment in scope.moments if moment.period and not moment.back]
        if not scope.ranged or len(periods) != 2 or len(scope.moments) != 2:
            return scope.moments
        between = periods_between(periods[0], periods[1], self.calendar)
        return tuple(Moment(period, status=scope.moments[0].status) for period in between)

    def _mark_issuers(self, text: str) -> str:
        for mention in reversed(find_issuers(text, self._entries)[:_MOST_MARKS]):
            owning = _OWNING.match(text, mention.end)
            end = owning.end() if owning else mention.end
            mark = chr(_FIRST_ISSUER + len(self._issuers) % _MOST_MARKS)
            self._issuers.append(tuple(entry.id for entry in self._entries if entry.id in mention.ids))
            self._words[mark] = text[mention.start : end]
            text = f"{text[: mention.start]}{mark}{text[end:]}"
        return text

    def _mark_periods(self, text: str) -> str:
        mentions = [m for m in find_periods(text) if not _is_a_label(m.period)][:_MOST_MARKS]
        marked, position, previous = "", 0, None
        for mention, following in zip(mentions, [*mentions[1:], None], strict=False):
            before, period = text[position : mention.start], mention.period
            after = text[mention.end : following.start if following else None]
            if previous and (same := _SAME_PART.search(before)):
                before, period = before[: same.start()], _same_part(previous, period)
            near = [*_CLAUSE_BREAK.split(before)[-1].split()[-5:], *_CLAUSE_BREAK.split(after)[0].split()[:1]]
            status = period.mark or _status_in(" ".join(near))
            marked += before + self._new_period(
                Moment(period, status=status), text[mention.start : mention.end]
            )
            position, previous = mention.end, period
        return marked + text[position:]

    def _mark_relative(self, match: re.Match[str]) -> str:
        """A period such as "a year earlier" counts from the one that the question names, or the report's."""
        named = [self._moments[ord(mark) - _FIRST_PERIOD] for mark in re.findall(PERIOD, match.string)]
        if not _COMPARING.search(match.string, 0, match.start()):
            return match[0] if named or not match[0].lower().startswith("last") else ""
        anchor = named[0].period if named else None
        if match[0].lower().endswith("year") or "year " in match[0].lower() or anchor is None:
            earlier = self._new_period(Moment(anchor, back=1), match[0])
            return earlier if named else f"{earlier} {self._new_period(Moment(), '')}"
        return self._new_period(Moment(resolve_relative(match[0], anchor, self.calendar)), match[0])

    def _mark_budget(self, match: re.Match[str]) -> str:
        named = re.findall(PERIOD, match.string)
        period = self._moments[ord(named[0]) - _FIRST_PERIOD].period if len(named) == 1 else None
        return self._new_period(Moment(period, status="budget"), match[0]) if period else match[0]

    def _new_period(self, moment: Moment, words: str) -> str:
        mark = chr(_FIRST_PERIOD + len(self._moments) % _MOST_MARKS)
        self._moments.append(moment)
        self._words[mark] = words
        return mark


def _is_a_label(period: Period) -> bool:
    """In "outstanding at 1 April", a day with no year names a row."""
    return period.year is None and period.day is not None and not period.months


def _same_part(model: Period, year: Period) -> Period:
    return shift(model, years=year.year - model.year) if year.year and model.year else year


def _status_in(text: str) -> str:
    found = {match.lastgroup for match in _STATUS.finditer(text)}
    return next((status for status in _STATUSES if status in found), "")


_TIME_WORD = (
    r"(?:for|in|during|at|on|as|of|over|across|between|from|to|since|through|and|or|versus|vs|compared|with"
    r"|against|than|relative|the|both|fiscal|financial|calendar|years?|periods?|FYs?"
    r"|(?:four )?quarters|ended|ending)"
)
_TIME_PHRASE = re.compile(
    rf"(?:\b{_TIME_WORD}\b\.?\s*|[-–,]\s*)*{MARK}(?:'s)?(?: (?:period|year[- ]end|close)\b)?"
    r"|\b(?:across|over|for|between|in) (?:(?:all|the|both|last|past) )+(?:\w+[ -])?(?:years?|FYs|periods)"
    r"(?: period)?\b(?! end)|\b(?:that|this) (?:year|quarter|month)\b",
    re.I,
)
_PADDING = re.compile(
    r"\b(?:respective(?:ly)?|altogether|in total|on average"
    r"|in chronological order|roughly|approximately|its|their|our"
    r"|(?:for |of )?(?:each|both|all|the two) compan(?:y|ies)(?:'s?)?"
    r"|(?:the )?(?:company|group|country|firm)'s)\b|[\"“”?]|(?<!\w)'|(?<!s)'(?!\w)",
    re.I,
)
_JOINING = (
    r"(?:the|an?|of|in|for|at|on|to|from|by|between|and|or|as|is|was|were|are|that|with|during"
    r"|did|does|has|have)"
)
_LOOSE_ENDS = re.compile(rf"^(?:{_JOINING}(?![\w&-])|[\s,:;.-])+|(?:(?<![\w&-]){_JOINING}|[\s,:;-])+$", re.I)


@lru_cache(maxsize=4096)
def metric_in(phrase: str) -> str:
    """A phrase without its periods, issuers and loose ends."""
    words = " ".join(_PADDING.sub(" ", _TIME_PHRASE.sub(" ", phrase)).split())
    return _LOOSE_ENDS.sub("", words.rstrip("."))


def undated(phrase: str) -> str:
    return " ".join([metric_in(phrase), *re.findall(ISSUER, phrase)])
