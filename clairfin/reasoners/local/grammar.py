"""The grammar of a quantity: a phrase is a figure to look up, or an operation over smaller phrases.

Where a phrase can be read in several ways, every reading is returned with its cost, and the documents decide.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import product

from clairfin.finance.formulas import Formula
from clairfin.finance.number_words import SMALL_NUMBERS
from clairfin.finance.periods import shift
from clairfin.reasoners.local.definitions import arithmetic
from clairfin.reasoners.local.expressions import Expression, Moment, Reading, Term, calc, call, joined
from clairfin.reasoners.local.lexicon import Lexicon, stems
from clairfin.reasoners.local.marking import ISSUER, MARK, PERIOD, Marks, Scope, metric_in

MOST_READINGS = 14
DEEPEST = 6
# Costs, on the scale of match scores.
SPLIT, COMPUTED_NOT_PRINTED, LATER_DEFINITION, GUESS = 0.03, 0.02, 0.025, 0.05

PERCENT = r"(?:percent(?:age)?|per cent|%)"
_SHARE = rf"(?:{PERCENT}|proportion|share|fraction|portion)"
_FALL = r"decrease|decline|drop|fall|reduction|contraction"
_YEARLY = r"year[- ]o(?:n|ver)[- ]year|y-?o-?y|y/y|annual"
_SEQUENTIAL = re.compile(
    r"\b(?:(?:quarter|month)[- ]o(?:n|ver)[- ](?:quarter|month)|[qm]-?o-?[qm]|sequential(?:ly)?)\b", re.I
)
_CHANGE = re.compile(
    rf"(?:\b(?:total|net|nominal|absolute|overall|{_YEARLY}) )*"
    rf"(?:(?P<points>(?:{PERCENT}|basis)[ -]points? )|(?P<relative>(?:{PERCENT}|relative|rate of) (?:of )?))?"
    rf"\b(?:(?P<either>\(?(?:in|de)crease\)?\s*(?:/|or)?\s*\(?(?:in|de)crease\)?)|(?P<growth>growth(?: rate)?)|(?P<fall>{_FALL})"
    r"|(?P<gap>differences?|gap|spread|variance)|changes?|increase|rise|movement|improvement)(?![\w-])",
    re.I,
)
_AVERAGE = re.compile(
    r"(?:\b(?P<count>\w+)[ -]year )?(?<!weighted[ -])(?<!moving )\b(?:average|mean|avg)\b(?: (?:annual|yearly|quarterly|monthly)\b)?",
    re.I,
)
_CAGR = re.compile(
    r"(?:\b(?P<count>\w+)[ -]year )?(?P<between>[\w ]*?)\b(?:CAGR|compound(?:ed)? (?:annual|average) growth(?: rate)?)",
    re.I,
)
_SUM = re.compile(
    r"\b(?:(?P<plain>total)|sum(?: total)?|combined|cumulative|aggregate)\b|\b(?:altogether|in total|together)\b",
    re.I,
)
_RATIO = re.compile(
    rf"(?:\b(?P<ratio>ratio)|(?:(?<!\w){_SHARE} (?:of )?(?:constitution|contribution)|(?<!\w){_SHARE}))(?= of\b| between\b)",
    re.I,
)
_AS_SHARE = re.compile(rf"(?:,? expressed)?,? (?:as (?:an? |the )?|in ){_SHARE} (?:of|to)\b", re.I)
_NAMED_RATIO = re.compile(r"(?P<top>.+?)[- ]to[- ](?P<bottom>.+?) ratio\b(?P<rest>.*)", re.I)
_MARGIN = re.compile(rf"(?: {PERCENT})? margins?\b", re.I)
_WORDED_OPERATOR = re.compile(r" (?:less(?! than)|minus|plus|divided by|[+/-]) ")
_OVER = re.compile(
    r" (?:to|over|in|out of|among|against|within|and|versus|vs\.?|(?:compared|relative) (?:to|with)) ", re.I
)
_AND = re.compile(r",? (?:and|or|versus|vs\.?|(?:as )?compared (?:to|with)|as well as|against) |, ", re.I)
_LISTING = re.compile(r"\b(?:respective(?:ly)?|each)\b", re.I)
_ADDING = re.compile(r"\b(?:both|across)\b", re.I)
_LAST_YEARS = re.compile(r"\b(?:last|past|the) (?P<count>\w+)[ -]years?\b", re.I)

Production = Callable[[str, re.Match[str], Scope], Iterator[Reading]]


class Grammar:
    def __init__(self, lexicon: Lexicon, marks: Marks, definitions: Mapping[str, str]) -> None:
        self.marks, self._lexicon = marks, lexicon
        self._definitions = {self._key(name): body for name, body in definitions.items()}
        self._expanding: list[str] = []
        self._depth = 0
        self._read: dict[tuple[str, Scope, tuple[str, ...]], list[Reading]] = {}
        self._productions: list[tuple[re.Pattern[str], Production]] = [
            (_CAGR, self._compound_growth),
            (_CHANGE, self._change),
            (_AVERAGE, self._average),
            (_RATIO, self._ratio),
            (_SUM, self._sum),
        ]

    def readings(self, phrase: str, outer: Scope) -> list[Reading]:
        """The likeliest readings of a phrase, whose own periods take the place of those around it."""
        return self.under(phrase, self.marks.within(phrase, outer))

    def under(self, phrase: str, scope: Scope) -> list[Reading]:
        key = (phrase, scope, tuple(self._expanding))
        if key not in self._read and self._depth < DEEPEST:
            self._depth += 1
            found = sorted(self._all_readings(phrase, scope), key=lambda reading: reading.cost)
            self._depth -= 1
            self._read[key] = list({reading.results: reading for reading in reversed(found)}.values())[::-1]
            self._read[key] = sorted(self._read[key], key=lambda reading: reading.cost)[:MOST_READINGS]
        return self._read.get(key, [])

    def at(self, phrase: str, scope: Scope, *moments: Moment) -> list[Reading]:
        """A phrase at other moments than those that it names."""
        return self.under(_undated(phrase), scope.at(*moments))

    def _all_readings(self, phrase: str, scope: Scope) -> Iterator[Reading]:
        metric = metric_in(phrase)
        if not metric and scope.spread != "members":
            return
        body = self._definitions.get(self._key(metric))
        if body is not None and body not in self._expanding:
            yield from self.defined(body, scope)
            return
        yield self._looked_up(metric, scope)
        if formula := self._lexicon.formula(metric):
            yield from self._standard(formula, scope)
            return
        if self._lexicon.item(metric) and not _SUM.search(phrase):
            return
        found = [(match, rule) for pattern, rule in self._productions if (match := pattern.search(phrase))]
        found.sort(key=lambda pair: (pair[1] != self._compound_growth, pair[0].start()))
        # "Total" is more often part of a name than an operation, so it does not hide the operator after it.
        for match, rule in found[: 2 if found and found[0][1] == self._sum else 1]:
            yield from rule(f"{phrase[: match.start()]} {phrase[match.end() :]}".strip(), match, scope)
        yield from self._infixed(phrase, scope)
        if not found or found[0][1] == self._sum:
            yield from (
                each.doubted(SPLIT) if not _LISTING.search(phrase) else each
                for each in self.listed(phrase, scope)
            )

    def _key(self, name: str) -> tuple[str, ...]:
        """What a defined name is known by, whether it is spelled out or abbreviated."""
        name = re.sub(r"\(.*?\)", "", metric_in(name))
        formula = self._lexicon.formula(name)
        return stems(formula.names[0]) if formula else tuple(s for s in stems(name) if s != "ratio")

    def _looked_up(self, metric: str, scope: Scope) -> Reading:
        moments = (self.marks.run_of(scope) if len(scope.moments) == 2 else scope.moments) or (Moment(),)
        term = Term(metric, hints=scope.hints, kind=scope.kind, spread=scope.spread, category=scope.category)
        return Reading(
            tuple(
                replace(term, moment=replace(moment, status=moment.status or scope.status), documents=issuer)
                for issuer in scope.issuers
                for moment in moments
            )
        )

    def defined(self, body: str, scope: Scope) -> list[Reading]:
        """A formula in words, once for each issuer and moment."""
        if body in self._expanding:
            return []
        self._expanding.append(body)
        moments = self.marks.run_of(scope) or (Moment(),)
        places = [
            replace(scope.at(moment), issuers=(issuer,), kind="")
            for issuer in scope.issuers
            for moment in moments
        ]
        dated = bool(re.search(PERIOD, body))
        each = [
            arithmetic(body, lambda phrase, here=here: self._operand(phrase, here))
            for here in places[: 1 if dated else None]
        ]  # type: ignore[misc]
        self._expanding.pop()
        return [joined(*variant) for variant in zip(*each, strict=False)]

    def _operand(self, phrase: str, scope: Scope) -> list[Reading]:
        """In a formula, "average" and "change in" are operations, whatever a table may print."""
        readings = [reading for reading in self.readings(phrase, scope) if not reading.speculative]
        operates = _AVERAGE.match(phrase) or _CHANGE.match(phrase)
        return [replace(r, assumptions=()) for r in readings if r.computed] if operates else readings

    def _standard(self, formula: Formula, scope: Scope) -> Iterator[Reading]:
        wrapper = {"percent": "percent", "days": "days"}.get(formula.result)
        for index, body in enumerate(formula.definitions):
            name = formula.names[0]
            said = f"{name[0].upper()}{name[1:]} is taken as {body}."
            for reading in self.defined(body, scope):
                results = [call(wrapper, result) if wrapper else result for result in reading.results]
                cost = COMPUTED_NOT_PRINTED + LATER_DEFINITION * index - reading.cost * (1 - 1 / len(results))
                yield reading.giving(*results, cost=cost, assuming=said)

    def listed(self, phrase: str, scope: Scope) -> Iterator[Reading]:
        """The phrase as a list, such as "federal and state tax"."""
        cuts = [cut for cut in _AND.finditer(phrase) if _parts_things(phrase, cut)][:4]
        ways = [[cut] for cut in cuts] + ([cuts] if len(cuts) > 1 else [])
        for way in ways:
            ends = zip(
                [0, *(cut.end() for cut in way)], [*(cut.start() for cut in way), len(phrase)], strict=True
            )
            parts = [phrase[start:end] for start, end in ends]
            for worded, cost in ((self._completed(parts), 0.0), (parts, 0.01)):
                choices = [self.beside(part, parts, scope)[:2] for part in worded]
                yield from (
                    joined(*each).giving(*joined(*each).results, cost=cost)
                    for each in list(product(*choices))[:3]
                )

    def beside(self, part: str, others: list[str], scope: Scope) -> list[Reading]:
        """A phrase that may share words with those beside it."""
        words = " ".join(metric_in(other) for other in others if other != part)
        return [reading for reading in self.readings(part, scope.hinted(words)) if not reading.speculative]

    def _completed(self, parts: list[str]) -> list[str]:
        """Gives each part the words that only the last spells out: "domestic [rates] and foreign rates"."""
        if self._lexicon.item(metric_in(parts[-1])):
            return parts
        last = metric_in(parts[-1]).split()
        sizes = [sum(s not in self._lexicon.fillers for s in stems(metric_in(part))) for part in parts[:-1]]
        tail = " ".join(last[1:]) if len(last) > 1 else ""
        return [
            f"{part} {tail}" if size == 1 else part for part, size in zip(parts, sizes, strict=False)
        ] + parts[-1:]

    def pairs(
        self, first: str, second: str, scope: Scope
    ) -> Iterator[tuple[Reading, list[tuple[Expression, Expression]]]]:
        """Two phrases side by side, figure against figure. One that is only a period repeats the other's words."""
        if not self._lexicon.says_something(stems(metric_in(second))) and re.search(MARK, second):
            second = f"{metric_in(first)} {second}"
        elif not metric_in(first):
            first = f"{metric_in(second)} {first}"
        scope = scope.of_kind("")
        lefts, rights = self.beside(first, [second], scope), self.beside(second, [first], scope)
        for left, right in product(lefts[:3], rights[:3]):
            if len(left.results) == len(right.results) and left.results != right.results:
                yield joined(left, right), list(zip(left.results, right.results, strict=True))

    def quotients(self, top: str, bottom: str, scope: Scope, percent: bool) -> Iterator[Reading]:
        for reading, pairs in self.pairs(top, bottom, scope):
            template = "percent({0} / {1})" if percent else "{0} / {1}"
            yield reading.giving(*(calc(template, *pair) for pair in pairs), cost=COMPUTED_NOT_PRINTED)
        if re.search(r"\w and \w", top) and not _SUM.search(top):
            yield from (
                each.doubted(SPLIT) for each in self.quotients(f"sum of {top}", bottom, scope, percent)
            )

    def _ratio(self, inner: str, match: re.Match[str], scope: Scope) -> Iterator[Reading]:
        percent = not match["ratio"]
        if _AS_SHARE.search(inner):
            yield from self.under(inner, scope)
            return
        for cut in list(_OVER.finditer(inner))[:5]:
            top, bottom = inner[: cut.start()], inner[cut.end() :]
            if metric_in(bottom) or (cut[0].strip() in ("to", "over") and re.search(PERIOD, top)):
                yield from self.quotients(top, bottom, scope, percent)
        if percent:
            yield from (
                each.doubted(SPLIT)
                for each in self.under(inner, scope.of_kind("percent"))
                if not each.computed
            )
            yield from (each.doubted(GUESS) for each in self.quotients(inner, "total", scope, percent))

    def _infixed(self, phrase: str, scope: Scope) -> Iterator[Reading]:
        if share := _AS_SHARE.search(phrase):
            top, bottom = phrase[: share.start()], phrase[share.end() :]
            if not (_AVERAGE.search(top) or _CHANGE.search(top)):
                yield from self.quotients(top, bottom, scope, percent=True)
                printed = self._looked_up(metric_in(top), scope.of_kind("percent").hinted(metric_in(bottom)))
                yield printed.doubted(2 * GUESS)
        elif named := _NAMED_RATIO.fullmatch(phrase):
            yield from self.quotients(named["top"], named["bottom"] + named["rest"], scope, percent=False)
        elif (margin := _MARGIN.search(phrase)) and not any(p.search(phrase) for p in (_AVERAGE, _CHANGE)):
            top = phrase[: margin.start()] + phrase[margin.end() :]
            said = f"The margin is taken as {metric_in(top)} / revenue."
            yield from (
                r.giving(*r.results, assuming=said) for r in self.quotients(top, "revenue", scope, True)
            )
        elif _WORDED_OPERATOR.search(undated := _undated(phrase).strip(" -")):
            yield from (reading.doubted(SPLIT) for reading in self.defined(metric_in(undated), scope))

    def _sum(self, inner: str, match: re.Match[str], scope: Scope) -> Iterator[Reading]:
        """A plain "total" over several periods adds them up, unless a line is itself called a total."""
        if _LISTING.search(inner):
            return
        adding = not match["plain"] or scope.ranged or _ADDING.search(inner) or _SUM.search(inner)
        for phrase in dict.fromkeys([inner, f"total {inner}"] if adding and match["plain"] else [inner]):
            readings = (
                self.under(phrase, scope) if phrase == inner else [self._looked_up(metric_in(phrase), scope)]
            )
            for reading in readings:
                if len(reading.results) > 1:
                    cost = -GUESS if adding else 0.005
                    yield replace(
                        reading.giving(call("sum", *reading.results), cost=cost),
                        speculative=reading.speculative and bool(match["plain"]),
                    )
        if len(scope.moments) <= 1 and not scope.spread:
            for spread in ("members", "periods"):
                if spread == "members" or not match["plain"] or _ADDING.search(inner):
                    series = self._looked_up(metric_in(inner), scope.spread_over(spread))
                    yield series.giving(call("sum", *series.results)).doubted(
                        0.2 if spread == "members" else 0.0
                    )

    def _average(self, inner: str, match: re.Match[str], scope: Scope) -> Iterator[Reading]:
        moments = self.marks.run_of(scope)
        count = _count(match["count"]) or _count(
            last["count"] if (last := _LAST_YEARS.search(inner)) else None
        )
        if count and len(moments) <= 1:
            moments = tuple(_years_before(moments, years) for years in reversed(range(count)))
        for reading in self.at(inner, scope, *moments):
            if len(reading.results) > 1:
                yield reading.giving(call("average", *reading.results), cost=COMPUTED_NOT_PRINTED)
        if len(moments) > 1 or scope.spread:
            return
        category = re.search(r"\b(?:per|across|of (?:the|all)) (?:all |the )*(\w+)\W*$", metric_in(inner))
        spreads = [(inner, scope.spread_over("periods"), COMPUTED_NOT_PRINTED)]
        if category:
            spreads.append(
                (metric_in(inner)[: category.start()], scope.spread_over("members", category[1]), 0.0)
            )
        for phrase, spread, cost in spreads:
            for reading in self.under(phrase, spread):
                if len(reading.results) == 1:
                    yield reading.giving(call("average", *reading.results)).doubted(cost)
        if moments:
            said = "The average is taken over the figure for that period and the one a year before."
            for reading in self.at(inner, scope, _years_before(moments, 1), *moments):
                if len(reading.results) == 2:
                    yield reading.giving(call("average", *reading.results), cost=GUESS, assuming=said)

    def ends(self, phrase: str, scope: Scope) -> tuple[Moment, Moment]:
        """The moments that a change runs between, earlier first."""
        moments = self.marks.in_time_order(scope.moments) or [Moment()]
        if len(moments) > 1:
            return moments[0], moments[-1]
        (latest,) = moments
        if latest.period and _SEQUENTIAL.search(phrase):
            return Moment(shift(latest.period, steps=-1, calendar=self.marks.calendar)), latest
        return Moment(
            latest.period,
            back=latest.back + 1,
            status="estimate" if latest.status in ("budget", "forecast") else "",
        ), latest

    def _change(self, inner: str, match: re.Match[str], scope: Scope) -> Iterator[Reading]:
        relative = (
            bool(match["relative"] or match["growth"] or scope.kind == "percent") and not match["points"]
        )
        plain = scope.of_kind("" if scope.kind == "percent" else scope.kind)
        subject = re.sub(rf"\b(?:{_YEARLY})\b", " ", _SEQUENTIAL.sub(" ", inner), flags=re.I)
        template = "growth({0}, {1})" if relative else "{0} - {1}" if match["fall"] else "{1} - {0}"
        if len(scope.issuers) == 1 or not match["gap"]:
            for reading in self.at(subject, plain, *self.ends(inner, scope)):
                if len(reading.results) == 2 * len(scope.issuers):
                    pairs = zip(reading.results[::2], reading.results[1::2], strict=True)
                    cost = GUESS * bool(match["gap"] and len(scope.moments) < 2)
                    yield reading.giving(
                        *(calc(template, *pair) for pair in pairs), cost=cost - COMPUTED_NOT_PRINTED
                    )
        if match["gap"] or (re.search(r"\bbetween\b", inner, re.I) and len(scope.moments) < 2):
            yield from self._gaps(inner, plain, relative)
        first, last = self.ends(inner, scope)
        if len(scope.moments) > 1 and not match["gap"] and _one_year_apart(first, last):
            printed = self._looked_up(f"{match[0].strip()} in {metric_in(inner)}", scope.at(last))
            yield replace(printed, cost=GUESS)

    def _gaps(self, inner: str, scope: Scope, relative: bool) -> Iterator[Reading]:
        shared, _, sides = inner.partition("between ") if "between " in inner else ("", "", inner)
        scope = scope.hinted(metric_in(shared))
        both = [*self.listed(sides, scope), *(self.under(inner, scope) if len(scope.issuers) == 2 else ())]
        for reading in both:
            if len(reading.results) == 2:
                yield reading.giving(
                    calc("growth({1}, {0})" if relative else "abs({0} - {1})", *reading.results)
                )

    def _compound_growth(self, inner: str, match: re.Match[str], scope: Scope) -> Iterator[Reading]:
        first, last = self.ends(inner, scope)
        if len(scope.moments) < 2:
            first = _years_before(scope.moments, _count(match["count"]) or 1)
        years = (
            (last.period.year or 0) - (first.period.year or 0) if first.period and last.period else 0
        ) + first.back
        for reading in self.at(f"{match['between']} {inner}", scope.of_kind(""), first, last):
            if len(reading.results) == 2 and years > 0:
                yield reading.giving(calc(f"cagr({{0}}, {{1}}, {years})", *reading.results))


def _undated(phrase: str) -> str:
    return " ".join([metric_in(phrase), *re.findall(ISSUER, phrase)])


def _parts_things(phrase: str, cut: re.Match[str]) -> bool:
    """Whether a conjunction stands between two things, and not between two periods or issuers of one."""
    before, after = phrase[: cut.start()], phrase[cut.end() :]
    return bool(metric_in(before) and metric_in(after))


def _count(word: str | None) -> int | None:
    count = int(word) if word and word.isdecimal() else SMALL_NUMBERS.get((word or "").lower())
    return count if count and count <= 30 else None


def _years_before(moments: tuple[Moment, ...], years: int) -> Moment:
    latest = moments[0] if moments else Moment()
    return replace(latest, back=latest.back + years)


def _one_year_apart(first: Moment, last: Moment) -> bool:
    if first.period is None or last.period is None:
        return first.back == last.back + 1
    alike = (first.period.month, first.period.quarter) == (last.period.month, last.period.quarter)
    return alike and (last.period.year or 0) - (first.period.year or 0) + first.back == 1
