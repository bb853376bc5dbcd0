"""Reads a question that asks for figures: looked up, listed, changed over time, compared or added."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from clairfin.finance.periods import FiscalCalendar, Period, time_order
from clairfin.finance.relative import Present
from clairfin.query import cues
from clairfin.query.figure_ways import MOST_CUTS, Phrases, Scope
from clairfin.query.marks import MOST_PERIODS_LISTED, TIME, in_time_order, without_runs, words_of
from clairfin.query.model import Expression, Operand, Query, Spread, When, calculation, call

MONTHS_A_YEAR = 12
_NAMING_PERIOD = re.compile(
    r"(?i:\b(?:due|matur\w+|expir\w+|by|until|through|beyond|after|before|than|base|series)(?: in| on)? "
    rf"(?:the )?){TIME}|{TIME} [A-Z][a-z]"
)
_THAN_THEN = re.compile(
    rf"(?i)(?:{TIME}.* than |\b(?:up|down|higher|lower)\b.*{TIME}.* compared )[^,]*{TIME}"
)
_BETWEEN = cues.cue(r"between|from|(?:of|in)(?= .* and )")
_VERSUS = cues.cue(
    r"than|exceed(?:s|ed)?|(?:as )?compared (?:to|with)|vs\.?|versus|against|relative to|over|above|below"
    r"|outpaced?|outweigh\w*|beat|[<>]"
)
_GAP_WORDS = cues.cue(r"gap|spread|difference|diff|differ|(?:by )?how (?:much|many|far)|chang(?:e[ds]?)")
_SPREADS: dict[str, Spread] = {"series": "periods", "members": "members"}
_NAMING_CHANGES = ("growth", "change", "gain", "increase")
_DIFFERS = cues.cue(r"differen\w+|gap|spread")
_FILLER = cues.cue(r"by(?= how| what|\W*$)|respective(?:ly)?|rate(?= of)|terms")


@dataclass(frozen=True)
class Question:
    """One wording of a question, with its periods and issuers marked."""

    text: str
    phrases: Phrases
    scope: Scope
    whens: tuple[When, ...]
    """In the order that they were written."""
    percent: bool = False
    points: bool = False
    money: bool = False
    """What it says that the answer is to be in."""

    def without(self, *patterns: re.Pattern[str]) -> str:
        text = self.text
        for pattern in (*patterns, _FILLER):
            text = pattern.sub(" ", text)
        return text

    def levels(self, text: str) -> list[Query]:
        return self.phrases.readings(text, replace(self.scope, kind="level"))

    def series(self, text: str, spread: Spread, category: str = "") -> Operand:
        scope = replace(self.scope.hinted(category), kind="level")
        return replace(self.phrases.operand(text, scope), spread=spread, category=words_of(category))

    def last(self) -> When:
        return in_time_order(self.whens or [When()])[-1]

    def ends(self) -> list[tuple[When, When]]:
        """The earlier and later period of a change. With one period, the earlier is left unsaid."""
        whens = in_time_order(self.whens or [When()])
        if len(whens) > 1:
            # In "higher in 2022 than in 2023", the base is the later year.
            return [
                (self.whens[-1], self.whens[0]) if _THAN_THEN.search(self.text) else (whens[0], whens[-1])
            ]
        last, step = whens[0], replace(whens[0], step=True)
        if last.back or last.step:
            return [(last, replace(last, back=0, step=False))]
        if re.search(
            rf"(?i)\b(?:since|from|than(?: in)?|compared (?:to|with)|vs\.?) (?:the )?{TIME}", self.text
        ):
            return [(last, When()), (last.earlier(), last)]
        if cues.STEPS.search(self.text):
            return [(step, last)]
        yearly = (last.period is not None and last.period.months == MONTHS_A_YEAR) or cues.YEARLY.search(
            self.text
        )
        return [(last.earlier(), last)] + ([] if yearly else [(step, last)])


def figure_queries(question: Question) -> Iterator[Query]:
    for reading in (_lookups, _lists, _changes, _differences, _aggregates):
        yield from reading(question)


def _lookups(question: Question) -> Iterator[Query]:
    text, whens, phrases = question.without(), question.whens or (When(),), question.phrases
    if not cues.CHANGES.search(text) and len(run := phrases.marks.run(text)) > len(whens) > 1:
        whens = tuple(run[:MOST_PERIODS_LISTED])
    for reading in phrases.readings(text, question.scope):
        results = dict.fromkeys(map(reading.at, whens))
        yield reading.doing("each period" if len(results) > 1 else "lookup", *results)
        if len(whens) > 1 and cues.CHANGES.search(text) and reading.measure == "printed":
            yield reading.doing("lookup", reading.at(question.last()))
        elif len(whens) == 1 and reading.measure == "printed" and whens[0].period:
            yield from added_up(reading, whens[0].period, phrases.marks.present)
    named = _NAMING_PERIOD.search(text)
    alike = len({when.period.months for when in whens if when.period}) == 1 and re.search(
        rf"{TIME}\W*(?:and|to|vs)?\W*{TIME}", text
    )
    for kept in (*(whens if len(whens) > 1 and not alike else ()), *([None] if named else ())):
        operand = phrases.operand(phrases.marks.as_words(text, kept), question.scope)
        yield Query((replace(operand, when=kept or When()),), "period in name")


def added_up(reading: Query, period: Period, present: Present) -> Iterator[Query]:
    for terms in present.ways_to_add_up(period):
        template = "".join(f" {'+-'[sign < 0]} {{{at}}}" for at, (sign, _) in enumerate(terms))
        result = calculation(template.removeprefix(" + "), *(reading.at(When(each)) for _, each in terms))
        yield reading.doing("added periods", result, name=f"the figure for {period.label}")


def _lists(question: Question) -> Iterator[Query]:
    whens = question.whens or (When(),)
    listed = question.without() if re.search(" and |&", question.text) else ""
    for items in question.phrases.lists(listed, question.scope):
        results = (Query((item,)).at(when) for item in items for when in whens)
        yield Query(tuple(dict.fromkeys(results)), "each item")


def _subjects_of_change(question: Question) -> list[str]:
    """The text without the words for its change. One of them may belong to the name, as in "GDP growth"."""
    text = without_runs(question.without(cues.COMPOUNDS, cues.POINTS, cues.MONEY))
    text = re.sub(rf"(?i)(?:{cues.PERCENT.pattern})(?! of (?!change|increase|decrease|growth))", " ", text)
    found = list(cues.CHANGES.finditer(text))
    nouns = [each for each in found if found[1:] and each[0].lower() in _NAMING_CHANGES]
    variants = [
        each[0].join(cues.CHANGES.sub(" ", side) for side in (text[: each.start()], text[each.end() :]))
        for each in nouns[:2]
    ]
    return [cues.CHANGES.sub(" ", text), *variants]


def _changes(question: Question) -> Iterator[Query]:
    text = question.text
    if not (cues.CHANGES.search(text) or cues.COMPOUNDS.search(text)):
        return
    for subject in _subjects_of_change(question):
        readings = question.levels(subject)
        if cues.AVERAGES.search(subject) and not question.points:
            readings += [_averaged(each) for each in question.levels(cues.AVERAGES.sub(" ", subject))[:1]]
        for reading in readings:
            if cues.COMPOUNDS.search(text):
                yield from _compounded(question, reading)
                continue
            for ends in question.ends():
                old, new = map(reading.at, ends)
                yield from _changed(question, reading, old, new) if old != new else ()
            if len(question.whens) == 2 and question.whens[0] == question.last():
                old, new = map(reading.at, question.whens)
                moves = _changed(question, reading, old, new) if re.search(rf"from,? {TIME} to", text) else ()
                yield from (
                    replace(q, operation=f"{q.operation} as written")
                    for q in moves
                    if q.operation in ("change", "growth")
                )


def _changed(question: Question, reading: Query, old: Expression, new: Expression) -> Iterator[Query]:
    text = question.text
    fell = bool(cues.FALLS.search(text) or cues.LESSER.search(text)) and not cues.RISES.search(text)
    relative = (question.percent or bool(cues.GROWS.search(text))) and not (question.points or question.money)
    if not relative or question.percent:
        name, template = ("fall", "{0} - {1}") if fell else ("change", "{1} - {0}")
        # Asked in per cent, only a rate's change is a difference. The result's unit will show if it is one.
        yield reading.doing(name, calculation(template, old, new), name=f"the {name}")
        if _DIFFERS.search(text):
            yield reading.doing("gap in time", calculation("abs({1} - {0})", old, new), name="the difference")
    if relative or not (question.points or question.money or cues.COUNTS.search(text)):
        yield reading.doing("growth", call("growth", old, new), name="the percentage change")
        if fell and relative:
            shrunk = calculation("-growth({0}, {1})", old, new)
            yield reading.doing("shrinkage", shrunk, name="the percentage fall")


def _compounded(question: Question, reading: Query) -> Iterator[Query]:
    run = question.phrases.marks.run(question.text)
    first, last = question.ends()[0] if len(question.whens) > 1 or not run else (run[0].earlier(), run[-1])
    years = first.back
    if first.period and last.period:
        start, end = (time_order(period, FiscalCalendar())[0] for period in (first.period, last.period))
        years = round((end - start) / MONTHS_A_YEAR)
    if years > 0:
        result = calculation(f"cagr({{0}}, {{1}}, {years})", reading.at(first), reading.at(last))
        yield reading.doing("compound growth", result, name="the compound annual growth")


def _averaged(reading: Query) -> Query:
    """A year's average balance is the mean of its opening and closing ones."""
    result = call("average", reading.at(When(back=1)), reading.at(When()))
    return replace(reading, results=(result,), measure="added")


def pairs_in(question: Question, text: str) -> Iterator[tuple[Operand, Operand]]:
    """Two things that the question sets against each other, in its order."""
    phrases, scope = question.phrases, replace(question.scope, kind="level")

    def plain(side: str) -> str:
        return cues.COMPARES.sub(" ", _GAP_WORDS.sub(" ", side))

    for link in islice(_VERSUS.finditer(text), MOST_CUTS):
        if pair := phrases.sides(plain(text[: link.start()]), plain(text[link.end() :]), scope):
            yield pair
    for opening in islice(_BETWEEN.finditer(text), 2):
        shared, rest = plain(cues.CHANGES.sub(" ", text[: opening.start()])), text[opening.end() :]
        for link in islice(re.finditer(" to " if opening[0].lower() == "from" else " and ", rest), MOST_CUTS):
            first, second = rest[: link.start()], rest[link.end() :]
            if words_of(first) and words_of(second) and (pair := phrases.sides(first, second, scope, shared)):
                yield pair


def _differences(question: Question) -> Iterator[Query]:
    text = question.without(cues.POINTS, cues.MONEY, cues.PERCENT)
    if not (cues.CHANGES.search(text) or cues.COMPARES.search(text) or _DIFFERS.search(text)):
        return
    base = Query((), name="the difference")
    for pair in pairs_in(question, text):
        first, second = (Query((side,)).at(question.last()) for side in pair)
        if replace(pair[0], when=When()) == replace(pair[1], when=When()):
            continue
        if cues.LESSER.search(text) or re.search(r"(?i)\bfrom\b.* to ", text):
            yield base.doing("difference back", calculation("{1} - {0}", first, second))
        else:
            yield base.doing("difference", calculation("{0} - {1}", first, second))
        if _DIFFERS.search(text):
            yield base.doing("gap", calculation("abs({0} - {1})", first, second))
        if question.percent and re.search(r"(?i)\b(?:from|between)\b", text):
            yield base.doing("growth across", call("growth", first, second), name="the percentage change")
        elif question.percent:
            yield base.doing("relative difference", call("growth", second, first))


def _aggregates(question: Question) -> Iterator[Query]:
    for function, cue in (("average", cues.AVERAGES), ("sum", cues.ADDS)):
        if (found := cue.search(question.text)) and not (question.points and function == "average"):
            # "The average of the weighted average price" and "the sum of total assets" keep their second cue.
            rest = replace(question, text=f"{question.text[: found.start()]} {question.text[found.end() :]}")
            yield from _aggregated(rest, function)


def _aggregated(question: Question, function: str) -> Iterator[Query]:
    text, whens, name = without_runs(question.without()), question.whens, f"the {function}"
    run = question.phrases.marks.run(question.text)[: 3 * MOST_PERIODS_LISTED]
    spans = {function: run or whens}
    if len(run) > len(whens) > 1 and "between" in text:
        spans[f"{function} of ends"] = whens
    for operation, span in spans.items():
        for reading in question.levels(text) if len(span) > 1 else ():
            if len(results := dict.fromkeys(map(reading.at, span))) > 1:
                yield reading.doing(operation, call(function, *results), name=name)
    listed = cues.ADDS.sub(lambda found: "plus" if found[0] == "plus" else "", text)
    for items in question.phrases.lists(listed, replace(question.scope, kind="level")):
        parts = dict.fromkeys(Query((item,)).at(when) for item in items for when in whens or [When()])
        yield Query((call(function, *parts),), f"{function} of items", name=name)
    if len(whens) < 2 and not run and words_of(text):
        for operation, spread in _SPREADS.items():
            series = replace(question.series(text, spread), when=question.last())
            yield Query((call(function, series),), f"{function} of {operation}", name=name)
        for reading in question.levels(text)[:1] if function == "average" and whens else ():
            yield reading.doing("average balance", _averaged(reading).at(whens[0]), name=f"{name} balance")
