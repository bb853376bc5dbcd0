"""Turns one sentence into checks: one for each figure, and one for each direction or comparison."""

import re
from dataclasses import dataclass, replace

from clairfin.documents.model import Passage, Place, Profile
from clairfin.documents.prose.figures import ProseFigure, prose_figures
from clairfin.documents.prose.grammar import (
    FIGURE,
    PERIOD,
    Span,
    clause_spans,
    direction_of,
    movements_in,
    overwrite,
    pattern,
)
from clairfin.documents.prose.periods import Mention, period_mentions
from clairfin.drafts import questions
from clairfin.drafts.questions import Topic
from clairfin.drafts.signs import moving_as_worded
from clairfin.drafts.subjects import subject_in, without_comment
from clairfin.drafts.wording import hedge_before, plainly
from clairfin.finance.period_parser import resolve_relative
from clairfin.finance.periods import Period, shift
from clairfin.finance.quantities import Quantity
from clairfin.finance.units import Unit
from clairfin.state.verification import Check

_DURATIONS = ("years", "months", "weeks", "hours")
_WHOLE = pattern(r"\s*of (?:all |the |its )*")
_YEARLY = pattern(r"\b(?:year[- ]o(?:n|ver)[- ]year|y-?o-?y|y/y|on the year|annual(?:ly)?)\b")
_SEQUENTIAL = pattern(
    r"\b(?:(?:month|quarter)[- ]o(?:n|ver)[- ](?:month|quarter)|sequentially|[mq]-?o-?[mq])\b"
)
_THAN = pattern(
    r"\b(?:(?P<rise>higher|larger|greater|bigger|more|faster)|(?P<fall>lower|smaller|less|slower))\b"
    r"(?P<between>[^,]*?)\bthan\b|\b(?P<beats>exceeded|exceeds|outstripped|surpassed|outpaced|topped)\b"
)
_DENIED = pattern(r"\b(?:not|never|no|neither|if|unless|could|might|may(?= [a-z])|would)\b|n't\b|\?")
_NOUN = pattern(r"\b(?:the|an?|this|that|of|with|by|on|to|and) $")


@dataclass(frozen=True)
class Context:
    """What a sentence takes from those before it."""

    subject: str = ""
    period: Period | None = None
    issuer: str = ""


class Sentence:
    def __init__(self, text: str, context: Context) -> None:
        self._text, self._context = plainly(text), context
        found = prose_figures(Passage("", self._text, Place()), Profile())
        self._figures = [figure for figure in found if self._is_a_measure(figure)]
        masked = overwrite(self._text, [Span(f.figure.start, f.figure.end) for f in self._figures], FIGURE)
        self._mentions = [mention for mention in period_mentions(masked, None) if not mention.term]
        self._masked = overwrite(masked, [mention.span for mention in self._mentions], PERIOD)
        self._clauses = clause_spans(self._masked)

    def checks(self) -> list[Check]:
        checks = [self._figure_check(figure) for figure in self._figures]
        checks += [check for figure in self._figures if (check := self._direction_check(figure))]
        if not self._figures and (check := self._check_in_words()):
            checks.append(check)
        return checks

    def context(self) -> Context:
        """What the next sentence takes from this one."""
        subject = self._subject(self._figures[0]) if self._figures else self._context.subject
        return replace(self._context, subject=subject, period=self._main_period())

    def _is_a_measure(self, found: ProseFigure) -> bool:
        """ "Three reasons" and "over 5 years" are not."""
        figure = found.figure
        spelled = not any(letter.isdigit() for letter in self._text[figure.start : figure.end])
        return figure.unit.measure not in _DURATIONS and not (spelled and figure.unit == Unit())

    def _family(self, figure: ProseFigure) -> list[ProseFigure]:
        return [each for each in self._figures if each.family == figure.family]

    def _tail(self, figure: ProseFigure) -> str:
        return without_comment(figure.name[1].of(self._masked))

    def _whole(self, figure: ProseFigure) -> str:
        """The Y of "X% of Y"."""
        is_share = figure.figure.unit == Unit("percent") and figure.role != "change"
        return subject_in(self._tail(figure)) if is_share and _WHOLE.match(self._tail(figure)) else ""

    def _subject(self, figure: ProseFigure) -> str:
        masked = overwrite(self._masked, list(figure.foreign), " ")
        tails = {each.name[1]: each for each in self._figures}
        spans = set(figure.name)
        if figure.role != "level":
            spans |= {span for each in self._family(figure)[:2] if each.role == "level" for span in each.name}
        parts = [
            without_comment(span.of(masked)) if span in tails else span.of(masked)
            for span in sorted(spans)
            if not (span in tails and self._whole(tails[span]))
        ]
        subject = " ".join(dict.fromkeys(filter(None, map(subject_in, parts))))
        earlier = [each for each in self._figures if each.figure.start < figure.figure.start]
        return subject or (self._subject(earlier[-1]) if earlier else self._opening(figure))

    def _opening(self, figure: ProseFigure) -> str:
        return subject_in(figure.opening.of(self._masked)) or self._context.subject

    def _main_period(self) -> Period | None:
        dated = [f.period for f in self._figures if f.period and f.role != "base"]
        earlier = [f.period for f in self._figures if f.period and f.role == "base"]
        named = [m.period for m in self._mentions if m.period and not m.base and m.period not in earlier]
        carried = [self._context.period] if self._context.period not in (None, *earlier) else []
        return next(iter(dated or named or carried), None)

    def _period(self, figure: ProseFigure) -> Period | None:
        kin = (each.period for each in self._family(figure) if each.role != "base")
        return figure.period or next(filter(None, kin), None) or self._main_period()

    def _bases(self, period: Period | None, scope: Span) -> list[Period | None]:
        """The periods that a change may be counted from. None is a year earlier."""
        named = [m for m in self._mentions if (m.base or m.relative) and scope.holds(m.span.start)]
        if named and (base := _resolved(named[0], period)) and base != period:
            return [base]
        part_of_a_year = period is not None and (period.quarter or (period.month and not period.day))
        if period is None or not part_of_a_year or _YEARLY.search(self._text):
            return [None]
        before = shift(period, steps=-1)
        if _SEQUENTIAL.search(self._text):
            return [before]
        return (
            [None, before] if period.months in (0, 1, None) and before != shift(period, years=-1) else [None]
        )

    def _bases_of(self, figure: ProseFigure) -> list[Period | None]:
        family = self._family(figure)
        if dated := [each.period for each in family if each.role == "base" and each.period]:
            return [dated[0]]
        clauses = [c for c in self._clauses if any(c.holds(each.figure.start) for each in family)]
        return self._bases(self._period(figure), Span(clauses[0].start, clauses[-1].end))

    def _topic(self, figure: ProseFigure) -> Topic:
        return Topic(self._subject(figure), self._period(figure), figure.status, self._context.issuer)

    def _figure_check(self, found: ProseFigure) -> Check:
        figure, topic = found.figure, self._topic(found)
        check = Check(
            kind="level",
            stated=self._text[figure.start : figure.end],
            subject=topic.subject,
            quantity=Quantity(figure.value, figure.unit),
            hedge=hedge_before(self._text, figure.start),
        )
        if found.role == "bound":
            return check
        if found.role == "change":
            direction = self._direction(found)
            signed = abs(figure.value) * (direction if figure.value > 0 and direction else 1)
            return check.but(
                kind="change",
                direction=direction if figure.value > 0 else -1,
                quantity=Quantity(signed if figure.value > 0 else figure.value, figure.unit),
                questions=[questions.change_questions(topic, figure.unit, b) for b in self._bases_of(found)],
            )
        topics = [topic]
        if found.role == "base" and found.period is None:
            bases = (b or (topic.period and shift(topic.period, years=-1)) for b in self._bases_of(found))
            topics = [replace(topic, period=base) for base in bases if base]
        if whole := self._whole(found) or self._whole_before(found):
            return check.but(questions=[questions.share_questions(each, whole) for each in topics])
        unit = self._unit(found)
        return check.but(questions=[questions.level_questions(each, unit) for each in topics])

    def _whole_before(self, figure: ProseFigure) -> str:
        """In "5% of sales, against 4% a year ago", both are shares of sales."""
        alike = (each for each in self._family(figure) if each.figure.unit == figure.figure.unit)
        return next(filter(None, map(self._whole, alike)), "")

    def _unit(self, figure: ProseFigure) -> Unit:
        """In "from 5% to 6% of GDP", both are of GDP."""
        unit = figure.figure.unit
        alike = (f.figure.unit for f in self._family(figure) if f.figure.unit.scale == unit.scale)
        return unit if unit.measure else next((each for each in alike if each.measure), unit)

    def _direction(self, figure: ProseFigure) -> int:
        moves = movements_in(self._masked[: figure.figure.start])
        word = moves[-1][0] if moves and direction_of(moves[-1]) == figure.direction else ""
        return moving_as_worded(figure.direction, word, self._subject(figure))

    def _direction_check(self, figure: ProseFigure) -> Check | None:
        """ "Rose to X" says which way it went. A stated change has said so already."""
        family = self._family(figure)
        levels = [each for each in family if each.role == "level"]
        if not levels or figure is not levels[0] or any(each.role == "change" for each in family):
            return None
        clause = next(span for span in self._clauses if span.holds(figure.figure.start))
        end = min(clause.end, max(each.name[1].end for each in family))
        moves = [
            m for m in movements_in(self._masked[figure.name[0].start : end]) if m[0].lower() != "growth"
        ]
        if not moves:
            return None
        topic = self._topic(figure)
        if whole := self._whole(figure) or ("GDP" if self._unit(figure).measure == "of GDP" else ""):
            topic = replace(topic, subject=f"{topic.subject} as a percentage of {whole}")
        return _moved(moves[0], topic, self._bases_of(figure))

    def _check_in_words(self) -> Check | None:
        clause = next(span for span in self._clauses if span.of(self._masked).strip())
        words, period = clause.of(self._masked), self._main_period()
        if period is None or _DENIED.search(self._masked):
            return None
        topic = Topic("", period, issuer=self._context.issuer)
        if than := _THAN.search(words):
            first = subject_in(words[: than.start()] + (than["between"] or "")) or self._context.subject
            topic, direction = replace(topic, subject=first), -1 if than["fall"] else 1
            if other := subject_in(without_comment(words[than.end() :])):
                asked = [questions.comparison_questions(topic, other)]
                return Check(kind="comparison", stated=than[0], direction=direction, questions=asked)
            asked = [questions.direction_questions(topic, base) for base in self._bases(period, clause)]
            return Check(
                kind="direction", stated=than[0], subject=first, direction=direction, questions=asked
            )
        verbs = [m for m in movements_in(words) if m.start() and not _NOUN.search(words, 0, m.start())]
        if not verbs or verbs[0][0].lower() == "growth":
            return None
        subject = subject_in(words[: verbs[0].start()] + without_comment(words[verbs[0].start() :]))
        return _moved(
            verbs[0], replace(topic, subject=subject or self._context.subject), self._bases(period, clause)
        )


def _moved(move: re.Match[str], topic: Topic, bases: list[Period | None]) -> Check | None:
    direction = moving_as_worded(direction_of(move), move[0], topic.subject)
    asked = [questions.direction_questions(topic, base) for base in bases] if direction else []
    return Check(
        kind="direction", stated=move[0], subject=topic.subject, direction=direction, questions=asked
    )


def _resolved(mention: Mention, anchor: Period | None) -> Period | None:
    return mention.period or (resolve_relative(mention.relative, anchor) if anchor else None)
