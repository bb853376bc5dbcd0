"""The grammar of a quantity: a phrase is a figure to look up, or an operation over smaller phrases.

Where a phrase can be read in several ways, every reading is returned with its cost, and the documents decide.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, product

from clairfin.finance.formulas import Formula
from clairfin.finance.periods import relabelled, shift
from clairfin.reasoners.local.expressions import Expression, Kind, Moment, Reading, Term, calc, call, joined
from clairfin.reasoners.local.lexicon import Lexicon, stems
from clairfin.reasoners.local.parsing.cues import PERCENT, SEQUENTIAL, words
from clairfin.reasoners.local.parsing.definitions import arithmetic
from clairfin.reasoners.local.parsing.marking import MARK, PERIOD, Marks, Scope, metric_in, undated

MOST_READINGS = 14
DEEPEST = 7
# Costs, on the scale of match scores.
SPLIT, COMPUTED_NOT_PRINTED, LATER_DEFINITION, GUESS = 0.03, 0.02, 0.025, 0.05

LISTING = words(r"respective(?:ly)?", "each")
_AND = re.compile(r",? (?:and|or|versus|vs\.?|(?:as )?compared (?:to|with)|as well as) |, ", re.I)
_IN_PERCENT = words(rf"(?<!\d )(?:{PERCENT}|proportion)(?! points?)", "as a share", r"relative to(?= \w)")
_MOVES = words(r"(?:change|increase|decrease|growth) (?:in|of)")
_A_MONTHLY_RATE = words("inflation", "(?<!growth )rates?", "yields?")
_TWO_MONTHS = re.compile(r"(?:from |between )?[A-Z]\w+ (?:to|and) [A-Z]")
_OPERATES = re.compile(r"(?:the )?(?:average|change in)\b", re.I)

Operation = Callable[["Grammar", str, Scope], Iterator[Reading]]


class Grammar:
    def __init__(
        self, lexicon: Lexicon, marks: Marks, definitions: Mapping[str, str], operation: Operation
    ) -> None:
        """`operation` gives the readings of a phrase as an operation over its parts."""
        self.marks, self.lexicon, self._operation = marks, lexicon, operation
        self._definitions = {self._key(name): body for name, body in definitions.items() if name}
        self._expanding: list[str] = []
        self._depth = 0
        self._read: dict[tuple[str, Scope, tuple[str, ...]], list[Reading]] = {}

    def readings(self, phrase: str, outer: Scope) -> list[Reading]:
        """The likeliest readings of a phrase, whose own periods take the place of those around it."""
        return self.under(phrase, self.marks.within(phrase, outer))

    def at(self, phrase: str, scope: Scope, *moments: Moment) -> list[Reading]:
        """A phrase at other moments than those that it names."""
        return self.under(undated(phrase), scope.at(*moments))

    def beside(self, part: str, others: Sequence[str], scope: Scope) -> list[Reading]:
        """A phrase that may share words with those beside it."""
        return self.readings(part, scope.hinted(" ".join(metric_in(other) for other in others)))

    def under(self, phrase: str, scope: Scope) -> list[Reading]:
        key = (phrase, scope, tuple(self._expanding))
        if key not in self._read and self._depth < DEEPEST:
            self._depth += 1
            distinct: dict[tuple[Expression, ...], Reading] = {}
            for reading in sorted(self._all_readings(phrase, scope), key=lambda reading: reading.cost):
                distinct.setdefault(reading.results, reading)
            self._depth -= 1
            self._read[key] = list(distinct.values())[:MOST_READINGS]
        return self._read.get(key, [])

    def _all_readings(self, phrase: str, scope: Scope) -> Iterator[Reading]:
        metric = metric_in(phrase)
        if not metric and not scope.category:
            return
        body = self._definitions.get(self._key(metric))
        if body is not None and body not in self._expanding:
            formula = self.lexicon.formula(metric)
            yield from (_as_result(reading, formula) for reading in self.defined(body, scope))
            return
        printed = self.looked_up(metric, scope.of_kind("percent") if _IN_PERCENT.search(metric) else scope)
        # Two periods after "the change in" are its ends, unless a line is itself called a change.
        spans = len(printed.results) > 1 and _MOVES.search(metric) and not LISTING.search(phrase)
        if not (spans and scope.ranged):
            yield printed.doubted(0.0) if spans else printed
        if formula := self.lexicon.formula(metric):
            yield from self._standard(formula, scope)
        elif within := self.lexicon.formula_within(metric):
            yield from self._for_a_part(*within, scope)
        yield from self._operation(self, phrase, scope)

    def is_a_name(self, phrase: str) -> bool:
        """Whether the vocabulary knows the whole phrase, so that no word of it is an operator."""
        return bool(self.lexicon.item(metric_in(phrase)) or self.lexicon.formula(metric_in(phrase)))

    def _key(self, name: str) -> tuple[str, ...]:
        """What a defined name is known by, whether it is spelled out or abbreviated."""
        name = re.sub(r"\(.*?\)", "", metric_in(name))
        formula = self.lexicon.formula(name)
        return stems(formula.names[0]) if formula else tuple(s for s in stems(name) if s != "ratio")

    def looked_up(self, metric: str, scope: Scope) -> Reading:
        term = Term(metric, hints=scope.hints, kind=scope.kind, spread=scope.spread, category=scope.category)
        term = replace(term, currency=scope.currency)
        return Reading(
            tuple(
                replace(term, moment=replace(moment, status=moment.status or scope.status), documents=issuer)
                for issuer in scope.issuers
                for moment in self.marks.run_of(scope) or (Moment(),)
            )
        )

    def defined(self, body: str, scope: Scope) -> list[Reading]:
        """A formula in words, once for each issuer and moment."""
        if body in self._expanding:
            return []
        moments = self.marks.run_of(scope) or (Moment(),)
        moments = moments[-1:] if re.search(PERIOD, body) else moments
        places = [replace(scope.at(m), issuers=(each,), kind="") for each in scope.issuers for m in moments]
        self._expanding.append(body)
        variants = [arithmetic(body, partial(self._operand, scope=place)) for place in places]
        self._expanding.pop()
        return [replace(joined(*alike), cost=alike[0].cost) for alike in zip(*variants, strict=False)]

    def _operand(self, phrase: str, scope: Scope) -> list[Reading]:
        """In a formula, "average" and "change in" are operations, whatever a table may print."""
        readings = [reading for reading in self.readings(phrase, scope) if not reading.speculative]
        if _OPERATES.match(phrase):
            return [replace(reading, assumptions=(), cost=0) for reading in readings if reading.computed][:1]
        return readings

    def _standard(self, formula: Formula, scope: Scope) -> Iterator[Reading]:
        name = formula.names[0]
        for index, body in enumerate(formula.definitions):
            said = f"{name[0].upper()}{name[1:]} is taken as {body}."
            for reading in self.defined(body, scope):
                cost = COMPUTED_NOT_PRINTED + LATER_DEFINITION * index
                yield _as_result(reading.giving(*reading.results, cost=cost, assuming=said), formula)

    def _for_a_part(self, formula: Formula, part: str, scope: Scope) -> Iterator[Reading]:
        """A standard formula over the figures of one segment, say."""
        for reading in self._standard(formula, scope):
            yield reading.with_terms(lambda term: replace(term, metric=f"{part} {term.metric}")).doubted(
                SPLIT
            )

    def listed(self, phrase: str, scope: Scope) -> Iterator[Reading]:
        """The phrase as a list, such as "federal and state tax"."""
        cuts = [
            c
            for c in _AND.finditer(phrase)
            if metric_in(phrase[: c.start()]) and metric_in(phrase[c.end() :])
        ]
        if all(cut[0] == ", " for cut in cuts):
            return
        ways = [[cut] for cut in cuts[:3] if cut[0] != ", "] + ([cuts[:6]] if len(cuts) > 1 else [])
        for way in ways:
            starts, ends = [0, *(cut.end() for cut in way)], [*(cut.start() for cut in way), len(phrase)]
            parts = [phrase[start:end] for start, end in zip(starts, ends, strict=True)]
            for worded, cost in ((self._completed(parts), 0.0), (parts, 0.01)):
                choices = [
                    [r for r in self.beside(part, parts[:at] + parts[at + 1 :], scope) if not r.speculative][
                        :3
                    ]
                    for at, part in enumerate(worded)
                ]
                lists = sorted(
                    (joined(*each) for each in islice(product(*choices), 27)), key=lambda r: r.cost
                )
                yield from (
                    replace(each, cost=each.cost + cost - 0.005 * (len(way) - 1)) for each in lists[:4]
                )

    def _completed(self, parts: list[str]) -> list[str]:
        """Gives each part the words that only the last spells out: "domestic [rates] and foreign rates"."""
        tail = " ".join(metric_in(parts[-1]).split()[1:])
        if self.is_a_name(parts[-1]):
            return parts
        sizes = [sum(not self.lexicon.is_light(stem) for stem in stems(metric_in(part))) for part in parts]
        firsts = [f"{part} {tail}" if size == 1 else part for part, size in zip(parts, sizes, strict=True)]
        return [*firsts[:-1], parts[-1]]

    def paired(
        self, first: str, second: str, scope: Scope, template: str, kind: Kind = ""
    ) -> Iterator[Reading]:
        """A formula over two phrases, figure by figure. A lone period repeats the other's words."""
        if re.search(MARK, second) and not self.lexicon.says_something(stems(metric_in(second))):
            second = second if "total" in second else f"{metric_in(first)} {second}"
        elif not metric_in(first):
            first = f"{metric_in(second)} {first}"
        scope = scope.of_kind(kind)
        if re.search(MARK, first) and re.search(MARK, second):
            scope = self.marks.within(second, self.marks.within(first, scope))
        lefts, rights = self.beside(first, [second], scope), self.beside(second, [first], scope)
        for left, right in product(lefts[:3], rights[:3]):
            if len(left.results) == len(right.results) and left.results != right.results:
                pairs = zip(left.results, right.results, strict=True)
                yield joined(left, right).giving(*(calc(template, *pair) for pair in pairs))

    def quotients(self, top: str, bottom: str, scope: Scope, percent: bool) -> Iterator[Reading]:
        template = "percent({0} / {1})" if percent else "{0} / {1}"
        for reading in self.paired(top, bottom, scope, template, "level"):
            yield replace(reading, cost=reading.cost + COMPUTED_NOT_PRINTED)
        if re.search(r"\w and \w", metric_in(top)) and "sum of" not in top:
            yield from (
                each.doubted(SPLIT) for each in self.quotients(f"sum of {top}", bottom, scope, percent)
            )

    def month_ends(self, scope: Scope) -> list[tuple[Moment, Moment]]:
        """ "From March to April" reads as one period, but a change may run between its two months."""
        moment = scope.moments[0] if len(scope.moments) == 1 else Moment()
        period = moment.period
        if not (period and period.month and period.months and _TWO_MONTHS.match(self.marks.said(moment))):
            return []
        last = relabelled(replace(period, months=1))
        first = shift(last, steps=1 - period.months, calendar=self.marks.calendar)
        return [(replace(moment, period=first), replace(moment, period=last))] if period.months > 1 else []

    def ends(self, phrase: str, scope: Scope) -> tuple[Moment, Moment]:
        """The moments that a change runs between, earlier first."""
        moments = self.marks.in_time_order(scope.moments) or [Moment()]
        latest = moments[-1]
        if len(moments) > 1:
            first = moments[0]
            # A projected change may start from a figure that is already known.
            foreseen = first.status in ("forecast", "estimate") and first.period != latest.period
            return (replace(first, status="latest") if foreseen else first), latest
        if scope.since:
            return latest, Moment()
        # "Did inflation fall in June?" sets June against May, the rate being over a year already.
        monthly_rate = latest.period and latest.period.months == 1 and _A_MONTHLY_RATE.search(phrase)
        if latest.period and (monthly_rate or SEQUENTIAL.search(phrase)):
            return Moment(shift(latest.period, steps=-1, calendar=self.marks.calendar)), latest
        looks_ahead = (latest.status or scope.status) in ("budget", "forecast", "target")
        return Moment(latest.period, back=latest.back + 1, status="latest" if looks_ahead else ""), latest


def _as_result(reading: Reading, formula: Formula | None) -> Reading:
    """A formula's result in the unit that it is usually given in."""
    if formula is None or formula.result not in ("percent", "days"):
        return reading
    return reading.giving(*(call(formula.result, result) for result in reading.results))
