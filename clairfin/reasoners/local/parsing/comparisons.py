"""Questions that set one figure against another: by how much, what share, which way, and yes or no."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from clairfin.reasoners.local.expressions import Calc, Moment, Parse, Reading, calc
from clairfin.reasoners.local.parsing import cues
from clairfin.reasoners.local.parsing.cues import DEGREE, MOVEMENT, without, without_auxiliary, words
from clairfin.reasoners.local.parsing.grammar import GUESS, Grammar
from clairfin.reasoners.local.parsing.marking import PERIOD, Scope, metric_in
from clairfin.reasoners.local.parsing.rankings import as_noun, options
from clairfin.reasoners.local.parsing.thresholds import Threshold, threshold_in

YEARS_OF_HISTORY = 3
_ANY_WAY = rf"(?:{cues.RISE}|{cues.FALL}|{cues.BETTER}|{cues.WORSE}|up|down|higher|lower|gain|lose)"
_EITHER_WAY = words(
    rf"{_ANY_WAY}, {_ANY_WAY},? or (?:stay|remain|hold)\w* (?:the )?\w+", rf"{_ANY_WAY},? or {_ANY_WAY}"
)
_THAN = words(
    r"(?<!less )(?<!more )than|(?:as )?compared (?:to|with)|versus",
    r"(?P<high>exceed(?:s|ed)?|surpass(?:ed)?|outpaced?|above|overshoot)",
    r"(?P<low>f[ae]ll short of|below|trail(?:ed)?|lag(?:ged)?(?: behind)?|undershoot|miss)",
    r"than(?! \d| one| two| three| five)",
)
_LINK = re.compile(
    rf" (?:{cues.AUXILIARY}|c[ao]mes? from|(?:go(?:es)?|went) (?:to|on)|\w+ed (?:from|to|in|by)"
    r"|consists? of) "
)
_MAKES_UP = words(
    r"ma[dk]es? up(?: of)?|account(?:s|ed)? for|forms?(?: a part of)?|represents?|constitutes?"
    r"|attribut\w+ to|spen[dt] on|go(?:es|ne)? (?:to|on)|c[ao]me from|contributed?"
)
_STEADY = words(r"(?:historically )?(?:consistent|stable|steady)")
_DEARER = r"\b(?:dearer|expensive)\b"
_ANY = re.compile(
    r"(?:there )?any (?P<category>.+?) (?:that |which )?(?:represents?|accounts? for|makes? up)\b"
)


class Sides(NamedTuple):
    first: str
    second: str
    lower: bool


def _sides(text: str) -> Sides | None:
    """The two sides of "more A than B", or of "A exceeded B"."""
    than = _THAN.search(text)
    degree = DEGREE.search(text, 0, than.start()) if than else None
    if than is None or not (degree or than["high"] or than["low"]):
        return None
    first = without_auxiliary(without(text[: than.start()], degree))
    return Sides(first, text[than.end() :], bool(than["low"] or (degree and degree["low"])))


def _against(grammar: Grammar, first: str, second: str, scope: Scope, template: str) -> Iterator[Reading]:
    """ "Than China" after "sales in India" is the first phrase about China, or else China alone."""
    name = re.search(r"(?<=\s)(?:[A-Z][\w&]*\s?)+", f" {metric_in(first)}")
    short = len(metric_in(second).split()) <= 3 and metric_in(second)[:1].isupper()
    swapped = [f"{metric_in(first).replace(name[0].strip(), '')} {second}"] if name and short else []
    for other in (*swapped, second):
        readings = grammar.paired(first, other, scope, template, "percent" if scope.kind == "percent" else "")
        yield from (reading for reading in readings if len(reading.results) == 1)


def how_many_times(grammar: Grammar, rest: str, match: re.Match[str], scope: Scope) -> Parse | None:
    rest = re.sub(rf"^(?:as (?:many|much|large|big|high)|{cues.MORE})\b", "", rest, flags=re.I)
    cut = re.search(r" (?:than|as|over) ", rest)
    if cut is None:
        return Parse([])
    top, bottom = without_auxiliary(rest[: cut.start()]), rest[cut.end() :]
    return Parse(list(_against(grammar, top, bottom, scope, "{0} / {1}")), f"the ratio of {top} to {bottom}")


def by_how_much(grammar: Grammar, rest: str, match: re.Match[str], scope: Scope) -> Parse | None:
    unit = (match["unit"] or "").lower()
    in_points = "point" in unit or unit == "pp" or scope.in_points
    scale = "basis point" if unit.startswith("b") else "percentage point" if in_points else None
    relative = bool(match["fast"] or unit or scope.kind == "percent") and not scale
    if measure := re.match(r"of (GDP|\w+ \w+) ", rest) if scale else None:
        rest, scope = rest[measure.end() :], scope.hinted(measure[1])
    scope = scope.of_kind("percent" if scale else "")
    if sides := _sides(rest):
        template = "growth({1}, {0})" if relative else "{1} - {0}" if sides.lower else "{0} - {1}"
        readings = list(_against(grammar, sides.first, sides.second, scope, template))
        if not (scale or sides.lower or metric_in(sides.second)):
            readings += _printed_growth(
                grammar, re.sub(_DEARER, "prices of", sides.first), scope, GUESS, rest
            )
        return Parse(readings, f"the gap between {sides.first} and {sides.second}", scale=scale)
    auxiliary = words(cues.AUXILIARY).search(rest)
    moves = list(MOVEMENT.finditer(rest, auxiliary.end())) if auxiliary else []
    if not moves or re.match(r"of |(?:was|is) the [\w /()]*?(?:change|crease)", rest):
        return None
    subject = re.sub(r"\bby\b", "", without_auxiliary(without(rest, moves[-1])))
    relative = relative or (moves[-1][0].startswith("gr") and not (scale or scope.currency or match["money"]))
    noun = "percentage point change" if scale else "percentage change" if relative else "change"
    readings = grammar.under(f"{noun} in {subject}", scope.of_kind(""))
    if not (scale or match["money"]):
        readings = [*_printed_growth(grammar, subject, scope, -GUESS if match["fast"] else GUESS), *readings]
    return Parse(readings, f"the {noun} in {subject}", scale=scale)


def _printed_growth(
    grammar: Grammar, subject: str, scope: Scope, cost: float, said: str = ""
) -> list[Reading]:
    """A report may print the rate itself, for a period on the one before. That of prices is inflation."""
    base, metric = grammar.marks.base_of(scope), metric_in(subject)
    if base is None:
        return []
    names = [f"growth of {metric}"]
    if cues.PRICES.search(metric) or re.search(_DEARER, said):
        names.append(f"{metric_in(cues.PRICES.sub(' ', metric))} inflation".strip())
    latest = scope.at(*grammar.marks.in_time_order(scope.moments)[-1:]).of_kind("percent").hinted(base)
    return [replace(grammar.looked_up(name, latest), cost=cost) for name in names]


def what_share(grammar: Grammar, rest: str, match: re.Match[str], scope: Scope) -> Parse | None:
    """The whole comes first, then a verb, then the part."""
    splits = [
        (rest[: link.start()], _MAKES_UP.sub(" ", rest[link.end() :])) for link in _LINK.finditer(rest)
    ][:3]
    if match[0].lower().startswith("how much of"):
        parts = [reading for whole, part in splits for reading in grammar.beside(part, [whole], scope)]
        phrase = without_auxiliary(rest)
        return Parse([*grammar.under(phrase, scope), *(reading.doubted(GUESS) for reading in parts)], phrase)
    rates = scope.of_kind("percent")
    worded = " ".join(reversed(splits[0])) if splits else rest
    printed = grammar.looked_up(f"share of {metric_in(worded)}", rates)
    readings = [printed] if len(printed.results) == 1 or "respective" in rest else []
    for whole, part in splits:
        bounded = not re.search(r"\bGDP\b", whole)
        readings += (
            replace(r, of_a_whole=bounded) for r in grammar.quotients(part, whole, scope, percent=True)
        )
        printed = grammar.looked_up(f"{metric_in(part)} as a percent of {metric_in(whole)}", rates)
        readings += [printed.doubted(0.0)] * (len(printed.results) == 1)
    if not splits:
        return Parse(readings, f"the share of {rest}")
    whole, part = map(metric_in, splits[0])
    when = " and ".join(re.findall(PERIOD, rest))
    return Parse(readings, f"the share of {part} in {whole}" + f" for {when}" * bool(when))


def how_did(grammar: Grammar, rest: str, match: re.Match[str], scope: Scope) -> Parse | None:
    opening = match[0].lower()
    moved = words(cues.MOVE, r"compares?|perform(?:ed)?|fared?").search(rest)
    if moved is None and opening.startswith("how"):
        return None
    phrase = without(rest, moved)
    compares = opening.startswith("compare") or (moved and moved[0].startswith("compare"))
    if len(scope.issuers) > 1 or (compares and (len(scope.moments) < 2 or opening.startswith("compare"))):
        listing = re.sub(r" (?:with|to|against) ", " and ", phrase)
        return Parse(grammar.under(f"{listing} respectively", scope), phrase)
    readings = [reading.in_form("direction") for reading in _both_ends(grammar, phrase, scope)]
    if len(scope.moments) == 1:
        readings.append(grammar.looked_up(f"change in {metric_in(phrase)}", scope))
    else:
        readings += _printed_growth(grammar, phrase, scope, GUESS) if scope.moments else []
    return Parse(readings, phrase, may_be_words=True)


def _both_ends(grammar: Grammar, phrase: str, scope: Scope) -> list[Reading]:
    spans = [*grammar.month_ends(scope), grammar.ends(phrase, scope)]
    readings = (each for ends in spans for each in grammar.at(cues.SEQUENTIAL.sub(" ", phrase), scope, *ends))
    return [reading for reading in readings if len(reading.results) == 2]


def whether(grammar: Grammar, rest: str, match: re.Match[str], scope: Scope) -> Parse | None:
    if either := _EITHER_WAY.search(rest):
        phrase = without(rest, either)
        readings = _both_ends(grammar, phrase, scope)
        if len(scope.moments) < 2 or not readings:
            printed = grammar.looked_up(f"change in {metric_in(phrase)}", scope)
            readings.append(replace(printed, cost=GUESS))
        return Parse([reading.in_form("direction") for reading in readings], phrase)
    if threshold := threshold_in(rest):
        phrase, readings = threshold.phrase, list(_tests(grammar, threshold, scope))
    elif sides := _sides(rest):
        tests = _against(
            grammar, sides.first, sides.second, scope, "{0} < {1}" if sides.lower else "{0} > {1}"
        )
        phrase, readings = sides.first, [_with_figures(reading) for reading in tests]
    elif moved := MOVEMENT.search(rest):
        phrase = words("have an?", "profile", "trend").sub(" ", without(rest, moved))
        test = f"{{1}} {_symbol_of(grammar, moved, phrase)} {{0}}"
        readings = [r.giving(calc(test, *r.results), *r.results) for r in _both_ends(grammar, phrase, scope)]
    else:
        return None
    return Parse([reading.in_form("verdict") for reading in readings], phrase)


def _with_figures(reading: Reading) -> Reading:
    """A test, then the figures that it compares."""
    test = reading.results[0]
    return reading.giving(test, *(test.parts if isinstance(test, Calc) else ()))


def _symbol_of(grammar: Grammar, moved: re.Match[str], phrase: str) -> str:
    if moved["better"] or moved["worse"]:
        formula, item = grammar.lexicon.formula(metric_in(phrase)), grammar.lexicon.item(metric_in(phrase))
        lower_is_better = formula.better == "lower" if formula else bool(item and item.outflow)
        return "<" if bool(moved["better"]) == lower_is_better else ">"
    return ">" if moved["rise"] else "<" if moved["fall"] else "!="


def _tests(grammar: Grammar, threshold: Threshold, scope: Scope) -> Iterator[Reading]:
    phrase = threshold.phrase
    if steady := _STEADY.search(phrase):
        yield from _stays_within(grammar, phrase[: steady.start()], threshold, scope)
    elif some := _ANY.match(phrase):
        whole = phrase[some.end() :]
        for parts in options(grammar, whole, some["category"], scope):
            total = grammar.looked_up(f"total {metric_in(whole)}", scope.of_kind("amount"))
            largest = calc("percent(max({0}) / {1})", parts.results[0], total.results[0])
            yield parts.giving(threshold.on(largest), largest)
    else:
        for reading in grammar.under(as_noun(words("have", "by").sub(" ", phrase)), scope):
            if len(reading.results) == 1:
                yield _with_figures(reading.giving(threshold.on(reading.results[0])))


def _stays_within(grammar: Grammar, phrase: str, threshold: Threshold, scope: Scope) -> Iterator[Reading]:
    """Whether a rate has moved by no more than the question allows, from each year to the next."""
    latest = scope.moments[0] if scope.moments else Moment()
    history = [replace(latest, back=back) for back in reversed(range(YEARS_OF_HISTORY))]
    moments = grammar.marks.run_of(scope) if len(scope.moments) > 1 else history
    bound = threshold.test.partition(" ")[2].replace("pct(", "points(")
    steps = " and ".join(f"abs({{{b}}} - {{{a}}}) <= {bound}" for a, b in pairwise(range(len(moments))))
    for reading in grammar.at(phrase, scope.of_kind("percent"), *moments):
        if len(reading.results) == len(moments):
            yield reading.giving(calc(steps, *reading.results), *reading.results)
