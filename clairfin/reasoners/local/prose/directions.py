"""Finds the clause that says which way something moved."""

import re
from collections.abc import Iterator

from clairfin.facts.prose.grammar import CLAUSE_BREAK, clause_spans, direction_of, movements_in, pattern
from clairfin.reasoners.local.prose.causes import direction_in
from clairfin.reasoners.local.prose.echoes import ASKED_FOR, DENIAL, Echo
from clairfin.reasoners.local.prose.readings import Reading, part
from clairfin.reasoners.local.prose.sentences import years_in

_PAST = pattern(r"\w+ed\b.*|rose|risen|fell|fallen|grew|grown|shr[au]nk|slid|up|down")
_TURNS = pattern(r"\b(?:then|before|later|subsequently|since then|initially|at first)\b")


def direction(echo: Echo) -> Iterator[Reading]:
    sentence, text = echo.sentence, echo.text
    turned = _TURNS.search(text) and len(set(map(direction_of, movements_in(text)))) > 1
    if turned or not _spans_the_years(echo):
        return
    for start, end in clause_spans(text):
        clause, joint = part(sentence, start, end), CLAUSE_BREAK.match(text, start)
        verbs = [each for each in movements_in(clause.text) if _took_place(each, clause.text)]
        asserted = verbs and not DENIAL.search(clause.text, 0, verbs[0].start())
        if asserted and len(direction_in((clause,))) == 1 and not (joint and joint["cause"]):
            yield Reading(sentence, (clause,), (clause,), ASKED_FOR)


def _took_place(movement: re.Match[str], text: str) -> bool:
    return bool(_PAST.fullmatch(movement[0])) or text.endswith("continued to ", 0, movement.start())


def _spans_the_years(echo: Echo) -> bool:
    """A fall in the last of several years is not a fall over them all."""
    years = {period.year for period in echo.ask.periods if period.year}
    return not years or max(years) - min(years) <= 1 or years <= years_in(echo.text)
