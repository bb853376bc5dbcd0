"""The Queries for a check. None holds the stated value or its direction."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from clairfin.facts.prose.grammar import pattern
from clairfin.finance.periods import length_of, shift
from clairfin.finance.units import RATE_SCALES
from clairfin.query import cues
from clairfin.query.figure_ways import Phrases
from clairfin.query.marks import words_of
from clairfin.query.model import Kind, Operand, Query, When, calculation, with_operands
from clairfin.query.topics import Move, Topic, parsed_from, written
from clairfin.state.verification import Check

YEAR = 12
_GROWTH = pattern(r"\s*\bgrowth(?: rate)?(?: (?:in|of))?\b")
_BY_NAME = {
    # A report prints a balance under one name whichever its sign, and the draft may have the sign wrong.
    "balance": pattern(r"\b(?:deficit|surplus)\b"),
    "net income": pattern(r"\b(?:earned|lost)$|^(?:loss|profit)$"),
    "income": pattern(r"\b(?:loss|lost)\b"),
    "inflation": pattern(r"\b(?:consumer )?prices\b"),
    "total": pattern(r"\b(?:consolidated|group|overall)\b"),
    "real GDP": pattern(r"\beconomy\b"),
    "repurchases": pattern(r"\b(?:bought back|buybacks)\b"),
    "operating cash flow": pattern(r"^operations$"),
}


def question_for(check: Check) -> str:
    """For display only."""
    if not check.words:
        return ""
    topic = next(_topics(check, f"{check.segment} {check.words}".strip()))
    if check.issuer in check.words:
        topic = replace(topic, issuer="")
    if check.other:
        return f"{written(replace(topic, move='', whens=topic.whens[-1:]))[:-1]}, against {check.other}?"
    return written(topic)


def queries_for(check: Check, phrases: Phrases) -> list[Query]:
    marks = phrases.marks
    words = words_of(marks.mark(check.words))
    names = [words, *(word.sub(name, words, count=1) for name, word in _BY_NAME.items())]
    hints = check.segment or f"{marks.issuers(marks.mark(check.words))} {check.hints}"

    def hinted(operand: Operand, segment: str) -> Operand:
        return replace(
            operand, words=f"{segment} {operand.words}".strip(), hints=hints.strip() or operand.hints
        )

    found: list[Query] = []
    for topic in (each for name in dict.fromkeys(names) if name for each in _topics(check, name)):
        topic = replace(topic, whole=words_of(marks.mark(topic.whole)) or "total" * bool(topic.whole))
        if check.other:
            found += _compared(replace(topic, move="", whens=(check.when,)), check.other, phrases)
        else:
            found += parsed_from(topic, phrases).queries
    # The report too may leave a segment's name to a heading.
    with_hints = (
        replace(
            query, results=tuple(with_operands(each, partial(hinted, segment=name)) for each in query.results)
        )
        for name in dict.fromkeys([check.segment, ""])
        for query in found
    )
    return [query for query in dict.fromkeys(with_hints) if all(each.words for each in query.operands())]


def _compared(topic: Topic, other: str, phrases: Phrases) -> Iterator[Query]:
    sides = (parsed_from(replace(topic, words=words), phrases).queries[0] for words in (other, topic.words))
    yield Query((calculation("{1} - {0}", *(each.results[0] for each in sides)),), "difference")


def _topics(check: Check, words: str) -> Iterator[Topic]:
    """The likeliest first."""
    unit = check.quantity.unit if check.quantity else None
    rate = bool(unit and unit.scale in RATE_SCALES)
    kind: Kind = "percent" if rate else "money" if unit and unit.currency else "count" if check.counts else ""
    topic = Topic(words, whole=check.whole, basis=check.basis, issuer=check.issuer, kind=kind)
    move: Move = "growth" if unit is None or (unit.scale == "percent" and not check.whole) else "change"
    for when in _starts(check, check.when) if check.is_base else [check.when]:
        dated = replace(topic, whens=(when,) if when != When() else ())
        if check.kind == "level":
            yield dated
        if check.kind != "level" or (move == "growth" and _GROWTH.search(words)):
            name = _GROWTH.sub("", words).strip() if unit and move == "growth" else words
            for start in [when.earlier()] if check.is_base else _starts(check, when):
                whens = dated.whens if start == when.earlier() and not check.compound else (start, when)
                yield replace(topic, words=name, whens=whens, move="compound" if check.compound else move)
        if check.kind == "change" and unit and not check.compound:
            # A table of growth rates need not say so in its rows.
            basis = "quarter-on-quarter" * bool(check.step and not cues.STEPS.search(words))
            yield replace(dated, words=f"{words} {basis}".strip())


def _starts(check: Check, when: When) -> list[When]:
    """The periods that a change may be counted from."""
    if check.base:
        return [When(check.base)]
    period = when.period
    short = period and period.year and 0 < length_of(period) < YEAR
    before = When(shift(period, steps=-1)) if period and short else replace(when, step=True)
    if check.step is None and not (period and length_of(period) == YEAR):
        return [when.earlier(), before]
    return [before] if check.step else [when.earlier()]
