"""Questions that range over periods or members: which is highest, which pass a test, and how many."""

import re
from collections.abc import Iterator
from dataclasses import replace

from clairfin.reasoners.local.expressions import Calc, Parse, Reading, calc, call, joined
from clairfin.reasoners.local.parsing import cues
from clairfin.reasoners.local.parsing.cues import (
    EXTREME,
    MOVEMENT,
    PERCENT,
    without,
    without_auxiliary,
    words,
)
from clairfin.reasoners.local.parsing.grammar import GUESS, SPLIT, Grammar
from clairfin.reasoners.local.parsing.marking import Scope, metric_in, undated
from clairfin.reasoners.local.parsing.thresholds import Threshold, threshold_in
from clairfin.state.claims import Form

_IS_LISTED = words(
    r"table|calculated|provide[sd]?|recorded|shown|include[sd]?|listed|(?:made )?available|information|data"
    r"|reported|presented|regarding|highlighted|covered?"
)
_VERB = words(
    cues.AUXILIARY,
    rf"\w+ed|\w+(?= (?:the )?(?:{cues.MOST}|{cues.LEAST}|{cues.MORE}|{cues.LESS})\b)",
    cues.RISE,
    cues.FALL,
    "saw|held|made|brought|paid|spent|sent|took|got|represents?|accounts?",
)
_OPTIONS = re.compile(
    r"(?:[,:] (?=[^,]*(?:, [^,]*)* or )"
    r"|,? (?:among|(?<!gap )(?<!ence )(?<!read )between|out of) (?!those|all)(?=.* (?:and|or) ))(.*)$"
)
_AN_ISSUER = re.compile(r"(?:the |these )?(?:two )?(?:compan\w+|issuers?|firms?|banks?)(?:'s)?", re.I)
_COUNTABLE = re.compile(r"\b(?:components|types|items|categories|segments|kinds|classes)$")
_FURTHER_PLACE = words(r"(?:second|third|next)[ -]\w+est")


def over_time(grammar: Grammar, phrase: str, scope: Scope) -> list[Reading]:
    """A phrase at each period that the question names, or else at each that the report gives."""
    if len(scope.moments) > 1:
        moments = grammar.marks.run_of(scope)
        return [each for each in grammar.at(phrase, scope, *moments) if len(each.results) == len(moments)]
    if scope.since:
        phrase, scope = undated(phrase), scope.at(replace(scope.moments[0], onward=True))
    return [each for each in grammar.under(phrase, scope.spread_over("periods")) if len(each.results) == 1]


def as_noun(phrase: str, speed: bool = False) -> str:
    """ "Sales grew" as "growth in sales"."""
    moved = MOVEMENT.search(phrase)
    if moved is None or (
        re.search(rf"{moved[0]} in\b(?! \W)", phrase) and not moved[0].endswith(("w", "ed"))
    ):
        return phrase
    relative = re.match(r"gr[oe]w", moved[0]) or re.search(rf"{PERCENT}|proportion", phrase) or speed
    subject = re.sub(rf"\b(?:in )?(?:{PERCENT}|proportionally)(?: terms| basis)?", "", without(phrase, moved))
    return f"{'growth' if relative else 'change'} in {subject}"


def _is_speed(extreme: re.Match[str]) -> bool:
    """What rose faster grew by the larger share, and not by the larger amount."""
    return bool(re.search(r"fast|slow", extreme[0]))


def _form_of(extreme: re.Match[str], phrase: str) -> Form:
    """The largest fall is the lowest change."""
    moved = MOVEMENT.search(phrase)
    falls = bool(moved and moved["fall"] and as_noun(phrase) != phrase)
    return "highest" if bool(extreme["high"]) != falls else "lowest"


def _passing(readings: list[Reading], threshold: Threshold) -> list[Reading]:
    return [each.giving(*map(threshold.on, each.results)).in_form("select") for each in readings]


def which_periods(grammar: Grammar, rest: str, match: re.Match[str], scope: Scope) -> Parse | None:
    rest = without_auxiliary(rest)
    if threshold := threshold_in(rest):
        return Parse(_passing(over_time(grammar, threshold.phrase, scope), threshold), threshold.phrase)
    if extreme := EXTREME.search(rest):
        phrase = without(rest, extreme)
        noun = as_noun(phrase, _is_speed(extreme))
        readings = [] if _FURTHER_PLACE.search(rest) else over_time(grammar, noun, scope)
        return Parse([reading.in_form(_form_of(extreme, phrase)) for reading in readings], phrase)
    if not _IS_LISTED.search(rest) and not match["times"].endswith(("s", ")")):
        return Parse([], may_be_words=True)
    phrase = metric_in(_IS_LISTED.sub(" ", rest))
    listing = grammar.looked_up(phrase, replace(scope.spread_over("periods", "periods"), status=""))
    return Parse([listing.in_form("select")], phrase)


def when_peaked(grammar: Grammar, rest: str, match: re.Match[str], scope: Scope) -> Parse | None:
    turn = words(r"(?P<high>peak|at its highest|highest)|bottom(?: out)?|at its lowest|lowest").search(rest)
    if turn is None:
        return None
    phrase = without(rest, turn)
    readings = over_time(grammar, phrase, scope)
    return Parse([each.in_form("highest" if turn["high"] else "lowest") for each in readings], phrase, True)


def how_many(grammar: Grammar, rest: str, match: re.Match[str], scope: Scope) -> Parse | None:
    rest, counted = without_auxiliary(rest), match["counted"]
    members, topic = scope.spread_over("members", counted), f"the number of {counted} {rest}"
    if threshold := threshold_in(rest):
        in_time = re.fullmatch(cues.TIMES, counted, re.I)
        phrase, topic = threshold.phrase, f"the number of {counted} with {rest}"
        series = over_time(grammar, phrase, scope) if in_time else grammar.under(phrase, members)
        return Parse([reading.giving(_count_passing(reading, threshold)) for reading in series], topic)
    if not _COUNTABLE.search(counted):
        return None
    listing = grammar.looked_up(metric_in(words("there", "listed", "under").sub(" ", rest)), members)
    stated = grammar.under(f"number of {counted} {rest}", scope.of_kind("count"))
    return Parse([listing.giving(call("count", *listing.results)).doubted(GUESS), *stated], topic)


def _count_passing(reading: Reading, threshold: Threshold) -> Calc:
    counts = (f"count({{{index}}} {threshold.test})" for index in range(len(reading.results)))
    return calc(" + ".join(counts), *reading.results)


def which(grammar: Grammar, rest: str, match: re.Match[str], scope: Scope) -> Parse | None:
    verb = _VERB.search(rest)
    category = rest[: verb.start()] if verb else rest.partition(" ")[0]
    if len(scope.issuers) > 1:
        category = noun[0] if (noun := _AN_ISSUER.match(rest)) else ""
    predicate = without_auxiliary(rest[len(category) :])
    if threshold := threshold_in(predicate):
        readings = list(options(grammar, as_noun(threshold.phrase), category, scope))
        return Parse(_passing(readings, threshold), threshold.phrase, may_be_words=True)
    extreme = EXTREME.search(predicate)
    if extreme is None or _FURTHER_PLACE.search(rest):
        return None
    phrase = without(predicate, extreme)
    # A region's performance is its growth, where its contribution is its size.
    performed = re.search(r"\bperform(?:ance|ed)\b", phrase)
    worded = f"growth in {without(phrase, performed)}" if performed else as_noun(phrase, _is_speed(extreme))
    readings = [each.in_form(_form_of(extreme, phrase)) for each in options(grammar, worded, category, scope)]
    return Parse(readings, phrase)


def options(grammar: Grammar, phrase: str, category: str, scope: Scope) -> Iterator[Reading]:
    """One result for each option that the question lists, or else a series over a table's members."""
    if len(scope.issuers) > 1:
        readings = grammar.under(re.sub(r",? (?:among|between|or)\b", " ", phrase), scope)
        yield from (reading for reading in readings if len(reading.results) == len(scope.issuers))
        return
    listed = _OPTIONS.search(phrase)
    choices_named = listed[1] if listed else category
    joint = r",? or |, " if " or " in choices_named else r",? and |, "
    named = [each for each in re.split(joint, choices_named) if metric_in(each)]
    if len(named) > 1:
        shared = metric_in(phrase[: listed.start()] if listed else phrase)
        for template, cost in ((f"{shared} {{}}", 0.0), ("{}", GUESS)):
            choices = [grammar.readings(template.replace("{}", each), scope.hinted(shared)) for each in named]
            singles = ([reading for reading in each if len(reading.results) == 1] for each in choices)
            yield from (
                replace(joined(*alike), cost=alike[0].cost + cost) for alike in zip(*singles, strict=False)
            )
        return
    phrase, _, among = phrase.partition(", among ")
    kind = metric_in(re.split(r"'s? ", category)[0])
    owned = " ".join(re.split(r"'s? ", category)[1:])
    members = scope.hinted(f"{metric_in(among)} {metric_in(category)}").spread_over("members", kind)
    for worded, cost in {f"{phrase} {owned}": 0.0, phrase: SPLIT, f"{phrase} {category}": 0.0}.items():
        readings = grammar.under(worded, members)
        yield from (each.doubted(cost) for each in readings if len(each.results) == 1)


def extreme_value(grammar: Grammar, phrase: str, scope: Scope) -> list[Reading]:
    """ "The highest price in 2019" is a figure, where "which had the highest price" is a name."""
    extreme = re.match(r"(?:the )?(?:(?P<high>highest|largest|peak)|lowest|smallest) ", phrase, re.I)
    series = over_time(grammar, phrase[extreme.end() :], scope) if extreme else []
    function = "max" if extreme and extreme["high"] else "min"
    return [reading.giving(call(function, *reading.results)).doubted(SPLIT) for reading in series]
