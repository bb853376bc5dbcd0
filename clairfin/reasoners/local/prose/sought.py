"""What a figure in prose must be to serve as an operand, and how well one fits that in all but its name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Literal

from clairfin.audit.period_check import asked_periods
from clairfin.documents.model import Status
from clairfin.facts.prose.figures import ProseFigure
from clairfin.facts.prose.grammar import (
    FALL,
    MOVEMENT,
    RISE,
    ROUGHLY,
    direction_of,
    movements_in,
    pattern,
)
from clairfin.facts.prose.phrases import is_share
from clairfin.finance.periods import Period, period_fit, shift
from clairfin.reasoners.local.choosing import term_of
from clairfin.reasoners.local.expressions import Term
from clairfin.reasoners.local.lexicon import stems
from clairfin.reasoners.local.prose.asking import LOOKS_AHEAD, read_question
from clairfin.reasoners.local.prose.dating import DOCUMENT, OVERLAPS, holds_from, timeliness
from clairfin.reasoners.local.prose.sentences import Sentence, years_in
from clairfin.reasoners.local.prose.words import stems_of, tokens, word_lists
from clairfin.state.claims import STATED, Claim, Operand

Kind = Literal["", "percent", "amount", "money", "count", "duration"]
Printed = Literal["percent", "money", "scaled", "plain", "duration"]

AHEAD = frozenset({"budget", "target", "forecast"})
_CHANGE = pattern(
    rf"^(?:the )?(?:(?:net|total|percent(?:age)?) )?(?:(?P<fall>{FALL})|{RISE}|change) (?:in|of|from) "
    r"|\b(?P<growth>growth)(?: rate)?\b"
)
_SHARE = pattern(r"(?<!market )(?<!per )\b(?:share|proportion)\b(?![ -](?:price|based|repurchase))")
_STATUS_CUES: dict[Status, str] = {
    "budget": r"\bbudgeted\b|\bbudget (?:for|estimate)",
    "target": r"(?<!of its )(?<!of the )\b(?:target(?:ed|s)?|goal|objective|aim(?:s|ing)?)\b",
    "forecast": LOOKS_AHEAD.pattern,
    "estimate": r"\bestimat",
}
_KIND_CUES: dict[Kind, str] = {
    "percent": r"%|\bper ?cent|\bbasis points|\b(?:rate|margin|proportion|inflation|yield|ownership)\b"
    r"|\b(?:stake|weight)\b|\bwhat (?:was the )?share\b|(?<!per )\bshare of\b|\bhow fast\b"
    r"|\b(?:relative to|as a \w+ of) (?:its )?GDP\b",
    "duration": r"\bhow long\b|\b(?:duration|interval|useful li[fv]es?"
    r"|(?:what|remaining|amortization) period)\b",
    "count": r"\bhow many\b(?! (?:dollars|euros|pounds|[mb]illions?|thousands?|times))"
    r"|(?:^|\b(?:is|was|are|were) the (?:\w+ ){0,2})number of\b",
    "": r"\b(?:ratio|index|multiple|relative to)\b|^how much of\b",
    "amount": r"\bamount\b|^how much (?:was|were)\b(?!.* (?:up|down)\b)",
    "money": r"\b(?:expenses?|costs?|revenues?|sales|income|value|cash|price|dollars|spend|invest)\b",
}
# How well a printed figure answers for each kind. One that is left out cannot.
_KIND_FIT: dict[Kind, dict[Printed, float]] = {
    "": {"percent": 0.9, "money": 1.0, "scaled": 0.9, "plain": 0.7, "duration": 0.2},
    "amount": {"money": 1.0, "scaled": 0.9, "plain": 0.7},
    "money": {"percent": 0.2, "money": 1.0, "scaled": 0.8, "plain": 0.4},
    "percent": {"percent": 1.0, "money": 0.1, "plain": 0.3},
    "count": {"scaled": 1.0, "plain": 1.0, "duration": 0.4},
    "duration": {"duration": 1.0},
}
POINTS = ("percentage point", "basis point")
_BY = pattern(rf"\bby {ROUGHLY}$")
_MOVES = pattern(
    r"\b(?:did|does|do|will|would|could|to)\b.*\b(?:lift|boost|add|raise|lower|lose|shed|gain|push"
    r"|pull|trim|save|contribute|subtract|knock|take off)\b"
)
_PAST = pattern(r"\b(?:was|were|did|had|actual(?:ly)?)\b")
_DURATION = pattern(r"[ -](?:year|month|week|day)s?\b")
_GAP = pattern(
    r"^by (?:\w+ )?(?:how|what)\b|\bhow (?:far|fast|quickly)\b"
    r"|\bhow (?:much|many \w+) (?:more|less|\w+er)\b"
)
_RATE = pattern(r"\b(?:inflation|growth|growing|rising|pace|rise|increase|appreciation|depreciation)\b")
_RATE_NAMED = pattern(r"\b(?:growth|inflation|(?:month|year|annual) change)\b")
_MONTHLY = pattern(
    r"\b(?:(month|quarter)[- ](?:on|to|over)[- ]\1|[mq][-/]?o?[-/][mq]|on the (?:month|quarter)(?! of)"
    r"|(?:from|on|to|with|than) the previous (?:month|quarter))\b"
)
_YEARLY = pattern(
    r"\b(?:year[- ](?:on|to|over)[- ]year|y[-/]?o?[-/]?y|point[- ]to[- ]point|(?:12|twelve)[- ]months?"
    r"|year (?:earlier|ago|before)|the year to|annual (?:inflation|rate))\b"
)
_WHAT_DOES = pattern(r"what do(?:es)? ")
_DIFFERENCE = pattern(r"\b(?:than|points|exceed|outpace)\b")
_A_UNIT = re.compile(r" (?:[A-Z]{2,3}|times|per)\b")
_FORESEES = pattern(
    r"\b(?:would|could|should|shall|envisag\w+|assum\w+|scenario|seen|sees|plan\w*|intend\w*)\b"
)
_SHARE_OF = pattern(r"(?:how much|what (?:share|proportion|part)) of\b")
_OF_A_WHOLE = pattern(r"^how much of\b|\brelative to\b")
_COUNTED = pattern(r"\b(?:how many|number of) ")
SMALL_COUNT = 20
LONGEST_COUNTED = 3
UNSURE_ROLE, UNLIKELY_ROLE = 0.6, 0.3


@dataclass(frozen=True)
class Sought:
    operand: Operand
    question: str
    topic: str
    years_back: int
    """For an operand with no period, how far before the document's own it lies."""
    over_time: bool
    """Whether it is wanted for every period that is given."""
    compared_with: tuple[Period, ...]
    """The other periods for which the claim wants the same metric."""
    change: bool
    fall: bool
    """Whether the size of a fall is asked for, which is then positive."""
    growth: bool
    gap: bool
    """Whether the question asks "by how much", which its operand need not say."""
    shifts: bool
    """Whether it asks what something added or took away."""
    kind: Kind
    status: Status

    def fits(self, stated: ProseFigure, sentence: Sentence, name: str) -> dict[str, float]:
        """Each from 1, down to 0 for a figure that cannot answer."""
        return {
            "period": self._period_fit(stated, sentence),
            "role": self._role_fit(stated, sentence, name) * self._base_fit(sentence),
            "kind": self._kind_fit(stated, sentence),
            "status": self._status_fit(stated, sentence),
        }

    @cached_property
    def may_be_words(self) -> bool:
        """Whether nothing in the question says that it wants a figure."""
        ask = read_question(self.question)
        measured = bool(ask.periods) or not word_lists().measures.isdisjoint(stems(ask.focus or ask.topic))
        return ask.want not in ("amount", "duration", "fact") and (
            not measured or bool(_WHAT_DOES.match(self.question))
        )

    @cached_property
    def counted(self) -> frozenset[str]:
        """The stems of "cargo ships" in "how many cargo ships were sold"."""
        found = _COUNTED.search(self.question) if self.kind == "count" else None
        noun = takewhile(lambda token: token.nominal, tokens(self.question[found.end() :]) if found else ())
        return stems_of(list(noun)[:LONGEST_COUNTED])

    def _base_fit(self, sentence: Sentence) -> float:
        """A change on the month before is not one on the year before."""
        asked = _MONTHLY.search(self.question), _YEARLY.search(self.question)
        paragraph = sentence.paragraph
        texts = (sentence.text, paragraph.text[: sentence.span.start], *paragraph.passage.headings[-1:])
        marks = ((_MONTHLY.search(text), _YEARLY.search(text)) for text in texts)
        monthly, yearly = next(filter(any, marks), (None, None))
        if asked[0] and not asked[1]:
            return 1.0 if monthly else 0.0 if yearly else UNLIKELY_ROLE
        return 0.0 if asked[1] and not asked[0] and monthly and not yearly else 1.0

    def _period_fit(self, stated: ProseFigure, sentence: Sentence) -> float:
        source, asked, found = sentence.paragraph.source, self.operand.period, stated.period
        own = source.own_period
        if (
            self.operand.name == STATED
            and len(years := {each.year for each in asked_periods(self.question)}) > 1
        ):
            # One figure answers for several years only if its sentence is about them all.
            return float(years <= years_in(sentence.text) and stated.role != "base")
        if self.years_back:
            if own is None or found is None:
                return 0.0
            asked = shift(own, years=-self.years_back)
        if self.over_time and asked is None:
            return 1.0 if found else 0.0
        if asked is None:
            earlier = bool(found and found.year and own and own.year and found.year < own.year)
            return 0.5 if stated.role == "base" else 0.8 if earlier else 1.0
        if found is None:
            return self._undated_fit(asked, stated, sentence)
        fits = period_fit(asked, found, source.document.profile.calendar)
        if fits == "different" and _is_a_yearly_rate(stated, asked):
            return 0.9
        if fits == "unknown" and found.year is None and own and own.year == asked.year:
            return 0.9
        if fits == "unknown":
            return OVERLAPS if found.year in (None, asked.year) else 0.0
        return {"exact": 1.0, "compatible": 0.95, "different": 0.0}[fits]

    def _undated_fit(self, asked: Period, stated: ProseFigure, sentence: Sentence) -> float:
        """An undated figure takes the period around it. It never serves for two that are compared."""
        if holds_from(asked, self.question, sentence):
            return DOCUMENT
        implied = 0.0 if stated.role == "base" else timeliness(asked, sentence)
        if any(timeliness(other, sentence) >= implied for other in self.compared_with):
            return 0.0
        if implied >= DOCUMENT:
            return min(implied, DOCUMENT + 0.1)
        return 0.0 if asked.months == 1 else implied / 2

    def _role_fit(self, stated: ProseFigure, sentence: Sentence, name: str) -> float:
        if stated.role == "bound":
            return 0.3
        if not self.change and not self.gap:
            return self._level_fit(stated)
        if self.growth and _RATE_NAMED.search(name) and is_share(stated.figure):
            return 1.0 if stated.figure.unit.scale == "percent" else UNSURE_ROLE * self.shifts
        if stated.role != "change":
            return self._unmarked_change_fit(stated, sentence)
        if self.fall and stated.direction > 0:
            return 0.0
        # "Rose by $4 million, or 8%" is first of all an amount.
        return 0.85 if is_share(stated.figure) and self.kind != "percent" else 1.0

    def _level_fit(self, stated: ProseFigure) -> float:
        """Inflation and growth are levels that a sentence may give as a change: "prices rose 3%"."""
        if stated.role != "change":
            return 1.0
        if is_share(stated.figure) and _RATE.search(self.topic):
            return 0.9 if stated.figure.unit.scale == "percent" else UNSURE_ROLE
        return 0.8 if MOVEMENT.search(self.topic) or self.shifts else 0.0

    def _unmarked_change_fit(self, stated: ProseFigure, sentence: Sentence) -> float:
        """Points are always a difference. "Prices rose: tea (4%), rice (9%)" lists changes too."""
        figure, text = stated.figure, sentence.paragraph.text
        if figure.unit.scale in POINTS or _BY.search(text, 0, figure.start):
            return 0.9
        listed = is_share(figure) and text.endswith("(", 0, figure.start) and not stated.restated
        if listed and MOVEMENT.search(text, sentence.span.start, figure.start):
            return 0.8
        compares = self.change or _DIFFERENCE.search(self.question)
        return 0.0 if compares or stated.direction else UNLIKELY_ROLE

    def _kind_fit(self, stated: ProseFigure, sentence: Sentence) -> float:
        figure, text = stated.figure, sentence.paragraph.text
        unit = figure.unit
        printed: Printed = "money" if unit.currency else "scaled" if unit.scale else "plain"
        if is_share(figure):
            printed = "percent"
        elif _DURATION.match(f" {unit.measure}") or _DURATION.match(text, figure.end):
            printed = "duration"
            if not self.counted.isdisjoint(stems(text[figure.start : figure.end + len(" months")])):
                return 1.0
        elif printed == "plain" and self.kind != "count" and figure.value in range(SMALL_COUNT):
            return UNLIKELY_ROLE if unit.measure or _A_UNIT.match(text, figure.end) else 0.0
        if printed == "percent" and self.kind != "percent" and text.startswith(" of ", figure.end):
            return 0.0 if self.kind else 1.0 if _OF_A_WHOLE.search(self.question) else UNLIKELY_ROLE
        if (self.change or self.gap) and printed == "percent" and self.kind != "percent":
            return _KIND_FIT[""][printed]
        if self.kind == "count" and printed == "plain" and 0 < figure.value < 1:
            return 0.0
        return _KIND_FIT[self.kind].get(printed, 0.0)

    def _status_fit(self, stated: ProseFigure, sentence: Sentence) -> float:
        if self.status == stated.status:
            return 1.0
        if self.status == "actual":
            # An undated "will" may state a standing rule, and a year to come can only be foreseen.
            to_come = _is_to_come(self.operand.period, sentence)
            standing = (to_come or not stated.period) and not _PAST.search(self.question)
            return 0.95 if stated.status not in AHEAD or self.kind == "duration" else 0.7 if standing else 0.0
        if pattern(_STATUS_CUES[self.status]).search(sentence.text) and stated.role != "base":
            return 0.85
        if self.status == "estimate":
            return 0.7
        if stated.status in AHEAD | {"estimate"}:
            return 0.7 if self.status != "target" else UNLIKELY_ROLE
        foreseen = _is_to_come(stated.period, sentence) or _FORESEES.search(sentence.text)
        return UNSURE_ROLE if foreseen and stated.role != "base" else 0.0


def _is_to_come(period: Period | None, sentence: Sentence) -> bool:
    own = sentence.paragraph.source.own_period
    return bool(period and own and own.year and (period.year or 0) > own.year)


def _is_a_yearly_rate(stated: ProseFigure, asked: Period) -> bool:
    """The rate for May and the rate over the twelve months to May are one figure."""
    found = stated.period
    if found is None or stated.figure.unit.scale != "percent" or not found.month:
        return False
    return (found.year, found.month) == (asked.year, asked.month) and {found.months, asked.months} == {1, 12}


def sought_for(operand: Operand, claim: Claim) -> Sought:
    term = term_of(operand, claim)
    # In "how much of the growth did X explain", growth is only the whole.
    change = None if _SHARE_OF.match(claim.text) else _CHANGE.search(operand.metric)
    growth = bool(change and (change["growth"] or change[0].lower().startswith("growth")))
    # Only a plain lookup can take its unit and basis from the question as a whole.
    looked_up = any(each.formulas == [operand.name] for each in claim.approaches)
    words = claim.text if looked_up else f"{operand.metric} {term.moment.status}"
    statuses: Iterator[Status] = (name for name, cue in _STATUS_CUES.items() if pattern(cue).search(words))
    topic = _CHANGE.sub(" ", operand.metric) if change else operand.metric
    kind = "percent" if growth else _kind(term, words)
    directions = set(map(direction_of, movements_in(claim.text)))
    return Sought(
        operand=operand,
        question=claim.text,
        topic=_SHARE.sub(" ", topic) if kind == "percent" else topic,
        years_back=0 if operand.period else term.moment.back,
        over_time=term.spread == "periods",
        compared_with=tuple(
            other.period
            for other in claim.operands
            if other.metric == operand.metric and other.period and other.period != operand.period
        ),
        change=bool(change),
        fall=bool(change and change["fall"]) or (looked_up and directions == {-1}),
        growth=growth,
        gap=looked_up and bool(_GAP.search(claim.text)) and not growth,
        shifts=looked_up and bool(_MOVES.search(claim.text)),
        kind=kind,
        status=next(statuses, "actual"),
    )


def _kind(term: Term, words: str) -> Kind:
    kinds: list[Kind] = [kind for kind, cue in _KIND_CUES.items() if pattern(cue).search(words)]
    kind: Kind = kinds[0] if kinds else ""
    if term.kind in ("count", "percent"):
        return "count" if "count" in (term.kind, kind) else "percent"
    return "amount" if term.kind == "amount" and kind in ("", "percent") else kind
