"""Questions for the figure at which a series turned: "how high did it get", "at its 2020 peak"."""

import re
from dataclasses import replace

from clairfin.reasoners.local.expressions import Reading, Term, call
from clairfin.reasoners.local.parsing.cues import AUXILIARY, ROUGHLY, words
from clairfin.reasoners.local.parsing.marking import PERIOD

_HIGH = r"peak|high(?:est)?|spike|top|maximum|widest|strongest|best|busiest"
_LOW = r"trough|low(?:est)?|bottom|minimum|narrowest|weakest|quietest"
_AT_A_TURN = words(
    rf"(?:at|in) (?:its|their|the|an?) (?P<when>(?:early |mid-|late )?{PERIOD} )?(?:{_HIGH}|(?P<low>{_LOW}))"
    rf"(?: (?:level|point|month|quarter))?(?=\W*$|,| (?:in|of|during|between|since)\b| {PERIOD})",
    r"(?<!its )(?<!the )(?<!their )(?:peak(?:ed)?|top(?:ped)? out|(?P<bottoms>bottom(?:ed)?(?: out)?))"
    rf"(?: at)?(?=\W*$| (?:in|during|between)\b| {PERIOD})",
)
_HOW_FAR = re.compile(
    rf"{ROUGHLY}how (?:high|wide|large|big|far|(?P<low>low|narrow)) {AUXILIARY} .*"
    r"\b(?P<verb>get|go|climb|rise|reach|run|(?P<falls>sink|fall|drop|dip))\b(?! by)",
    re.I,
)
_AT_WHAT_LEVEL = re.compile(rf"^(?:at )?{ROUGHLY}what (?:level|rate|value|price)\b", re.I)
_PART_OF_A_YEAR = re.compile(rf"\b(?:early |mid-|late )(?={PERIOD})", re.I)


def turn_in(question: str) -> tuple[str, str] | None:
    """The question without its words for the turn, and the function that finds it."""
    if found := _AT_A_TURN.search(question):
        rest = f"{question[: found.start()]} {found['when'] or ''} {question[found.end() :]}"
        lowest = found["low"] or found["bottoms"]
    elif (found := _HOW_FAR.match(question)) and "how far" not in question.lower():
        rest = question[: found.start("verb")] + question[found.end("verb") :]
        lowest = found["low"] or found["falls"]
    else:
        return None
    rest = _AT_WHAT_LEVEL.sub("what", _PART_OF_A_YEAR.sub("", " ".join(rest.split())))
    return rest, "min" if lowest else "max"


def at_the_turn(reading: Reading, function: str) -> Reading | None:
    """A lookup becomes the extreme of that line within the period asked."""
    term = reading.results[0]
    if len(reading.results) > 1 or not isinstance(term, Term) or term.spread:
        return None
    return reading.giving(call(function, replace(term, spread="periods"))).doubted(0.0)
