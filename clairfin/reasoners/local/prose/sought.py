"""What a figure in prose must be to serve as an operand, and how well one fits that in all but its name."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from clairfin.documents.model import Status
from clairfin.documents.prose.figures import ProseFigure
from clairfin.documents.prose.grammar import FALL, MOVEMENT, RISE, direction_of, movements_in, pattern
from clairfin.documents.prose.phrases import is_share
from clairfin.finance.periods import period_fit, shift
from clairfin.reasoners.local.choosing import term_of
from clairfin.reasoners.local.expressions import Term
from clairfin.reasoners.local.prose.asking import LOOKS_AHEAD
from clairfin.reasoners.local.prose.dating import DOCUMENT, OVERLAPS, timeliness
from clairfin.reasoners.local.prose.sentences import Sentence
from clairfin.state.claims import Claim, Operand

Kind = Literal["", "percent", "amount", "money", "count", "duration"]
Printed = Literal["percent", "money", "scaled", "plain", "duration"]

AHEAD = frozenset({"budget", "target", "forecast"})
_CHANGE = pattern(
    rf"^(?:the )?(?:(?:net|total|percent(?:age)?) )?(?:(?P<fall>{FALL})|{RISE}|change) (?:in|of|from) "
    r"|\b(?P<growth>growth)(?: rate)?\b"
)
_SHARE = pattern(r"(?<!market )(?<!per )\b(?:share|proportion|weight)\b(?![ -](?:price|based|repurchase))")
_STATUS_CUES: dict[Status, str] = {
    "budget": r"\bbudgeted\b|\bbudget (?:for|estimate)",
    "target": r"(?<!of its )(?<!of the )\b(?:target(?:ed)?|goal|objective)\b",
    "forecast": LOOKS_AHEAD.pattern,
    "estimate": r"\bestimat",
}
_KIND_CUES: dict[Kind, str] = {
    "percent": r"%|\bper ?cent|\b(?:rate|margin|proportion|inflation|yield|ownership|stake|weight)\b"
    r"|\bwhat (?:was the )?share\b|(?<!per )\bshare of\b|\bhow fast\b",
    "duration": r"\bhow long\b|\b(?:duration|useful li[fv]es?|(?:what|remaining|amortization) period)\b",
    "count": r"\bhow many\b(?! (?:dollars|euros|pounds|[mb]illions?|thousands?|times))"
    r"|(?:^|\b(?:is|was|are|were) the (?:\w+ ){0,2})number of\b",
    "": r"\b(?:ratio|index|multiple)\b",
    "money": r"\b(?:amount|expenses?|costs?|revenues?|sales|income|value|cash|price|dollars|spend|invest)\b",
    "amount": r"^how much (?:was|were|is|are)\b",
}
# How well a printed figure answers for each kind. One that is left out cannot.
_KIND_FIT: dict[Kind, dict[Printed, float]] = {
    "": {"percent": 0.9, "money": 1.0, "scaled": 0.9, "plain": 0.7, "duration": 0.4},
    "amount": {"money": 1.0, "scaled": 0.9, "plain": 0.7},
    "money": {"percent": 0.2, "money": 1.0, "scaled": 0.8, "plain": 0.4},
    "percent": {"percent": 1.0, "money": 0.1, "plain": 0.3},
    "count": {"scaled": 1.0, "plain": 1.0, "duration": 0.4},
    "duration": {"duration": 1.0},
}
_PAST = pattern(r"\b(?:was|were|did|had|actual(?:ly)?)\b")
_DURATION = pattern(r"[ -](?:year|month|week|day)s?\b")
SMALL_COUNT = 20


@dataclass(frozen=True)
class Sought:
    operand: Operand
    question: str
    topic: str
    years_back: int
    """For an operand with no period, how far before the document's own it lies."""
    over_time: bool
    """Whether it is wanted for every period that is given."""
    change: bool
    fall: bool
    """Whether the size of a fall is asked for, which is then positive."""
    growth: bool
    kind: Kind
    status: Status

    def period_fit(self, stated: ProseFigure, sentence: Sentence) -> float:
        source, asked, found = sentence.paragraph.source, self.operand.period, stated.period
        own = source.own_period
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
            implied = 0.0 if stated.role == "base" else timeliness(asked, sentence)
            return min(implied, DOCUMENT + 0.1) if implied >= DOCUMENT else implied / 2
        fits = period_fit(asked, found, source.document.profile.calendar)
        if fits == "unknown":
            return OVERLAPS if found.year in (None, asked.year) else 0.0
        return {"exact": 1.0, "compatible": 0.95, "different": 0.0}[fits]

    def basis_fit(self, stated: ProseFigure, sentence: Sentence, name: str) -> float:
        """By its role, its unit and its status."""
        return (
            self._role_fit(stated, name)
            * self._kind_fit(stated, sentence)
            * self._status_fit(stated, sentence)
        )

    def _role_fit(self, stated: ProseFigure, name: str) -> float:
        if stated.role == "bound":
            return 0.3
        if not self.change:
            return 1.0 if stated.role != "change" else 0.8 if MOVEMENT.search(self.topic) else 0.0
        if self.growth and "growth" in name.split() and is_share(stated.figure):
            return 1.0 if stated.figure.unit.scale == "percent" else 0.0
        if stated.role != "change" or (self.fall and stated.direction > 0):
            return 0.0
        # "Rose by $4 million, or 8%" is first of all an amount.
        return 0.85 if is_share(stated.figure) and self.kind != "percent" else 1.0

    def _kind_fit(self, stated: ProseFigure, sentence: Sentence) -> float:
        figure, text = stated.figure, sentence.paragraph.text
        unit = figure.unit
        printed: Printed = "money" if unit.currency else "scaled" if unit.scale else "plain"
        if is_share(figure):
            printed = "percent"
        elif _DURATION.match(f" {unit.measure}") or _DURATION.match(text, figure.end):
            printed = "duration"
        elif printed == "plain" and self.kind != "count" and figure.value in range(SMALL_COUNT):
            return 0.0
        if printed == "percent" and self.kind != "percent" and text.startswith(" of ", figure.end):
            return 0.0
        if self.change and printed == "percent" and self.kind != "percent":
            return _KIND_FIT[""][printed]
        if self.kind == "count" and printed == "plain" and 0 < figure.value < 1:
            return 0.0
        return _KIND_FIT[self.kind].get(printed, 0.0)

    def _status_fit(self, stated: ProseFigure, sentence: Sentence) -> float:
        if self.status == stated.status:
            return 1.0
        if self.status == "actual":
            # An undated "will" may state a standing rule or estimate.
            standing = stated.status == "forecast" and not stated.period and not _PAST.search(self.question)
            return 0.95 if stated.status not in AHEAD or self.kind == "duration" else 0.7 if standing else 0.0
        if pattern(_STATUS_CUES[self.status]).search(sentence.text) and stated.role != "base":
            return 0.85
        return 0.7 if stated.status in AHEAD | {"estimate"} and self.status != "target" else 0.0


def sought_for(operand: Operand, claim: Claim) -> Sought:
    term = term_of(operand, claim)
    change = _CHANGE.search(operand.metric)
    growth = bool(change and (change["growth"] or change[0].lower().startswith("growth")))
    # Only a plain lookup can take its unit and basis from the question as a whole.
    looked_up = any(each.formulas == [operand.name] for each in claim.approaches)
    words = claim.text if looked_up else f"{operand.metric} {term.moment.status}"
    statuses: Iterator[Status] = (name for name, cue in _STATUS_CUES.items() if pattern(cue).search(words))
    topic, kind = _CHANGE.sub(" ", operand.metric), "percent" if growth else _kind(term, words)
    directions = set(map(direction_of, movements_in(claim.text)))
    return Sought(
        operand=operand,
        question=claim.text,
        topic=_SHARE.sub(" ", topic) if kind == "percent" else topic,
        years_back=0 if operand.period else term.moment.back,
        over_time=term.spread == "periods",
        change=bool(change),
        fall=bool(change and change["fall"]) or (looked_up and directions == {-1}),
        growth=growth,
        kind=kind,
        status=next(statuses, "actual"),
    )


def _kind(term: Term, words: str) -> Kind:
    kinds: list[Kind] = [kind for kind, cue in _KIND_CUES.items() if pattern(cue).search(words)]
    kind: Kind = kinds[0] if kinds else ""
    if term.kind in ("count", "percent"):
        return "count" if "count" in (term.kind, kind) else "percent"
    return "amount" if term.kind == "amount" and kind in ("", "percent") else kind
