"""The operations that a phrase can name: a change, an average, a sum, a ratio or a list."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from clairfin.finance.number_words import SMALL_NUMBERS
from clairfin.finance.periods import Period, relabelled
from clairfin.reasoners.local.expressions import Moment, Reading, calc, call
from clairfin.reasoners.local.kinds import is_a_rate
from clairfin.reasoners.local.parsing.cues import PERCENT, PRICES, SEQUENTIAL, SHARE, YEARLY, without, words
from clairfin.reasoners.local.parsing.grammar import COMPUTED_NOT_PRINTED, GUESS, LISTING, SPLIT, Grammar
from clairfin.reasoners.local.parsing.marking import MARK, PERIOD, Scope, metric_in, undated

LONGEST_RUN = 30
_FOLLOWED = r"(?= (?:in|of|between|for|from|on)\b)"
_CHANGE = words(
    rf"(?:(?:total|net|nominal|overall|{YEARLY}) )*"
    rf"(?:(?P<points>(?:{PERCENT}|basis)[ -]points? |absolute (?:{PERCENT} )?)"
    rf"|(?P<relative>(?:{PERCENT}|relative|rate of) (?:of )?))?(?:(?:{YEARLY}) )?"
    r"(?:\(?(?:in|de)crease\)?\s*(?:/|or)?\s*\(?(?:in|de)crease\)?|(?P<growth>growth(?: rate)?)"
    rf"|(?P<fall>decrease|decline|(?:drop|fall|reduction|contraction){_FOLLOWED})"
    rf"|(?P<gap>(?:differences?|gap|spread|variance){_FOLLOWED})"
    rf"|changes?|increase|(?:rise|movement|improvement){_FOLLOWED})"
)
_AVERAGE = words(
    r"(?:(?P<count>\w+)[ -]year )?(?<!weighted )(?<!moving )(?:average|mean|avg)"
    r"(?: (?:annual|yearly|quarterly|monthly))?"
)
_CAGR = words(
    r"CAGR", r"compound(?:ed)? (?:annual|average) growth(?: rate)?", r"annuali[sz]ed growth(?: rate)?"
)
_SUM = words(
    r"(?P<plain>total)|sum(?: total)?|combined|cumulative|aggregate|altogether|in total|together|adds? up"
)
_RATIO = words(
    rf"(?<!as a )(?<!as )(?<!in )(?:(?P<ratio>ratio)|{SHARE}(?: (?:of )?(?:constitution|contribution))?)"
    r"(?= of\b| between\b)"
)
_AS_SHARE = re.compile(
    rf"(?:,? expressed)?,? (?:(?:as (?:an? |the )?|in ){SHARE} (?:of|to)"
    rf"|relative to(?! (?:the |that )?(?:\w+ )?{MARK}))\b",
    re.I,
)
_NAMED_RATIO = re.compile(r"(?P<top>.+?)[- ]to[- ](?P<bottom>.+?) ratio\b(?P<rest>.*)", re.I)
_MARGIN = re.compile(rf"(?: {PERCENT})? margins?\b", re.I)
_WORDED_OPERATOR = re.compile(r" (?:less(?! than)|minus|plus|divided by|[+/-]) ")
_OVER = re.compile(
    r" (?:to|over|in|out of|among|against|within|and|vs\.?|(?:compared|relative) (?:to|with)) "
)
_ADDING = words("both", "across", "altogether", "together", "combined", "in total")
_YEARS = re.compile(r"\b(?:(?:last|past|the) (?P<last>\w+)[ -]years?|(?P<count>\w+)[ -]year)\b", re.I)
_EACH = words(r"(?:(?:for|in|of) (?:each|every)(?: of the)?|by|broken down by) (?P<each>[a-z]+(?: [a-z]+)?)$")
_MONTHS_A_YEAR, _MONTHS_A_QUARTER = 12, 3

Rule = Callable[[Grammar, str, re.Match[str], Scope], Iterator[Reading]]


def operate(grammar: Grammar, phrase: str, scope: Scope) -> Iterator[Reading]:
    """The leftmost operator governs the rest. "Total" is as often part of a name, so it hides no other."""
    adds = _SUM.search(phrase)
    if adds:
        yield from _sum(grammar, without(phrase, adds), adds, scope)
    yield from _from_other_periods(grammar, phrase, scope)
    if grammar.is_a_name(phrase):
        yield from _from_parts(grammar, phrase, scope)
        return
    share = _AS_SHARE.search(phrase)
    found = [(match, rule) for pattern, rule in _RULES if (match := pattern.search(phrase))]
    found = [(match, rule) for match, rule in found if not share or match.start() < share.start()]
    if found:
        match, rule = min(found, key=lambda pair: (pair[1] is not _compound_growth, pair[0].start()))
        yield from rule(grammar, without(phrase, match), match, scope)
        return
    yield from _infixed(grammar, phrase, scope)
    yield from _for_each(grammar, phrase, scope)
    if not share or LISTING.search(phrase):
        listed = grammar.listed(phrase, scope)
        yield from listed if LISTING.search(phrase) else (reading.doubted(SPLIT) for reading in listed)


def _infixed(grammar: Grammar, phrase: str, scope: Scope) -> Iterator[Reading]:
    if share := _AS_SHARE.search(phrase):
        top, bottom = phrase[: share.start()], phrase[share.end() :]
        yield from grammar.quotients(top, bottom, scope, percent=True)
        yield grammar.looked_up(
            f"{metric_in(top)} as a percent of {metric_in(bottom)}", scope.of_kind("percent")
        )
    elif named := _NAMED_RATIO.fullmatch(phrase):
        yield from grammar.quotients(named["top"], named["bottom"] + named["rest"], scope, percent=False)
    elif (margin := _MARGIN.search(phrase)) and _has_a_margin(grammar, without(phrase, margin)):
        top = without(phrase, margin)
        said = f"The margin is taken as {metric_in(top)} / revenue."
        for reading in grammar.quotients(top, "revenue", scope, percent=True):
            yield reading.giving(*reading.results, assuming=said)
    elif _WORDED_OPERATOR.search(metric_in(phrase)):
        yield from (reading.doubted(0.0) for reading in grammar.defined(metric_in(phrase), scope))
    elif (per := re.search(r" per (?!share|cent)", phrase)) and not scope.spread:
        ratios = grammar.quotients(phrase[: per.start()], phrase[per.end() :], scope, percent=False)
        yield from (reading.doubted(GUESS) for reading in ratios)


def _has_a_margin(grammar: Grammar, phrase: str) -> bool:
    return grammar.is_a_name(re.sub(r"(?i)\b(?:adjusted|underlying|non-GAAP)\b", "", phrase))


def _for_each(grammar: Grammar, phrase: str, scope: Scope) -> Iterator[Reading]:
    """ "Revenue by segment", or "in each quarter"."""
    metric = metric_in(phrase)
    each = None if scope.spread else _EACH.search(metric)
    in_time = each and re.search(r"(?:quarter|month|year|period)s?$", each["each"])
    if each and (in_time or grammar.lexicon.category(each["each"])):
        spread = scope.spread_over("periods") if in_time else scope.spread_over("members", each["each"])
        yield grammar.looked_up(metric_in(metric[: each.start()]), spread).doubted(0.0 if in_time else GUESS)


def _from_parts(grammar: Grammar, phrase: str, scope: Scope) -> Iterator[Reading]:
    """A balance sheet may list a line item's parts under its name, and print no total for them."""
    item = grammar.lexicon.item(metric_in(phrase))
    if item and item.statement == "balance" and not scope.spread:
        parts = grammar.looked_up(metric_in(phrase), scope.spread_over("parts"))
        yield parts.giving(*(call("sum", each) for each in parts.results)).doubted(GUESS)


def _from_other_periods(grammar: Grammar, phrase: str, scope: Scope) -> Iterator[Reading]:
    """A flow that is not printed for a period may follow from its quarters, or from the year around it."""
    if len(scope.moments) != 1 or scope.spread or scope.moments[0].back or len(scope.issuers) > 1:
        return
    moment, metric = scope.moments[0], metric_in(phrase)
    period = moment.period
    if period is None or period.year is None or not grammar.lexicon.is_flow(metric):
        return
    scope = scope.of_kind("amount")

    def part(**parts: int) -> Moment:
        whole = Period("", period.year, period.fiscal, split=period.split)
        return replace(moment, period=relabelled(replace(whole, **parts)))  # type: ignore[arg-type]

    if period.quarter == _MONTHS_A_YEAR // _MONTHS_A_QUARTER:
        reading = grammar.looked_up(metric, scope.at(part(months=12), part(months=9)))
        said = "The fourth quarter is taken as the year less its first nine months."
        yield reading.giving(calc("{0} - {1}", *reading.results), assuming=said).doubted(GUESS)
    elif period.half == 2:
        reading = grammar.looked_up(metric, scope.at(part(months=12), part(half=1, months=6)))
        said = "The second half is taken as the year less its first half."
        yield reading.giving(calc("{0} - {1}", *reading.results), assuming=said).doubted(GUESS)
    if period.months in (6, 9, 12) and period.month is None and period.half != 2:
        quarters = range(1, period.months // _MONTHS_A_QUARTER + 1)
        reading = grammar.looked_up(metric, scope.at(*(part(quarter=each, months=3) for each in quarters)))
        yield reading.giving(call("sum", *reading.results)).doubted(GUESS)


def _ratio(grammar: Grammar, inner: str, match: re.Match[str], scope: Scope) -> Iterator[Reading]:
    percent = not match["ratio"]
    if _AS_SHARE.search(inner):
        yield from grammar.under(inner, scope)
        return
    inner = re.sub(r"^\W*(?:the )?(?:total|respective)\b", "", inner)
    for cut in list(_OVER.finditer(inner))[:5]:
        top, bottom = inner[: cut.start()], inner[cut.end() :]
        between_periods = cut[0].strip() in ("to", "over") and re.search(PERIOD, top)
        if between_periods or (metric_in(bottom) and not (percent and cut[0] == " and ")):
            yield from grammar.quotients(top, bottom, scope, percent)
    if percent:
        yield grammar.looked_up(metric_in(inner), scope.of_kind("percent")).doubted(SPLIT)
        yield from (each.doubted(GUESS) for each in grammar.quotients(inner, "total", scope, percent))


def _sum(grammar: Grammar, inner: str, match: re.Match[str], scope: Scope) -> Iterator[Reading]:
    """A plain "total" over several periods adds them up, unless it is part of the metric's name."""
    if (
        LISTING.search(inner)
        or scope.spread
        or (match["plain"] and _CHANGE.search(inner))
        or _AVERAGE.search(inner)
    ):
        return
    adding = not match["plain"] or scope.ranged or _ADDING.search(inner)
    named = grammar.lexicon.is_called_total(metric_in(inner))
    readings = grammar.under(inner, scope) if len(scope.moments) > 1 or " and " in inner or adding else []
    if adding and match["plain"]:
        readings = [*readings, grammar.looked_up(f"total {metric_in(inner)}", scope)]
    for reading in readings:
        if len(reading.results) > 1 and (adding or not named):
            summed = reading.giving(call("sum", *reading.results), cost=-GUESS if adding else -0.005)
            yield replace(summed, speculative=reading.speculative and bool(match["plain"]))
    if len(scope.moments) <= 1 and re.search(r"\b(?:across|all|both)\b", inner):
        series = grammar.looked_up(metric_in(inner), scope.spread_over("periods"))
        yield series.giving(call("sum", *series.results)).doubted(-GUESS)


def _average(grammar: Grammar, inner: str, match: re.Match[str], scope: Scope) -> Iterator[Reading]:
    moments, last = grammar.marks.run_of(scope), _YEARS.search(inner)
    count = _count(match["count"]) or _count(last["last"] if last else None)
    if count and len(moments) <= 1:
        moments = tuple(_years_before(moments, years) for years in reversed(range(count)))
    if len(moments) > 2 and _CHANGE.search(inner):
        moments = moments[1:]
    if len(moments) > 1 and _CHANGE.search(inner):
        yield from _average_change(grammar, inner, scope, moments)
    for reading in grammar.at(inner, scope, *moments):
        if len(reading.results) > 1:
            yield reading.giving(call("average", *reading.results), cost=COMPUTED_NOT_PRINTED)
    if len(moments) <= 1 and not scope.spread:
        yield from _average_of_series(grammar, inner, scope)
    if len(moments) == 1 and not scope.spread and not match.string.endswith("on ", 0, match.start()):
        said = "The average is of the figure for that period and the one a year before."
        for reading in grammar.at(inner, scope, _years_before(moments, 1), *moments):
            if len(reading.results) == 2:
                yield reading.giving(call("average", *reading.results), cost=GUESS, assuming=said)


def _average_change(
    grammar: Grammar, inner: str, scope: Scope, moments: tuple[Moment, ...]
) -> Iterator[Reading]:
    yearly = [[r for r in grammar.at(inner, scope, moment) if r.computed][:1] for moment in moments]
    if all(yearly):
        yield Reading((call("average", *(each[0].results[0] for each in yearly)),), GUESS, speculative=True)


def _average_of_series(grammar: Grammar, inner: str, scope: Scope) -> Iterator[Reading]:
    metric = metric_in(inner)
    spreads = [(inner, scope.spread_over("periods"), COMPUTED_NOT_PRINTED)]
    if category := re.search(r"\b(?:per|across|of (?:the|all)) (?:all |the )*(\w+(?: \w+)?)$", metric):
        spreads.append((metric[: category.start()], scope.spread_over("members", category[1]), SPLIT))
    for phrase, spread, cost in spreads:
        for reading in grammar.under(phrase, spread):
            if len(reading.results) == 1:
                yield reading.giving(call("average", *reading.results)).doubted(cost)


def _change(grammar: Grammar, inner: str, match: re.Match[str], scope: Scope) -> Iterator[Reading]:
    relative = bool(match["relative"] or match["growth"] or scope.kind == "percent")
    relative = relative and not (match["points"] or scope.in_points)
    plain = scope.of_kind("percent" if match["points"] and "point" in match["points"] else "level")
    if relative and not is_a_rate(metric_in(inner)):
        plain = scope.of_kind("amount")
        if len(scope.moments) == 1 and not scope.since:
            # A line of percentages under the name of an amount holds its growth.
            yield grammar.looked_up(metric_in(inner), scope.of_kind("percent").hinted("growth")).doubted(
                3 * GUESS
            )
    subject = words(YEARLY).sub(" ", SEQUENTIAL.sub(" ", inner))
    if is_a_rate(metric_in(inner)):
        # The change is in a rate, and these words say which rate.
        plain = plain.hinted(" ".join(words(YEARLY).findall(inner) + SEQUENTIAL.findall(inner)))
    template = "growth({0}, {1})" if relative else "{0} - {1}" if match["fall"] else "{1} - {0}"
    if (
        match["gap"]
        and not relative
        and len(scope.moments) == 2
        and not re.search(r"\b(?:from|compared)\b", inner)
    ):
        template = "abs({1} - {0})"
    first, last = grammar.ends(inner, scope)
    if len(scope.issuers) == 1 or not match["gap"]:
        spans = [*grammar.month_ends(scope), (first, last)]
        for reading in (each for ends in spans for each in grammar.at(subject, plain, *ends)):
            if len(reading.results) == 2 * len(scope.issuers):
                pairs = zip(reading.results[::2], reading.results[1::2], strict=True)
                unlikely = (match["gap"] or match["growth"]) and len(scope.moments) < 2
                cost = GUESS if unlikely else -COMPUTED_NOT_PRINTED
                yield reading.giving(*(calc(template, *pair) for pair in pairs), cost=cost)
    if match["gap"] or (len(scope.moments) < 2 and re.search(r"\bbetween\b", inner, re.I)):
        yield from _gaps(grammar, inner, plain, relative)
    if len(scope.moments) == 1 and not match["points"] and (prices := PRICES.search(inner)):
        inflation = f"{metric_in(without(inner, prices))} inflation"
        base = "month-on-month" if re.search(r"\bmonthly\b|month[ -]\w+[ -]month", inner) else ""
        yield grammar.looked_up(inflation, scope.of_kind("percent").hinted(base)).doubted(SPLIT)
    if len(scope.moments) > 1 and not match["gap"] and _one_year_apart(first, last):
        printed = grammar.looked_up(f"{match[0].strip()} in {metric_in(inner)}", scope.at(last))
        yield replace(printed, cost=GUESS)


def _gaps(grammar: Grammar, inner: str, scope: Scope, relative: bool) -> Iterator[Reading]:
    shared, _, sides = inner.partition("between ") if "between " in inner else ("", "", inner)
    if len(scope.moments) > 1 and not re.search(rf"{MARK}.*\b(?:and|compared)\b.*[a-z].*{MARK}", sides):
        sides = undated(sides)
    scope = scope.hinted(metric_in(shared))
    by_issuer = grammar.under(inner, scope) if len(scope.issuers) == 2 else []
    for reading in (*grammar.listed(sides, scope), *by_issuer):
        if len(reading.results) == 2 and reading.results[0] != reading.results[1]:
            template = "growth({1}, {0})" if relative else "abs({0} - {1})"
            yield reading.giving(calc(template, *reading.results), cost=SPLIT * (len(scope.moments) > 1))


def _compound_growth(grammar: Grammar, inner: str, match: re.Match[str], scope: Scope) -> Iterator[Reading]:
    first, last = grammar.ends(inner, scope)
    span = _YEARS.search(inner)
    if len(scope.moments) < 2:
        first = _years_before(scope.moments, _count(span and (span["last"] or span["count"])) or 0)
    apart = (last.period.year or 0) - (first.period.year or 0) if first.period and last.period else 0
    if (years := apart + first.back) > 0:
        for reading in grammar.at(without(inner, span), scope.of_kind("level"), first, last):
            if len(reading.results) == 2:
                yield reading.giving(calc(f"cagr({{0}}, {{1}}, {years})", *reading.results))


def _count(word: str | None) -> int | None:
    count = int(word) if word and word.isdecimal() else SMALL_NUMBERS.get((word or "").lower())
    return count if count and count <= LONGEST_RUN else None


def _years_before(moments: tuple[Moment, ...], years: int) -> Moment:
    latest = moments[0] if moments else Moment()
    return replace(latest, back=latest.back + years)


def _one_year_apart(first: Moment, last: Moment) -> bool:
    if first.period is None or last.period is None:
        return first.back == last.back + 1
    alike = (first.period.month, first.period.quarter) == (last.period.month, last.period.quarter)
    return alike and (last.period.year or 0) - (first.period.year or 0) + first.back == 1


_RULES: tuple[tuple[re.Pattern[str], Rule], ...] = (
    (_CAGR, _compound_growth),
    (_CHANGE, _change),
    (_AVERAGE, _average),
    (_RATIO, _ratio),
)
