"""Gives each figure of a sentence its period. Where the sentence leaves that in doubt, it gives none."""

import re
from dataclasses import dataclass, replace

from clairfin.facts.prose.figure_phrases import Phrase, is_share
from clairfin.facts.prose.grammar import COMPARISON, FIGURE, PERIOD, Span, clause_spans, pattern
from clairfin.finance.period_parser import find_periods, resolve_relative
from clairfin.finance.periods import Period, relabelled, shift, with_year

MONTHS_A_YEAR = 12
_RELATIVE = pattern(
    r"\b(?:(?:a|one|two|three|five|ten) (?:year|quarter|month)s? (?:earlier|ago|before)"
    r"|(?:same|corresponding|comparable) (?:period|month|quarter|half) (?:\w+ ){1,4}?year(?: earlier| ago)?"
    r"|year[- ](?:ago|earlier|before)|(?:prior|previous|preceding)[- ](?:fiscal |financial )?year"
    r"|(?:last|prior|previous|preceding)[- ](?:month|quarter)"
    r"|(?P<from_report>(?:last|this|current|next) (?:fiscal |financial )?year))\b"
)
_SPACER = (
    r"(?:(?:the|that|those|its|their|same|corresponding|comparable|period|level|end|start|beginning|of|in|at"
    r"|as|for|fiscal|years?|ended)[\s-]+)*"
)
_BASE_BEFORE = pattern(rf"\b(?:{COMPARISON}|than|from|since|above|below)\s+{_SPACER}$")
_OVER_BEFORE = pattern(rf"(?:\b(?:over|on))\s+{_SPACER}$")
_BETWEEN_BEFORE = pattern(rf"\bbetween\s+{_SPACER}$")
_TERM_BEFORE = pattern(
    r"\b(?:began|due|expir\w+|matur\w+|until|act|beginning|starting|commencing|effective|after|before"
    r"|prior to)"
    r"(?: (?:in|on|of|at|through|from|between))?\s+$"
)
_NAME_AFTER = pattern(
    r"\s+(?:(?-i:[A-Z])\w+\s+){0,4}(?-i:Plans?|Notes|Act|Program|Facility|Agreement|Bonds)\b"
)
_AUTHOR_BEFORE = re.compile(r"(?:\bet al\.?,? \(?|\([A-Z][\w &]+(?: \(|, ))$")
_COLON = pattern(r"\s*:")
_ONWARDS = pattern(r" onwards?\b")
_LIST_GAP = pattern(rf"\s*(?:,|,? ?(?:and|&))\s*{_SPACER}")
_OF_YEAR = pattern(r"\s+(?:of\s+)?")
_REMARK = pattern(
    r", (?:in line with|the same as|similar to|(?:the|its) \w+est|(?:\w+ ){0,3}(?:above|below))\b"
)
# In "current year losses" the year only says what kind of losses they are.
_NOUN_AFTER = pattern(
    r" (?!(?:and|or|to|in|of|as|at|by|on|for|from|with|was|were|is|are|we|the|due)\b)[a-z]+s?\b"
)
_RESPECTIVELY = pattern(r"\brespective")


@dataclass(frozen=True, slots=True)
class Mention:
    """Words that name a period, outright or by its distance from another."""

    span: Span
    period: Period | None
    relative: str = ""
    """Its words, if it is counted from another period of the sentence."""
    base: bool = False
    """Whether something is compared with it."""
    term: bool = False
    """Whether it is part of a name or a due date, and so dates nothing."""


def period_mentions(sentence: str, own: Period | None) -> list[Mention]:
    """`own` is the period that the document reports on."""
    named = [Mention(Span(found.start, found.end), found.period) for found in find_periods(sentence)]
    for found in _RELATIVE.finditer(sentence):
        span = Span(*found.span())
        if any(each.span.start < span.end and span.start < each.span.end for each in named):
            continue
        if named and found[0].lower() == "current year" and _NOUN_AFTER.match(sentence, span.end):
            continue
        period = _year_from(own, found[0]) if found["from_report"] else None
        named.append(Mention(span, period, "" if period else found[0]))
    return _completed(sentence, sorted(named, key=lambda mention: mention.span))


def _year_from(own: Period | None, words: str) -> Period | None:
    if own is None or own.year is None:
        return None
    return resolve_relative(words, Period("", own.year, own.fiscal, months=12, split=own.split, era=own.era))


def _completed(sentence: str, mentions: list[Mention]) -> list[Mention]:
    """Joins "May of last year" into one mention, and marks bases and terms."""
    done: list[Mention] = []
    for mention in mentions:
        last = done[-1] if done else None
        joined = last and _OF_YEAR.fullmatch(sentence, last.span.end, mention.span.start)
        part, year = last.period if last and joined else None, mention.period
        if last and part and part.year is None and year and not year.month:
            done[-1] = replace(
                last, span=Span(last.span.start, mention.span.end), period=_in_year(part, year)
            )
            continue
        before = sentence[max(0, mention.span.start - 60) : mention.span.start]
        base = _BASE_BEFORE.search(before) or _BETWEEN_BEFORE.search(before)
        base = base or (_OVER_BEFORE.search(before) if mention.relative or last else None)
        base = base or (_COLON.match(sentence, mention.span.end) if before.endswith("(") else None)
        base = None if _ONWARDS.match(sentence, mention.span.end) else base
        term = _TERM_BEFORE.search(before) or _NAME_AFTER.match(sentence, mention.span.end)
        term = term or (_AUTHOR_BEFORE.search(before) if mention.span.of(sentence).isdigit() else None)
        done.append(replace(mention, base=bool(base), term=bool(term)))
    return done


def _in_year(part: Period, year: Period) -> Period:
    return relabelled(replace(part, year=year.year, fiscal=year.fiscal, split=year.split, era=year.era))


def _part_of(part: Period, anchor: Period, is_base: bool) -> Period:
    """A bare quarter or half beside a dated one. A base comes before its level."""
    same_kind = bool(anchor.quarter) == bool(part.quarter) and bool(anchor.half) == bool(part.half)
    if same_kind and is_base:
        return with_year(part, anchor)
    later = same_kind and (part.quarter or part.half or 0) > (anchor.quarter or anchor.half or 0)
    return _in_year(part, anchor) if later else part


class Dating:
    """The periods of one sentence. `masked` has its figures and periods overwritten.

    `today` is the document's month, where a bare "May" is the latest May that it can report.
    """

    def __init__(
        self,
        masked: str,
        phrases: list[Phrase],
        mentions: list[Mention],
        carried: Period | None,
        today: Period | None = None,
    ) -> None:
        self._today = today
        self._masked = masked
        self._phrases = phrases
        self._mentions = [mention for mention in mentions if not mention.term]
        self._carried = None if mentions and not all(m.base for m in mentions) else carried
        self._lists = self._period_lists()

    def main_period(self) -> Period | None:
        """What the sentence as a whole is about, if that is one period."""
        bases = [phrase for phrase in self._phrases if phrase.role == "base"]
        taken = {self._own(phrase) for phrase in bases}
        periods = {m.period for m in self._mentions if not m.base and m not in taken}
        return next(iter(periods)) if len(periods) == 1 else None if periods else self._carried

    def period(self, phrase: Phrase) -> Period | None:
        listed, mention = self._from_list(phrase)
        if not listed:
            mention = self._own(phrase) or self._shared(phrase)
        if mention is None:
            return None if listed or phrase.role == "base" else self._carried
        if mention.period and mention.period.year:
            return self._like_its_level(phrase, mention.period)
        anchor = self._anchor(phrase, self._today if mention.period is None else None)
        if mention.period is None:
            return resolve_relative(mention.relative, anchor) if anchor else None
        if anchor and (mention.period.quarter or mention.period.half):
            return _part_of(mention.period, anchor, phrase.role == "base")
        if not (anchor and anchor.month and mention.period.month) or anchor.fiscal:
            return mention.period
        earlier = phrase.role == "base" or mention.period.month < anchor.month
        return with_year(mention.period, anchor) if earlier else mention.period

    def relative(self, phrase: Phrase) -> str:
        """The words that count its period from another, such as "the previous quarter"."""
        mention = self._own(phrase)
        return mention.relative if mention else ""

    def _like_its_level(self, phrase: Phrase, period: Period) -> Period:
        """In "X in the fourth quarter of 2022 (2021: Y)", Y is a fourth quarter's too."""
        bare = period.label.isdigit() and phrase.role == "base" and self._masked.rfind("(", *phrase.lead) >= 0
        anchor = self._anchor(phrase, None) if bare else None
        if anchor is None or (anchor.year or 0) - (period.year or 0) != 1:
            return period
        return shift(anchor, years=-1) if anchor.months not in (0, MONTHS_A_YEAR) else period

    def _anchor(self, phrase: Phrase, today: Period | None) -> Period | None:
        """The dated period that a relative one is counted from."""
        partners = [each for each in self._phrases if each.root is phrase.root and each.role != "base"]
        mentions = [self._own(each) or self._shared(each) for each in partners if each is not phrase]
        taken = {self._own(each) for each in self._phrases if each is phrase or each.role == "base"}
        mentions = mentions or [m for m in self._mentions if not m.base and m not in taken]
        named = {m.period for m in mentions if m and m.period}
        periods = {period for period in named if period.year}
        if not periods and today:
            periods = {with_year(period, today) for period in named if period.month}
        return periods.pop() if len(periods) == 1 else None if periods else self._carried

    def _period_lists(self) -> list[list[Mention]]:
        lists: list[list[Mention]] = []
        for mention in self._mentions:
            last = lists[-1][-1] if lists else None
            gap = self._masked[last.span.end : mention.span.start] if last else ""
            ranged = last and _BETWEEN_BEFORE.search(self._masked, 0, last.span.start)
            if _LIST_GAP.fullmatch(gap) and not ranged and not self._opens_phrase(mention, gap):
                lists[-1].append(mention)
            else:
                lists.append([mention])
        return [each for each in lists if len(each) > 1]

    def _opens_phrase(self, mention: Mention, gap: str) -> bool:
        """As 2018 does in "X in 2019, and in 2018 Y"."""
        return " in " in gap and any(phrase.lead.holds(mention.span.start) for phrase in self._phrases[1:])

    def _from_list(self, phrase: Phrase) -> tuple[bool, Mention | None]:
        """Whether a list of periods governs the figure, and the member that is its own."""
        own = self._own(phrase)
        holding = [each for each in self._lists if own in each]
        if phrase.listed > 1:
            fitting = [each for each in holding or self._lists if len(each) == phrase.listed]
            if fitting and (holding or own is None or _RESPECTIVELY.search(self._masked)):
                nearest = min(fitting, key=lambda each: abs(each[0].span.start - phrase.figure.start))
                return True, nearest[phrase.place]
        if not holding and (own or not self._lists):
            return False, None
        periods = (holding or self._lists)[0]
        alike = [each for each in self._phrases if is_share(each.figure) == is_share(phrase.figure)]
        if len(alike) == len(periods) and _RESPECTIVELY.search(self._masked):
            return True, periods[alike.index(phrase)]
        return True, None

    def _own(self, phrase: Phrase) -> Mention | None:
        """The period in the figure's own words: the first after it, or else the last before it."""
        after = [m for m in self._mentions if phrase.tail.holds(m.span.start)]
        before = [m for m in self._mentions if phrase.lead.holds(m.span.start)]
        # "(2023: X)" dates X even where the sentence prints no figure for its own year.
        opening = self._masked[: phrase.figure.start].rstrip()
        if keyed := [m for m in self._mentions if m.base and opening[m.span.end :].strip() == ":"]:
            return keyed[0]
        if phrase.role == "base":
            if phrase.head is None:
                before = [m for m in before if m.base]
            return next(iter(after or before[-1:]), None)
        after = [m for m in after if not (m.base or _is_earlier(m, before) or self._is_remote(phrase, m))]
        before = [m for m in before if not m.base]
        aside = self._masked.startswith(", which", phrase.lead.start)
        if before and after and not aside and not self._adjoins(phrase, after[0]):
            return before[-1]
        return next(iter(after or before[-1:]), None)

    def _adjoins(self, phrase: Phrase, mention: Mention) -> bool:
        return len(self._masked[phrase.tail.start : mention.span.start].split()) <= 4

    def _is_remote(self, phrase: Phrase, mention: Mention) -> bool:
        """Whether it dates a remark on the figure, as in "5%, the lowest since the slump of 2009"."""
        return bool(_REMARK.search(self._masked, phrase.tail.start, mention.span.start))

    def _shared(self, phrase: Phrase) -> Mention | None:
        """The period of the figures that it goes with, of its clause, or of the sentence's opening."""
        if phrase.role == "base":
            bases = [m for m in self._mentions if m.base and phrase.clause.holds(m.span.start)]
            return bases[0] if len(bases) == 1 else None
        kin = [each for each in self._phrases if each.root is phrase.root and each.role != "base"]
        later = [each for each in kin if each.figure.start > phrase.figure.start]
        earlier = [each for each in reversed(kin) if each.figure.start < phrase.figure.start]
        restated = bool(later) and later[0].restates
        for each in [*later, *earlier] if restated or phrase.role == "change" else [*earlier, *later]:
            if mention := self._own(each):
                return mention
        taken = {self._own(each) for each in self._phrases if each.role == "base"}
        free = [m for m in self._mentions if not (m.base or m in taken or self._is_remote(phrase, m))]
        first = next(span for span in clause_spans(self._masked) if span.of(self._masked).strip())
        for scope in (phrase.clause, first, self._last_clause(phrase)):
            inside = [m for m in free if scope.holds(m.span.start)]
            if inside:
                return inside[0] if len({m.period for m in inside}) == 1 else None
        return None

    def _last_clause(self, phrase: Phrase) -> Span:
        """In "A was X, while B was Y in May" and "A (X); B (Y) rose in May", May covers both."""
        last = self._phrases[-1].clause
        words = last.of(self._masked)
        parallel = words.lower().startswith(("while", "whereas")) and FIGURE in words
        listed = self._masked.startswith(")", phrase.figure.end) and words.startswith(";")
        return last if (parallel or listed) and PERIOD in words else phrase.clause


def _is_earlier(mention: Mention, others: list[Mention]) -> bool:
    """A relative period after a figure that already has one is what it is compared with."""
    return mention.period is None and any(not other.base for other in others)
