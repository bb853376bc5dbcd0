"""The grammar of a question: its opening says what kind of answer it wants, and a rule reads the rest."""

import re
from collections.abc import Callable
from dataclasses import replace

from clairfin.finance.units import CURRENCY_PATTERN
from clairfin.reasoners.local.expressions import Parse
from clairfin.reasoners.local.parsing import comparisons, peaks, rankings
from clairfin.reasoners.local.parsing.cues import AUXILIARY, COMMAND, PERCENT, ROUGHLY, SHARE, TIMES
from clairfin.reasoners.local.parsing.cues import without_auxiliary as bare
from clairfin.reasoners.local.parsing.grammar import GUESS, Grammar
from clairfin.reasoners.local.parsing.marking import Scope

Rule = Callable[[Grammar, str, re.Match[str], Scope], Parse | None]

_IN_WORDS = re.compile(
    rf"(?:why|who|whom|whose|when|where(?! .* stand)|explain|describe|(?:how )?{AUXILIARY}"
    r"|(?:\w+ )?which)\b"
    r"|what (?:\w+ ){0,2}(?:caused?|drove|drives?|explains?|led|leads|contributed|accounts for|resulted)\b"
    r"|what (?:\w+ ){1,4}(?:reasons?|causes?|drivers?|purpose|nature|factors)\b"
    r"|what .*\b(?:represents?|refers?(?: to)?|means?|consists? of|comprises?(?: of)?|includes?|excludes?"
    r"|relates? to|made up of)\W*$"
    r"|what (?:are|were) (?:the )?(?:\w+ ){0,2}(?:components|types|items|kinds|categories)\b",
    re.I,
)
_COSTS = re.compile(r"^((?:do|does|did|will|would) .+ )cost\b(?! of)", re.I)
_NAMES_A_FIGURE = re.compile(
    rf"\b(?:rate|ratio|amount|value|total|number|growth|margin|average|balance|price|{PERCENT})\b", re.I
)


def _in_words(grammar: Grammar, rest: str, match: re.Match[str], scope: Scope) -> Parse | None:
    return Parse([], may_be_words=True) if _IN_WORDS.match(rest) else None


def _without_costing(rest: str) -> str:
    """In "what will the army cost", cost is a verb, and not part of a name such as "cost of sales"."""
    return bare(_COSTS.sub(r"\1spend", rest))


def _how_much(grammar: Grammar, rest: str, match: re.Match[str], scope: Scope) -> Parse | None:
    how, phrase = match["how"].lower(), _without_costing(rest)
    counts = how == "many" and not match["money"]
    kind = scope.kind or ("count" if counts else "level" if how in ("much", "many", "large", "big") else "")
    readings = grammar.under(f"number of {phrase}" if counts else phrase, scope.of_kind(kind))
    return Parse(readings, phrase, may_be_words=how == "long")


def _what(grammar: Grammar, rest: str, match: re.Match[str], scope: Scope) -> Parse | None:
    phrase = _without_costing(rest)
    readings = [*grammar.under(phrase, scope), *rankings.extreme_value(grammar, phrase, scope)]
    plainly_a_figure = scope.kind or match["roughly"] or (scope.moments and _NAMES_A_FIGURE.search(phrase))
    return Parse(readings, phrase, may_be_words=not plainly_a_figure)


_POINTS = rf"(?:(?:{PERCENT}|basis) )?points?|pp|bps"
_OPENINGS: tuple[tuple[str, Rule], ...] = (
    (
        r"(?:(?:in|for|during|at) )?(?:which|what) (?:of the |are the (?:\d )?)?"
        rf"(?P<times>{TIMES})'?(?! end)",
        rankings.which_periods,
    ),
    (rf"when {AUXILIARY}", rankings.when_peaked),
    (r"how many times", comparisons.how_many_times),
    (rf"(?:in |for )?how many (?P<counted>{TIMES}|(?:\w+ ){{0,2}}?[a-z]+s)", rankings.how_many),
    (
        r"(?:(?:in|for|from|at|to) )?"
        r"(?:which|whose|who|where(?= .*, in .* or )"
        r"|what(?= \w+ (?:ha[sd]|was|is) the \w+st\b))(?: one| of)?",
        rankings.which,
    ),
    (
        rf"(?:by )?{ROUGHLY}(?:how (?:much|many|far|(?P<fast>fast|quickly))|what(?= {PERCENT}))"
        rf"(?: (?P<unit>{_POINTS}|{PERCENT})| (?P<money>{CURRENCY_PATTERN}))?",
        comparisons.by_how_much,
    ),
    (rf"(?:what|how much|how (?:large|big) a) (?:{SHARE}|part) of|how much of", comparisons.what_share),
    (
        rf"how {AUXILIARY}|what (?:is|was|has been) the (?:trend|direction) (?:in|of|for)"
        r"|what happened to|compare",
        comparisons.how_did,
    ),
    (rf"{AUXILIARY}(?: there (?:been )?(?:any(?= \w+ in\b)|an?))?", comparisons.whether),
    (r"(?=\w)", _in_words),
    (
        r"(?:by )?how (?P<how>much|many|large|big|high|low|fast|long|wide)"
        rf"(?P<money> {CURRENCY_PATTERN})?",
        _how_much,
    ),
    (rf"(?:(?:at|to|by) {ROUGHLY})?(?:what(?:'s)?|where|{COMMAND})|", _what),
)
_FRAMES = [
    (re.compile(rf"(?P<roughly>{ROUGHLY})(?:{opening})(?:(?<!\w)|(?![\w-]))\s*", re.I), rule)
    for opening, rule in _OPENINGS
]


def parse(grammar: Grammar, question: str, scope: Scope) -> Parse:
    """The first frame whose opening fits and whose rule can read the rest. The last takes anything."""
    question = question.strip(" ?.")
    plain = _framed(grammar, question, scope)
    turn = None if any(each.form != "figure" for each in plain.readings) else peaks.turn_in(question)
    if turn is None:
        return plain
    rest, function = turn
    level = _framed(grammar, rest, scope)
    extremes = filter(None, (peaks.at_the_turn(reading, function) for reading in level.readings))
    # Where the question dates the turn as finely as the series does, that figure is the answer.
    dated = [reading.doubted(GUESS) for reading in level.readings if len(scope.moments) == 1]
    topic = f"the {'highest' if function == 'max' else 'lowest'} figure for {level.topic}"
    return replace(plain, readings=[*plain.readings, *extremes, *dated], topic=topic)


def _framed(grammar: Grammar, question: str, scope: Scope) -> Parse:
    matches = ((match, rule) for opening, rule in _FRAMES if (match := opening.match(question)))
    parses = (rule(grammar, question[match.end() :], match, scope) for match, rule in matches)
    return next(filter(None, parses), Parse([]))
