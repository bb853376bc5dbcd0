"""A sentence's checks: one for each figure, and one for each direction or comparison.

Its figures, with their roles and periods, are read as a report's are.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from clairfin.documents.model import Passage, Place, Profile
from clairfin.facts.prose.figure_phrases import is_share
from clairfin.facts.prose.grammar import (
    CLAUSE_BREAK,
    CONTRAST,
    FIGURE,
    PERIOD,
    Span,
    clause_spans,
    direction_of,
    movements_in,
    overwrite,
    pattern,
)
from clairfin.facts.prose.hedged_figures import hedges_in
from clairfin.facts.prose.passage_figures import ProseFigure, prose_figures
from clairfin.facts.prose.sentence_periods import Mention, period_mentions
from clairfin.finance.hedges import hedge_before
from clairfin.finance.notation import Notation
from clairfin.finance.period_parser import resolve_relative
from clairfin.finance.periods import Period, length_of, relabelled
from clairfin.finance.quantities import Hedge, Quantity
from clairfin.finance.units import Unit
from clairfin.query import cues
from clairfin.query.model import When
from clairfin.state.verification import Check
from clairfin.verifying.idioms import plainly, without_false_moves
from clairfin.verifying.subjects import subject_in, without_comment
from clairfin.verifying.worded_signs import SIGN_NOUN, moving_as_worded, worded_sign

_MULTIPLES = {"doubled": 100, "tripled": 200, "quadrupled": 300, "halved": -50}
_MULTIPLE = pattern(rf"\b(?:{'|'.join(_MULTIPLES)})\b")
_THAN = pattern(
    r"\b(?:higher|larger|greater|bigger|wider|more|faster|(?P<fall>lower|smaller|narrower|less|slower))\b"
    r"(?P<between>[^,]*?)\bthan\b|\b(?:exceeded|exceeds|surpassed|outpaced|(?P<trails>trailed|lagged))\b"
)
_UNASSERTED = pattern(
    r"\b(?:(?:can)?not|never|neither|nor|no longer|fail\w* to|(?:short|shy) of|missed"
    r"|if|unless|could|might|may(?= [a-z]))\b|n't\b|\?"
)
_PLAN = r"(?:[\w'’-]+ ){0,3}?(?:budget|consensus|plan|target|guidance|forecast|expect|estimate)\w*"
_PAST_A_PLAN = rf"(?:above|below|ahead of|short of|behind|under|over|than|beat|exceeded|topped) {_PLAN}"
_OFF_PLAN = pattern(
    rf"{FIGURE} (?:\w+ )?(?:{_PAST_A_PLAN}|(?:versus|vs\.?|against) {_PLAN}\b(?! of))"
    rf"|\b{_PAST_A_PLAN} by (?:\w+ )?{FIGURE}"
)
"""A gap to a budget or a forecast, which is no change over time."""
_JOINED = pattern(rf"{CONTRAST}|\b(?:and|yet)\b")
_BEFORE_A_NOUN = pattern(r"(?:^|(?<!&)\b(?:the|an?|this|that|of|with|by|on|and|from|in) )$")
_SPAN_OF_TIME = pattern(r"\b(?:over|in|for|within|past|last|next|first|previous|than|after|the|those) $")
_THINGS = re.compile(r" (?!(?:as|was|is|in|of|for|on|at|to)\b)(?:[\w-]+ ){0,2}(?:[a-z]+s|people)\b")
_PAST = pattern(
    r"\b(?:was|were|had|(?<!, )\w+ed|rose|fell|grew|came|stood|hit|made|took|ran|brought|spent|paid|lost)\b"
)
_AHEAD = pattern(
    r"\b(?:is|are|would|should|sees|puts|sets?)\b|"
    + "|".join(cues.BASES[each].pattern for each in ("forecast", "budget", "target", "estimate"))
)
_STEPPED = pattern(rf"{cues.STEPS.pattern}|\b(?:prior|previous|last) (?:quarter|month)\b")
_A_LIMIT = pattern(r"\b(?:of|by|for|with|worth|receive|gets?|pays?|costs?|save|borrow|be) up to $")
_FROM = pattern(r"\b(?:from|versus|vs|against)\b(?: an?)?(?: \w+ of)?\W*$")
_YEARLY = pattern(rf"{cues.YEARLY.pattern}|\b(?:on the year|year (?:earlier|ago|before)|(?:last|prior) year)")
_A_YEAR = pattern(r" (?:(?:a|per|each) (?:year|annum)|annually)\b(?! earlier| ago| before)")
_OF_A_WHOLE = pattern(r"\s*of (?P<whole>.*?)(?:\b(?:c[ao]mes? from|went (?:to|on)|was|were)\b(?P<part>.*))?$")
_IN_THE_QUARTER = pattern(r"\b(?:the|that|those) (?:quarter|three months)\b")
_MOVED_IT = pattern(
    r"\b(?:took|taking|push\w+|pull\w+|lift\w+|dr[oi]v\w+|dragg\w+|sent|brought|bringing|left|leaving)"
    r" (?!in\b|up\b|down\b|to\b)(?P<what>[\w &-]+?)"
    r" (?:(?:up|down) (?:to |by )?|to |at )(?:only |just |about )?$"
)
QUARTER, YEAR = 3, 12


@dataclass(frozen=True)
class Context:
    """What a sentence takes from the draft around it."""

    period: Period | None = None
    """Its heading's, or the draft's."""
    carried: Period | None = None
    """That of an earlier sentence of its paragraph."""
    in_passing: bool = False
    """Whether that sentence did not open the paragraph."""
    subject: str = ""
    notation: Notation = Notation()  # noqa: RUF009  (It is frozen.)


class Sentence:
    def __init__(self, printed: str, context: Context, names: Sequence[str] = ()) -> None:
        """`names` are those of the issuers in it, which may look like figures."""
        self.printed, self.context, self.text = printed, context, plainly(printed)
        named = (rf"(?<![\w$.]){re.escape(name)}(?!\w)" for name in names if any(map(str.isdigit, name)))
        hidden = [Span(*found.span()) for name in named for found in re.finditer(name, self.text)]
        others = (each.figure for each in self._figures(hidden) if not self._is_a_measure(each))
        self.figures = self._figures([*hidden, *(Span(each.start, each.end) for each in others)])
        masked = overwrite(self.text, [Span(f.figure.start, f.figure.end) for f in self.figures], FIGURE)
        self._mentions = [mention for mention in period_mentions(masked, None) if not mention.term]
        self.masked = overwrite(masked, [mention.span for mention in self._mentions], PERIOD)
        self._hedges = hedges_in(self.text, [each.figure for each in self.figures])
        bases = {each.period for each in self.figures if each.role == "base"}
        periods = (m.period for m in self._mentions if not m.base and m.period not in bases)
        self.period = self._dated(next(filter(None, periods), None))

    def _figures(self, hidden: list[Span]) -> tuple[ProseFigure, ...]:
        text = overwrite(without_false_moves(self.text), hidden, "x")
        return prose_figures(Passage("", text, Place()), Profile(notation=self.context.notation))

    def _is_a_measure(self, found: ProseFigure) -> bool:
        """Not so "three reasons" or "over 5 years"."""
        figure = found.figure
        if figure.unit.measure in ("years", "months", "weeks", "hours"):
            return not _SPAN_OF_TIME.search(self.text, 0, figure.start)
        return figure.unit != Unit() or any(map(str.isdigit, self.text[figure.start : figure.end]))

    def checks(self) -> list[Check]:
        """Its figures come first, in their order."""
        checks: list[Check] = []
        for figure in self.figures:
            checks.append(self._of_figure(figure, checks[-1].words if checks else self.context.subject))
        checks += list(self._directions(checks)) if checks else []
        for clause in self._clauses():
            before = [each for each in checks if each.start < clause.end]
            earlier = max(before, key=lambda each: each.start).words if before else self.context.subject
            if multiple := _MULTIPLE.search(self.masked, *clause):
                checks.append(self._multiplied(multiple, clause, earlier))
            elif not any(clause.holds(each.start) for each in checks):
                checks += self._in_words(clause, earlier)
        return checks

    def _clauses(self) -> Iterator[Span]:
        """An "and" opens one only between two assertions: not so in "sales and profit rose"."""
        for start, end in clause_spans(self.masked):
            for joint in _JOINED.finditer(self.masked, start, end):
                said, rest = Span(start, joint.start()), Span(joint.start(), end)
                in_a_list = self._is_a_remark(said) and not said.of(self.masked).endswith(", ")
                if self._asserts(said) and self._asserts(rest) and not in_a_list:
                    yield said
                    start = joint.start()
            yield Span(start, end)

    def _asserts(self, span: Span) -> bool:
        words = span.of(self.masked)
        return bool(
            FIGURE in words or _MULTIPLE.search(words) or _THAN.search(words) or any(self._verbs(span))
        )

    def _is_a_remark(self, clause: Span) -> bool:
        """A cause or an aside, whose "higher prices" are not checked."""
        return bool(CLAUSE_BREAK.match(self.masked, *clause) and not _JOINED.match(self.masked, *clause))

    def _own(self, span: Span) -> Span:
        """The words before a figure, less an earlier clause, as in "profit fell, and sales were"."""
        last = Span(
            max((each.start for each in self._clauses() if span.holds(each.start)), default=span.start),
            span.end,
        )
        words = last.of(self.masked)
        return last if _JOINED.match(words) and _PAST.search(words) and subject_in(words) else span

    def _period_in(self, clause: Span) -> Period | None:
        own = (m.period for m in self._mentions if not m.base and clause.holds(m.span.start))
        return self._dated(next(filter(None, own), None))

    def _dated(self, period: Period | None) -> Period | None:
        """A bare "first half" is of the year in hand."""
        years = (m.period for m in self._mentions if m.period and m.period.year and not m.base)
        anchor = next(years, None) or self.context.carried or self.context.period
        if period is None or period.year or anchor is None:
            return period
        return relabelled(replace(period, year=anchor.year, fiscal=anchor.fiscal and not period.month))

    def _when(self, span: Span, period: Period | None, scope: Span) -> tuple[When, When | None]:
        """Its period, and the one that it may be for instead."""
        carried, around = self.context.carried, self.context.period
        if (not period or length_of(period) == 1) and _IN_THE_QUARTER.search(self.text, *scope):
            quarters = (
                each for each in (self.period, carried, around) if each and length_of(each) == QUARTER
            )
            return next(map(When, quarters), When(months=QUARTER)), None
        parts = (m.period for m in self._mentions if m.period and m.period.quarter and not m.period.year)
        if own := period or self.period:
            # "Fourth-quarter orders fell in 2022" names one period, in two places.
            return When((length_of(own) == YEAR and self._dated(next(parts, None))) or own), None
        when, opening = When(carried or around), self.masked.rfind(FIGURE, 0, span.start) + 1
        if back := [
            m for m in self._mentions if m.relative and not m.base and opening <= m.span.start < span.start
        ]:
            return When(_resolved(back[0], when.period)) if when.period else when.earlier(), None
        if not carried or (around and carried.year == around.year):
            return when, None
        # A look back or ahead in the middle of a paragraph is less likely to govern what follows it.
        return (When(around), when) if around and self.context.in_passing else (when, When(around))

    def _check(self, span: Span, words: str, period: Period | None, scope: Span) -> Check:
        """`scope` has the words that say what it is compared with."""
        (when, or_when), said = self._when(span, period, scope), scope.of(self.text)
        mentions = (m for m in self._mentions if m.base and m.period and scope.holds(m.span.start))
        bases = (self._dated(each.period) for each in mentions)
        base = next((each for each in bases if each != when.period), None)
        others = (m.period.label for m in self._mentions if m.period and m.period not in (when.period, base))
        return Check(
            kind="direction",
            stated=span.of(self.printed).strip(),
            start=span.start,
            end=span.end,
            words="" if _UNASSERTED.search(self.masked, scope.start, span.start) else words,
            hints=" ".join(others) if len(self.figures) == 1 else "",
            when=when,
            or_when=or_when,
            base=base,
            step=True if _STEPPED.search(said) else False if _YEARLY.search(said) else None,
            past=bool(_PAST.search(self.masked)) and not _AHEAD.search(self.masked),
        )

    def _family(self, found: ProseFigure) -> list[ProseFigure]:
        """The figures that describe one metric with it: its level, its change and its base."""
        return [each for each in self.figures if each.family == found.family]

    def _scope(self, start: int, end: int) -> Span:
        clauses = [each for each in clause_spans(self.masked) if each.start < end and start < each.end]
        return Span(clauses[0].start, clauses[-1].end)

    def _of_figure(self, found: ProseFigure, earlier: str) -> Check:
        figure, family = found.figure, self._family(found)
        kin = (each.period for each in family if each.role != "base")
        lead, own = found.name[0].of(self.masked), " ".join(span.of(self.masked) for span in found.name[:2])
        follows = found is not self.figures[0] and found.role != "bound"
        undated = not found.period if found.role == "base" else _FROM.search(lead) and PERIOD not in own
        period = self._dated(found.period or next(filter(None, kin), None))
        words, whole = self._subject(found, earlier)
        scope = self._scope(family[0].figure.start, family[-1].figure.end)
        span = Span(figure.start, figure.end)
        if self.printed[span.start] != self.text[span.start]:
            # A fraction in words is longer than its digits.
            span = Span(span.start, self.text.index(" of ", span.end))
        # Idioms have overwritten "below" and "ahead of", so the printed words are read.
        gaps = _OFF_PLAN.finditer(overwrite(self.printed, [span], FIGURE))
        check = self._check(span, "" if any(gaps) else words, period, scope)
        alike = (each.figure.unit for each in family if each.figure.unit.scale == figure.unit.scale)
        unit = next((each for each in (figure.unit, *alike) if each.measure), figure.unit)
        check = check.but(
            kind="level",
            whole="GDP" if unit.measure == "of GDP" else whole,
            quantity=Quantity(figure.value, unit, hedge=self._hedge(found)),
            counts=not unit.currency and (not unit.scale or bool(_THINGS.match(self.masked, figure.end))),
            basis="" if found.status in ("actual", "provisional") else found.status,
            is_base=follows and bool(undated),
            base=self._dated(next((e.period for e in family if e.role == "base" and e is not found), None))
            or check.base,
        )
        yearly = check.base and is_share(figure) and _A_YEAR.match(self.masked, figure.end)
        if cues.COMPOUNDS.search(words) or (yearly and found.role == "change"):
            check = check.but(compound=True, words=subject_in(cues.COMPOUNDS.sub("", check.words)))
        if found.role == "change" or check.compound:
            after = movements_in(" " * figure.end + self.masked[figure.end :])[:1]
            adjoins = after and after[0].start() == figure.end + 1
            moves = after if adjoins else movements_in(self.masked[: figure.start]) or after
            verb = self.printed[slice(*moves[-1].span())] if moves else ""
            return check.but(kind="change", direction=moving_as_worded(found.direction, verb, words))
        return check.but(direction=-1 if "negative" in own else 0)

    def _hedge(self, found: ProseFigure) -> Hedge | None:
        start, hedged = found.figure.start, self._hedges.get(found.figure.start)
        if hedged and hedged.hedge.words == "up to" and not _A_LIMIT.search(self.text, 0, start):
            return None  # "Backlog up to $4m" says that it rose.
        return hedged.hedge if hedged else Hedge("about") if self.printed[start] != self.text[start] else None

    def _subject(self, found: ProseFigure, earlier: str) -> tuple[str, str]:
        """What a figure measures, and the Y of "X% of Y"."""
        family, whole, parts = self._family(found), "", []
        spans = {*found.name, *(s for each in family[:2] if each.role == "level" for s in each.name)}
        for span in sorted(found.name if found.role == "level" else spans):
            own = self._own(span) if span.end <= found.figure.start else span
            words = own.of(overwrite(self.masked, list(found.foreign), " "))
            owner = next((each for each in self.figures if each.name[1] == span), None)
            words = without_comment(words) if owner or span.start >= found.figure.end else words
            if owner and owner.figure.unit == Unit("percent") and (share := _OF_A_WHOLE.match(words)):
                whole, words = subject_in(share["whole"]) * is_share(found.figure), share["part"] or ""
            # In "to a surplus of X from a deficit of Y", each has its own sign.
            signed = span not in found.name[:2] and any(
                worded_sign(s.of(self.masked)) for s in found.name[:2]
            )
            parts.append(subject_in(SIGN_NOUN.sub("", words) if signed else words))
        if caused := next(
            filter(
                None,
                (
                    _MOVED_IT.search(self.masked, 0, e.figure.start)
                    for e in family
                    if e is found or found.role != "level"
                ),
            ),
            None,
        ):
            parts = [subject_in(caused["what"])]
        subject = " ".join(" ".join(dict.fromkeys(parts)).split())
        if not subject or SIGN_NOUN.fullmatch(subject):
            subject = f"{SIGN_NOUN.sub('', earlier) if subject else earlier} {subject}".strip()
        measure = self.text[found.figure.start : found.figure.end].partition(" per ")[2]
        return f"{subject} per {measure}" if measure and subject else subject, whole

    def _multiplied(self, verb: re.Match[str], clause: Span, earlier: str) -> Check:
        percent, hedged = _MULTIPLES[verb[0].lower()], hedge_before(self.text, verb.start())
        own = "" if FIGURE in clause.of(self.masked) else subject_in(self.masked[clause.start : verb.start()])
        check = self._check(Span(*verb.span()), own or earlier, self._period_in(clause), clause)
        stated = Quantity(Decimal(percent), Unit("percent"), hedge=hedged.hedge if hedged else Hedge("about"))
        return check.but(kind="change", quantity=stated, direction=1 if percent > 0 else -1)

    def _moved(self, check: Check, verb: re.Match[str], direction: int, ends: list[int]) -> Check:
        stated = self.printed[verb.start() : verb.end()].split()[0]
        start = self.printed.index(stated, verb.start())
        check = check.but(
            kind="direction", stated=stated, start=start, end=start + len(stated), quantity=None
        )
        return check.but(direction=moving_as_worded(direction, stated, check.words), ends=ends)

    def _verbs(self, span: Span) -> Iterator[re.Match[str]]:
        for move in movements_in(" " * span.start + span.of(without_false_moves(self.text))):
            is_a_name = move[0].lower() == "growth" or (move.start() and move[0].istitle())
            if not is_a_name and not _BEFORE_A_NOUN.search(self.masked, 0, move.start()):
                yield move

    def _directions(self, checks: list[Check]) -> Iterator[Check]:
        """That it "rose to X" says which way it went. A stated change has said so already."""
        first, last = self.figures[0].figure, self.figures[-1].figure
        than = _THAN.search(self.masked, first.end, last.start) if len(checks) == 2 else None
        if than and {each.kind for each in checks} == {"level"} and last.start not in self._hedges:
            yield self._moved(checks[0], than, _sense(than), [1, 0])
            return
        for at, found in enumerate(self.figures):
            family = self._family(found)
            if found.role != "level" or found.restated or any(each.role == "change" for each in family):
                continue
            bases = [e for e in family if e.role == "base" and is_share(e.figure) == is_share(found.figure)]
            spans = (self._own(found.name[0]), *(Span(found.figure.end, each.figure.start) for each in bases))
            if verb := next((each for span in spans for each in self._verbs(span)), None):
                ends = [*map(self.figures.index, bases[:1]), at]
                yield self._moved(checks[at], verb, direction_of(verb), ends)

    def _in_words(self, clause: Span, earlier: str) -> Iterator[Check]:
        than = _THAN.search(self.masked, *clause)
        verb = than or next(self._verbs(clause), None)
        asserted = self.figures or (
            (self.period or self.context.period) and not _UNASSERTED.search(self.masked)
        )
        if verb is None or not asserted or self._is_a_remark(clause):
            return
        lead = self.masked[clause.start : verb.start()]
        rest = without_comment(self.masked[verb.end() : clause.end])
        if clause.start and not than and not subject_in(lead) and subject_in(rest):
            return  # In "but much lower prices", it is no verb.
        words = subject_in(f"{lead} {(than['between'] or '') if than else rest}") or earlier
        words = "" if _UNASSERTED.search(self.masked, *clause) else words
        check = self._check(Span(*verb.span()), words, self._period_in(clause), clause)
        check = self._moved(check, verb, _sense(than) if than else direction_of(verb), [])
        yield check.but(kind="comparison", other=subject_in(rest)) if than and subject_in(rest) else check


def _sense(than: re.Match[str]) -> int:
    return -1 if than["fall"] or than["trails"] else 1


def _resolved(mention: Mention, anchor: Period | None) -> Period | None:
    return mention.period or (resolve_relative(mention.relative, anchor) if anchor else None)
